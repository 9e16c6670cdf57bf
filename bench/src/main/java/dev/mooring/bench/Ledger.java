package dev.mooring.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;

/** Makes one-row appends, remembers which were acknowledged, and holds the table to that. */
final class Ledger {
  private static final String FOLDER = "/bench/data/";

  /** By the files' numbers, since a million names would take much of the heap. */
  private final BitSet acknowledged = new BitSet();

  private final AtomicInteger files;

  Ledger() {
    this(0);
  }

  Ledger(int firstNumber) {
    this.files = new AtomicInteger(firstNumber);
  }

  /** Returns false if the append was refused. Any other failure ends the benchmark. */
  boolean append(AppendFiles append) {
    try {
      mustAppend(append);
      return true;
    } catch (CommitFailedException e) {
      return false;
    }
  }

  void mustAppend(AppendFiles append) {
    int number = addFileTo(append);
    append.commit();
    acknowledge(number, 1);
  }

  /** Returns the new file's number. */
  int addFileTo(AppendFiles append) {
    int number = files.getAndIncrement();
    append.appendFile(
        DataFiles.builder(PartitionSpec.unpartitioned())
            .withPath(FOLDER + number + ".parquet")
            .withFileSizeInBytes(1000)
            .withRecordCount(1)
            .build());
    return number;
  }

  synchronized void acknowledge(int firstNumber, int count) {
    acknowledged.set(firstNumber, firstNumber + count);
  }

  synchronized int size() {
    return acknowledged.cardinality();
  }

  /** Throws unless the table has each acknowledged file once, and numbers its rows rightly. */
  synchronized void check(Table table) {
    BitSet found = new BitSet();
    Set<Long> rowIds = new HashSet<>();
    Map<Long, Integer> filesBySequenceNumber = new HashMap<>();
    boolean hasRowIds = TableUtil.formatVersion(table) >= 3;
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        require(!found.get(numberOf(file)), "a file is there twice");
        found.set(numberOf(file));
        require(
            !hasRowIds || (file.firstRowId() != null && rowIds.add(file.firstRowId())),
            "a row id is missing or repeated");
        filesBySequenceNumber.merge(file.dataSequenceNumber(), 1, Integer::sum);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    require(acknowledged.stream().allMatch(found::get), "an acknowledged append is lost");
    require(
        found.stream().allMatch(acknowledged::get), "an append that was not acknowledged is there");
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      String added = snapshot.summary().getOrDefault(SnapshotSummary.ADDED_FILES_PROP, "0");
      String numbered =
          String.valueOf(filesBySequenceNumber.getOrDefault(snapshot.sequenceNumber(), 0));
      require(
          snapshot.sequenceNumber() == 0 || numbered.equals(added),
          "a file has another snapshot's sequence number");
    }
  }

  private static int numberOf(DataFile file) {
    return Integer.parseInt(file.location(), FOLDER.length(), file.location().lastIndexOf('.'), 10);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException("The table is wrong: " + otherwise);
    }
  }
}
