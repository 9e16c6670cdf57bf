package dev.mooring.ingest;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Writes one partition's rows to files of the target size. An open Parquet file takes over a
 * megabyte, so it holds rows back until they take as much.
 */
final class PartitionWriter {
  private static final long FILE_BYTES = 1_250_000;
  private static final long COLUMN_BYTES = 16_000;
  private static final long DICTIONARY_BYTES = 500_000;
  private static final long BYTES_BETWEEN_MEASUREMENTS = 64_000;

  private final Row.Partition partition;
  private final NewFiles files;
  private final long targetBytes;
  private final long emptyFileMemory;
  private List<Row> held = new ArrayList<>();
  private long heldBytes;
  private long lastRow;
  private NewFiles.@Nullable OpenFile file;
  private long bytesIntoFile;
  private long nextMeasurement;
  private long fileLength;
  private long fileMemory;

  PartitionWriter(Row.Partition partition, NewFiles files, long targetBytes) {
    this.partition = partition;
    this.files = files;
    this.targetBytes = targetBytes;
    this.emptyFileMemory = FILE_BYTES + COLUMN_BYTES * partition.layout().leafColumns();
  }

  Row.Partition partition() {
    return partition;
  }

  /** Roughly the heap that {@link #finish} would free. */
  long memory() {
    return heldBytes + fileMemory;
  }

  /** The size of what is not in a finished file yet. */
  long unfinishedBytes() {
    return heldBytes + fileLength;
  }

  /** The number that the last row came with. */
  long lastRow() {
    return lastRow;
  }

  void add(Row row, long number) {
    lastRow = number;
    if (file != null) {
      write(row.record(), row.bytes());
      return;
    }
    // The rows of a partition share one key, since each row's own would count as memory too.
    held.add(new Row(partition, row.record(), row.bytes()));
    heldBytes += row.bytes();
    if (heldBytes >= emptyFileMemory) {
      writeHeld();
    }
  }

  void finish() {
    writeHeld();
    finishFile();
  }

  private void writeHeld() {
    held.forEach(row -> write(row.record(), row.bytes()));
    held = new ArrayList<>();
    heldBytes = 0;
  }

  private void write(Record record, long bytes) {
    RowLayout layout = partition.layout();
    if (file == null) {
      file = files.open(layout.schema(), layout.spec(), partition.toStruct());
    }
    file.write(record);
    bytesIntoFile += bytes;
    if (bytesIntoFile >= nextMeasurement) {
      nextMeasurement = bytesIntoFile + Math.min(BYTES_BETWEEN_MEASUREMENTS, targetBytes);
      fileLength = file.length();
      // Parquet does not tell the size of its dictionaries.
      long dictionaries = Math.min(bytesIntoFile / 2, DICTIONARY_BYTES * layout.leafColumns());
      fileMemory = emptyFileMemory + dictionaries + Math.min(fileLength, files.rowGroupBytes());
      if (fileLength >= targetBytes) {
        finishFile();
      }
    }
  }

  private void finishFile() {
    if (file != null) {
      file.finish();
    }
    file = null;
    bytesIntoFile = 0;
    nextMeasurement = 0;
    fileLength = 0;
    fileMemory = 0;
  }
}
