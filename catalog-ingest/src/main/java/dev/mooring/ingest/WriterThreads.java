package dev.mooring.ingest;

import dev.mooring.LoadJob;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A row writer's work in the background: one thread encodes, one commits and one compacts. */
final class WriterThreads {
  private static final Logger LOG = LoggerFactory.getLogger(WriterThreads.class);

  private final Table table;
  private final WriterOptions options;
  private final RowQueue queue;
  private final RowChecker checker;
  private final ExecutorService uploads;
  private final ExecutorService commits = Executors.newSingleThreadExecutor(named("commit"));
  private final ScheduledExecutorService compactions =
      Executors.newSingleThreadScheduledExecutor(named("compact"));
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final AtomicLong committedRows = new AtomicLong();
  private final CompletableFuture<Optional<RowWriterException.Report>> ended =
      new CompletableFuture<>();
  private volatile boolean outcomeUnknown;

  WriterThreads(Table table, WriterOptions options, RowQueue queue, RowChecker checker) {
    this.table = table;
    this.options = options;
    this.queue = queue;
    this.checker = checker;
    this.uploads = Executors.newFixedThreadPool(options.uploadThreads(), named("upload"));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
  void start() {
    if (options.compactionInterval() != null) {
      long nanos = TimeUnit.NANOSECONDS.convert(options.compactionInterval());
      compactions.scheduleWithFixedDelay(this::compact, nanos, nanos, TimeUnit.NANOSECONDS);
    }
    named("encode").newThread(this::run).start();
  }

  boolean hasFailed() {
    return failure.get() != null;
  }

  /** Waits for the end of all work, since only then is it known what was committed. */
  void awaitEndAndThrowFailure() {
    Optional<RowWriterException.Report> report = ended.join();
    if (report.isPresent()) {
      throw new RowWriterException(report.get());
    }
  }

  private void run() {
    try {
      encode();
    } catch (Throwable e) {
      fail(e);
    }
    try {
      List.of(compactions, commits, uploads).forEach(WriterThreads::finish);
      ended.complete(Optional.ofNullable(failure.get()).map(this::report));
    } catch (Throwable e) {
      ended.completeExceptionally(e);
    }
  }

  private void encode() throws InterruptedException {
    Batch batch = new Batch(table, options, uploads);
    try {
      for (RowQueue.Chunk chunk = queue.take(false);
          chunk != null;
          chunk = queue.take(batch.isFull())) {
        batch.add(chunk);
        if (chunk.endsBatch()) {
          Batch complete = batch;
          batch = new Batch(table, options, uploads);
          commits.execute(() -> commit(complete));
        }
      }
    } catch (Throwable e) {
      fail(e);
    } finally {
      batch.discard();
    }
  }

  private void commit(Batch batch) {
    try {
      batch.commit();
      committedRows.addAndGet(batch.rows());
      followTable();
      queue.markCommitted();
    } catch (Throwable e) {
      outcomeUnknown = e instanceof CommitStateUnknownException;
      fail(e);
    }
  }

  /** After handing over this is a read, whose failure must not pass for the commit's. */
  private void followTable() {
    try {
      checker.follow();
    } catch (RuntimeException e) {
      LOG.warn("Committed to {}, but cannot read it again: {}", table.name(), e.getMessage());
    }
  }

  private void compact() {
    try {
      Compaction.of(table).runInTiers(options.largestCompactedRowGroup(), compactions::isShutdown);
    } catch (CancellationException e) {
      LOG.debug("The compaction of {} ends with its writer", table.name());
    } catch (ValidationException e) {
      LOG.info("The compaction of {} gave way to another commit: {}", table.name(), e.getMessage());
    } catch (Throwable e) {
      fail(new IllegalStateException("Compaction failed: " + e, e));
    }
  }

  @SuppressWarnings("ReferenceEquality") // An exception cannot suppress itself.
  private void fail(Throwable cause) {
    Throwable first = failure.compareAndExchange(null, cause);
    if (first != null && first != cause) {
      first.addSuppressed(cause);
    }
    queue.markFailed();
  }

  private RowWriterException.Report report(Throwable cause) {
    return new RowWriterException.Report(
        table.name(), cause, outcomeUnknown, committedRows.get(), resumeAt());
  }

  private @Nullable Map<String, Long> resumeAt() {
    LoadJob job = options.job();
    if (job == null) {
      return null;
    }
    try {
      Map<String, Long> positions = new TreeMap<>(queue.starts());
      positions.putAll(job.positions());
      return Collections.unmodifiableMap(positions);
    } catch (RuntimeException e) {
      fail(e);
      return null;
    }
  }

  /** Nothing is interrupted, since that could leave a commit's outcome unknown. */
  private static void finish(ExecutorService threads) {
    threads.shutdown();
    try {
      threads.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException("Interrupted before the writer's outcome was known", e);
    }
  }

  private static ThreadFactory named(String job) {
    return task -> {
      Thread thread = new Thread(task, "mooring-rows-" + job);
      thread.setDaemon(true);
      return thread;
    };
  }
}
