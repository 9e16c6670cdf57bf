package dev.mooring.ingest;

import dev.mooring.internal.table.CheckedTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotAncestryValidator;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;

/** One commit of a compaction: plans on one version of the table, rewrites, and commits. */
final class CompactionRound {
  private final Table table;
  private final TableMetadata base;
  private final Table frozen;
  private final NewFiles files;
  private final BooleanSupplier cancelled;
  private final List<FileScanTask> replaced = new ArrayList<>();

  CompactionRound(Table table, long largestRowGroup, BooleanSupplier cancelled) {
    this.table = table;
    this.base = ((HasTableOperations) table).operations().refresh();
    this.frozen = CheckedTables.at(table, base);
    this.files = new NewFiles(table, largestRowGroup);
    this.cancelled = cancelled;
  }

  /** Rewrites groups until the time is up, and returns the locations of the files still to do. */
  Set<String> rewrite(Predicate<String> eligible, boolean inTiers, Duration time) {
    Set<String> remaining = new HashSet<>();
    try {
      List<List<FileScanTask>> groups = CompactionPlan.groups(frozen, eligible, inTiers);
      long began = System.nanoTime();
      for (List<FileScanTask> group : groups) {
        if (replaced.isEmpty() || System.nanoTime() - began < time.toNanos()) {
          rewrite(group);
        } else {
          group.forEach(task -> remaining.add(task.file().location()));
        }
      }
      return remaining;
    } catch (RuntimeException | Error e) {
      files.discard();
      if (e instanceof RuntimeException && !cancelled.getAsBoolean() && startHasExpired(e)) {
        throw new ValidationException(
            e, "The snapshot that the compaction of %s read has expired", table.name());
      }
      throw e;
    }
  }

  Compaction.Result commit() {
    if (replaced.isEmpty()) {
      return new Compaction.Result(0, 0);
    }
    files.commitBy(
        () -> {
          try {
            newRewrite().commit();
          } catch (IllegalArgumentException e) {
            table.refresh();
            if (table.schema().schemaId() == base.currentSchemaId()) {
              throw e;
            }
            // Iceberg refuses files whose partition column has been widened since.
            throw new ValidationException(
                e, "The schema of %s changed during its compaction", table.name());
          }
        });
    return new Compaction.Result(replaced.size(), files.finishedCount());
  }

  private RewriteFiles newRewrite() {
    Snapshot start = base.currentSnapshot();
    // With the old sequence number, equality deletes that came meanwhile reach the new files too.
    RewriteFiles rewrite =
        table
            .newRewrite()
            .validateFromSnapshot(start.snapshotId())
            .dataSequenceNumber(start.sequenceNumber());
    if (start.firstRowId() == null) {
      rewrite.validateWith(new NoRowIdsYet());
    }
    for (FileScanTask task : replaced) {
      rewrite.deleteFile(task.file());
      task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(rewrite::deleteFile);
    }
    files.finished().forEach(rewrite::addFile);
    return rewrite;
  }

  private void rewrite(List<FileScanTask> group) {
    Schema schema =
        TableUtil.supportsRowLineage(frozen)
            ? MetadataColumns.schemaWithRowLineage(base.schema())
            : base.schema();
    NewFiles.OpenFile output = null;
    for (FileScanTask task : group) {
      try (CloseableIterable<Record> rows = new LiveRows(frozen, task, schema).read()) {
        for (Record row : rows) {
          if (cancelled.getAsBoolean()) {
            throw new CancellationException(
                "The compaction of " + table.name() + " was interrupted");
          }
          if (output == null) {
            output = files.open(schema, task.spec(), task.partition());
          }
          output.write(row);
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Failed to read " + task.file().location(), e);
      }
    }
    if (output != null) {
      output.finish();
    }
    replaced.addAll(group);
  }

  /** An expiry deletes a snapshot's files from under its readers. */
  private boolean startHasExpired(Throwable failure) {
    try {
      table.refresh();
      return base.currentSnapshot() != null
          && table.snapshot(base.currentSnapshot().snapshotId()) == null;
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      return false;
    }
  }

  /**
   * The first commit after an upgrade to format 3 gives rows ids, which the new files would lack.
   */
  private static final class NoRowIdsYet implements SnapshotAncestryValidator {
    @Override
    public boolean validate(Iterable<Snapshot> newestFirst) {
      Iterator<Snapshot> history = newestFirst.iterator();
      return !history.hasNext() || history.next().firstRowId() == null;
    }

    @Override
    public String errorMessage() {
      return "The table's rows were given ids during the compaction";
    }
  }
}
