package dev.mooring.ingest;

import dev.mooring.LoadJob;
import dev.mooring.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;

/** The rows and positions of one commit. One thread fills it, and then another commits it. */
final class Batch {
  private final Table table;
  private final WriterOptions options;
  private final NewFiles files;
  private final Fanout fanout;
  private final Map<String, Range> ranges = new HashMap<>();
  private long rows;

  Batch(Table table, WriterOptions options, Executor uploads) {
    this.table = table;
    this.options = options;
    this.files = new NewFiles(table, options.largestRowGroup());
    this.fanout =
        new Fanout(files, NewFiles.targetFileBytes(table), options.batchMemory(), uploads);
  }

  void add(RowQueue.Chunk chunk) {
    chunk.rows().forEach(fanout::add);
    chunk
        .ranges()
        .forEach(
            (source, range) ->
                ranges.merge(source, range, (first, next) -> new Range(first.from(), next.to())));
    rows += chunk.rows().size();
  }

  long rows() {
    return rows;
  }

  boolean isFull() {
    return fanout.hasTooManyFiles() || fanout.bytes() >= options.commitBytes();
  }

  void commit() {
    try {
      fanout.finishAll();
    } catch (RuntimeException | Error e) {
      discard();
      throw e;
    }
    files.commitBy(() -> append(files.finished()));
  }

  /** Only for a batch that was never offered to the table. */
  void discard() {
    fanout.release();
    files.discard();
  }

  private void append(List<DataFile> written) {
    LoadJob job = options.job();
    try {
      AppendFiles append = table.newAppend();
      written.forEach(append::appendFile);
      if (job == null) {
        append.commit();
      } else if (!job.commit(ranges, append)) {
        throw new ValidationException("Another copy of the job has already loaded %s", ranges);
      }
    } catch (IllegalArgumentException notApplied) {
      table.refresh();
      if (written.stream().allMatch(file -> PartitionTypes.areCurrent(file, table))) {
        throw notApplied;
      }
      append(written.stream().map(file -> PartitionTypes.toCurrent(file, table)).toList());
    }
  }
}
