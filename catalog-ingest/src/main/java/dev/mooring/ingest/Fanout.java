package dev.mooring.ingest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;

/** Spreads one commit's rows over partitions, within a limit on memory. One thread at a time. */
final class Fanout {
  /** A finished file stays in memory until the commit, with its metrics for each column. */
  private static final long ENTRY_BYTES = 2_500;

  private static final long ENTRY_BYTES_PER_COLUMN = 500;

  private final NewFiles files;
  private final long targetFileBytes;
  private final long memoryLimit;
  private final Executor uploads;
  private final SpillFile spillFile = new SpillFile();
  private final Map<Partition, PartitionWriter> writers = new HashMap<>();
  private long heldMemory;
  private long fileMemory;
  private long entryBytes;

  Fanout(NewFiles files, long targetFileBytes, long memoryLimit, Executor uploads) {
    this.files = files;
    this.targetFileBytes = targetFileBytes;
    this.memoryLimit = memoryLimit;
    this.uploads = uploads;
  }

  void add(Row row) {
    PartitionWriter writer = writers.get(row.partition());
    if (writer == null) {
      writer = new PartitionWriter(row.partition(), files, spillFile, targetFileBytes);
      writers.put(row.partition(), writer);
      entryBytes = ENTRY_BYTES + ENTRY_BYTES_PER_COLUMN * row.partition().layout().leafColumns();
    }
    heldMemory -= writer.heldMemory();
    fileMemory -= writer.fileMemory();
    writer.add(row);
    // Open files grow, so they are let in only while they take less than half.
    if (writer.heldMemory() >= writer.emptyFileMemory() && fileMemory < memoryLimit / 2) {
      writer.openFile();
    }
    heldMemory += writer.heldMemory();
    fileMemory += writer.fileMemory();
    if (heldMemory + fileMemory > memoryLimit) {
      freeMemory();
    }
  }

  /** Rows that are not in Parquet yet count at their size in memory, or in the spill file. */
  long bytes() {
    long open = writers.values().stream().mapToLong(PartitionWriter::openFileLength).sum();
    return files.finishedBytes() + open + heldMemory + spillFile.length();
  }

  /** Only a commit frees the entries. Those of its last files take the place of their rows. */
  boolean hasTooManyFiles() {
    long finished = files.finishedCount() * entryBytes;
    return finished > memoryLimit / 2
        || finished + writers.size() * entryBytes > memoryLimit * 3 / 2;
  }

  void finishAll() {
    finish(List.copyOf(writers.values()));
    release();
  }

  void release() {
    writers.clear();
    spillFile.delete();
  }

  private void freeMemory() {
    writers.values().forEach(PartitionWriter::spill);
    heldMemory = 0;
    List<PartitionWriter> largestFirst =
        writers.values().stream()
            .filter(writer -> writer.fileMemory() > 0)
            .sorted(Comparator.comparingLong(PartitionWriter::fileMemory).reversed())
            .toList();
    int count = 0;
    while (fileMemory > memoryLimit * 3 / 4) {
      fileMemory -= largestFirst.get(count++).fileMemory();
    }
    finish(largestFirst.subList(0, count));
  }

  /** Returns or throws only when no upload is running, so that the files can then be deleted. */
  private void finish(List<PartitionWriter> chosen) {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    List<CompletableFuture<?>> running = new ArrayList<>();
    for (PartitionWriter writer : chosen) {
      running.add(CompletableFuture.runAsync(() -> finishUnlessFailed(writer, failure), uploads));
    }
    running.forEach(CompletableFuture::join);
    if (failure.get() instanceof Error error) {
      throw error;
    }
    if (failure.get() != null) {
      throw failure.get() instanceof RuntimeException e
          ? e
          : new IllegalStateException(failure.get());
    }
  }

  private static void finishUnlessFailed(
      PartitionWriter writer, AtomicReference<Throwable> failure) {
    try {
      if (failure.get() == null) {
        writer.finish();
      }
    } catch (Throwable e) {
      failure.compareAndSet(null, e);
    }
  }
}
