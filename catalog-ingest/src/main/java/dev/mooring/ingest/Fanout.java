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
  private static final long ENTRY_BYTES = 1_500;

  private static final long ENTRY_BYTES_PER_COLUMN = 500;

  private final NewFiles files;
  private final long targetFileBytes;
  private final long memoryLimit;
  private final Executor uploads;
  private final Map<Row.Partition, PartitionWriter> writers = new HashMap<>();
  private long rows;
  private long memory;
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
      writer = new PartitionWriter(row.partition(), files, targetFileBytes);
      writers.put(row.partition(), writer);
      entryBytes = ENTRY_BYTES + ENTRY_BYTES_PER_COLUMN * row.partition().layout().leafColumns();
    }
    long before = writer.memory();
    writer.add(row, rows++);
    memory += writer.memory() - before;
    if (memory > memoryLimit) {
      freeMemory();
    }
  }

  /** Rows that are not encoded yet count at their size in memory. */
  long bytes() {
    return files.finishedBytes()
        + writers.values().stream().mapToLong(PartitionWriter::unfinishedBytes).sum();
  }

  /** Whether only a commit can free more memory. */
  boolean hasTooManyFiles() {
    return (files.finishedCount() + writers.size()) * entryBytes > memoryLimit / 2;
  }

  void finishAll() {
    finish(List.copyOf(writers.values()));
  }

  /** Prefers partitions that are large and idle, so that busy ones still get large files. */
  private void freeMemory() {
    List<PartitionWriter> ranked = new ArrayList<>(writers.values());
    ranked.sort(
        Comparator.comparingDouble(
            writer -> -(double) writer.memory() * (rows - writer.lastRow())));
    int count = 0;
    while (memory > memoryLimit * 3 / 4) {
      memory -= ranked.get(count++).memory();
    }
    finish(ranked.subList(0, count));
  }

  /** Returns or throws only when no upload is running, so that the files can then be deleted. */
  private void finish(List<PartitionWriter> chosen) {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    List<CompletableFuture<?>> running = new ArrayList<>();
    for (PartitionWriter writer : chosen) {
      writers.remove(writer.partition());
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
