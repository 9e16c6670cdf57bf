package dev.mooring.ingest;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Writes one partition's rows to files of the target size. An open Parquet file takes over a
 * megabyte, so until it is told to open one it holds the rows back, in memory or spilled.
 */
final class PartitionWriter {
  private static final long FILE_BYTES = 1_250_000;
  private static final long COLUMN_BYTES = 16_000;
  private static final long DICTIONARY_BYTES = 250_000;
  private static final long BYTES_BETWEEN_MEASUREMENTS = 64_000;

  private final Partition partition;
  private final NewFiles files;
  private final SpillFile spillFile;
  private final long targetBytes;
  private List<Row> held = new ArrayList<>();
  private long heldBytes;
  private long lastBlock = SpillFile.NO_BLOCK;
  private NewFiles.@Nullable OpenFile file;
  private long bytesIntoFile;
  private long nextMeasurement;
  private long fileLength;
  private long fileMemory;

  PartitionWriter(Partition partition, NewFiles files, SpillFile spillFile, long targetBytes) {
    this.partition = partition;
    this.files = files;
    this.spillFile = spillFile;
    this.targetBytes = targetBytes;
  }

  /** Roughly the heap that the rows which are held back take. */
  long heldMemory() {
    return heldBytes;
  }

  /** Roughly the heap that the open file takes, if there is one. */
  long fileMemory() {
    return fileMemory;
  }

  long emptyFileMemory() {
    return FILE_BYTES + COLUMN_BYTES * partition.layout().leafColumns();
  }

  long openFileLength() {
    return fileLength;
  }

  void add(Row row) {
    if (file != null) {
      write(row.record(), row.bytes());
    } else {
      // Each row's own copy of the partition would take memory too.
      held.add(new Row(partition, row.record(), row.bytes()));
      heldBytes += row.bytes();
    }
  }

  void spill() {
    if (!held.isEmpty()) {
      lastBlock = spillFile.append(lastBlock, partition.layout(), held);
      forgetHeld();
    }
  }

  /** Moves the rows that are held back into a file, which stays open. */
  void openFile() {
    spillFile.read(lastBlock, partition.layout(), this::write);
    lastBlock = SpillFile.NO_BLOCK;
    held.forEach(row -> write(row.record(), row.bytes()));
    forgetHeld();
  }

  void finish() {
    openFile();
    finishFile();
  }

  private void forgetHeld() {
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
      nextMeasurement = bytesIntoFile + Math.min(BYTES_BETWEEN_MEASUREMENTS, targetBytes / 8);
      fileLength = file.length();
      // Parquet does not tell the size of its dictionaries.
      long dictionaries = Math.min(bytesIntoFile / 2, DICTIONARY_BYTES * layout.leafColumns());
      fileMemory = emptyFileMemory() + dictionaries + Math.min(fileLength, files.rowGroupBytes());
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
