package dev.mooring.ingest;

import dev.mooring.internal.table.CheckedTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The data files of one commit, from their first byte until it has applied or they are deleted. */
final class NewFiles {
  private static final Logger LOG = LoggerFactory.getLogger(NewFiles.class);

  /** File systems limit a name to 255 bytes, and S3 a key to 1,024. */
  private static final int LONGEST_PARTITION_PATH = 250;

  private static final int ROWS_BETWEEN_SIZE_CHECKS = 20;

  private final Table table;
  private final long rowGroupBytes;
  private final Set<AbortableOutput> unfinished = ConcurrentHashMap.newKeySet();
  private final List<DataFile> finished = Collections.synchronizedList(new ArrayList<>());
  private final AtomicLong finishedBytes = new AtomicLong();

  /** A file that is being written, by one thread at a time. */
  final class OpenFile {
    private final AbortableOutput output;
    private final DataWriter<Record> writer;

    private OpenFile(AbortableOutput output, DataWriter<Record> writer) {
      this.output = output;
      this.writer = writer;
    }

    void write(Record record) {
      writer.write(record);
    }

    long length() {
      return writer.length();
    }

    void finish() {
      try {
        writer.close();
      } catch (IOException e) {
        throw new UncheckedIOException("Failed to write " + output.location(), e);
      }
      DataFile file = writer.toDataFile();
      finished.add(file);
      finishedBytes.addAndGet(file.fileSizeInBytes());
      unfinished.remove(output);
    }
  }

  /** An open file keeps a row group in memory, so the table's size for those is capped. */
  NewFiles(Table table, long largestRowGroup) {
    this.table = table;
    this.rowGroupBytes =
        Math.min(
            largestRowGroup,
            PropertyUtil.propertyAsLong(
                table.properties(),
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT));
  }

  static long targetFileBytes(Table table) {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  OpenFile open(Schema schema, PartitionSpec spec, StructLike partition) {
    Codecs.checkAvailable(table);
    AbortableOutput output =
        new AbortableOutput(table.io().newOutputFile(newLocation(spec, partition)));
    unfinished.add(output);
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .dataFileFormat(FileFormat.PARQUET)
            .dataSchema(schema)
            .writerProperties(
                Map.of(
                    TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                    Long.toString(rowGroupBytes),
                    // By default, up to 10,000 rows of any size go in between two looks at the
                    // size.
                    TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
                    "1",
                    TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
                    Integer.toString(ROWS_BETWEEN_SIZE_CHECKS)))
            .build()
            .newDataWriter(EncryptedFiles.plainAsEncryptedOutput(output), spec, partition);
    return new OpenFile(output, writer);
  }

  long rowGroupBytes() {
    return rowGroupBytes;
  }

  List<DataFile> finished() {
    return List.copyOf(finished);
  }

  int finishedCount() {
    return finished.size();
  }

  long finishedBytes() {
    return finishedBytes.get();
  }

  /** Runs the commit that adds these files. They are deleted only if it is refused. */
  void commitBy(Runnable commit) {
    try {
      commit.run();
    } catch (ValidationException | CommitFailedException refusal) {
      discardAfter(refusal);
      throw refusal;
    }
  }

  /** Deletes the files. No commit may have been offered them, unless it was refused. */
  void discard() {
    unfinished.stream().filter(AbortableOutput::abort).forEach(output -> delete(output.location()));
    finished().forEach(file -> delete(file.location()));
    unfinished.clear();
    finished.clear();
  }

  /** Where a server retries inside, a commit can be refused because of its own success. */
  private void discardAfter(RuntimeException refusal) {
    boolean held;
    try {
      held = tableHoldsAny();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Keeping the files of a refused commit, since {} cannot be read", table.name(), e);
      return;
    }
    if (held) {
      throw new CommitStateUnknownException(refusal);
    }
    discard();
  }

  private boolean tableHoldsAny() throws IOException {
    Set<String> ours = finished().stream().map(DataFile::location).collect(Collectors.toSet());
    Table now = CheckedTables.at(table, ((HasTableOperations) table).operations().refresh());
    try (CloseableIterable<FileScanTask> tasks = now.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        if (ours.contains(task.file().location())) {
          return true;
        }
      }
      return false;
    }
  }

  /** Readers take a file's partition from the manifest, so its folder may be left out. */
  private String newLocation(PartitionSpec spec, StructLike partition) {
    String name = FileFormat.PARQUET.addExtension(UUID.randomUUID().toString());
    return spec.isUnpartitioned()
            || spec.partitionToPath(partition).length() > LONGEST_PARTITION_PATH
        ? table.locationProvider().newDataLocation(name)
        : table.locationProvider().newDataLocation(spec, partition, name);
  }

  private void delete(String location) {
    try {
      table.io().deleteFile(location);
    } catch (RuntimeException e) {
      LOG.warn("Could not delete {}, which is no part of the table", location, e);
    }
  }
}
