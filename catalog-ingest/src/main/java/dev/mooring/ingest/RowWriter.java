package dev.mooring.ingest;

import dev.mooring.LoadJob;
import dev.mooring.Range;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Writes records to a table as Parquet, and commits them by size or time. Any thread may call it.
 *
 * <p>A record is checked and copied before {@code write} returns, so the caller may reuse it. It is
 * in the table once a later {@link #flush()} or {@link #close()} returns. After any failure in the
 * background, every call throws a {@link RowWriterException}.
 *
 * <p>A writer with a {@linkplain Builder#job job} commits each record together with its place in a
 * source, and so loads it exactly once.
 */
public final class RowWriter implements AutoCloseable {
  private final boolean hasJob;
  private final RowChecker checker;
  private final RowQueue queue;
  private final WriterThreads threads;

  private RowWriter(Table table, WriterOptions options) {
    LoadJob job = options.job();
    this.hasJob = job != null;
    this.checker = new RowChecker(table);
    Codecs.checkAvailable(table);
    this.queue = new RowQueue(options, job == null ? Map.of() : job.positions());
    this.threads = new WriterThreads(table, options, queue, checker);
    threads.start();
  }

  /** Opens a writer with default settings and no job. The caller closes it. */
  public static RowWriter open(Table table) {
    return builder(table).open();
  }

  /** For a table that a {@code MooringCatalog} loaded. */
  public static Builder builder(Table table) {
    return new Builder(table);
  }

  /**
   * Accepts a record, in a writer without a job. It waits while the writer's memory is full.
   *
   * @throws BadValueException if the record does not fit the table
   */
  public void write(Record record) {
    checkUsable(false);
    add(List.of(checker.check(record)), null, null);
  }

  /**
   * Accepts the record that a range of a source gave. The range starts where the source's last one
   * ended, so it takes in any unused offsets before the record.
   *
   * @throws BadValueException if the record does not fit the table; the position does not move
   * @throws IllegalArgumentException if the range would leave a gap or overlap; nothing is accepted
   */
  public void write(Record record, String source, Range range) {
    checkRange(source, range, true);
    add(List.of(checker.check(record)), source, range);
  }

  /** As for one record. All of them are accepted and fall in one commit, or none is accepted. */
  public void write(List<? extends Record> records, String source, Range range) {
    checkRange(source, range, !records.isEmpty());
    List<Row> rows = new ArrayList<>(records.size());
    for (Record record : records) {
      rows.add(checker.check(record));
    }
    add(rows, source, range);
  }

  /** Moves a source past a range that gives no row, such as that of a refused record. */
  public void skip(String source, Range range) {
    write(List.of(), source, range);
  }

  /**
   * Where each source's next range must start. In a new writer these are the job's positions in the
   * table. A source that is absent may start anywhere.
   */
  public Map<String, Long> positions() {
    checkUsable(true);
    return queue.ends();
  }

  /**
   * Commits all that was accepted before this call, and waits for it.
   *
   * @throws UncheckedIOException if the caller is interrupted; the commit goes on
   */
  public void flush() {
    try {
      if (!queue.flush()) {
        threads.awaitEndAndThrowFailure();
      }
    } catch (InterruptedException e) {
      throw interrupted("Interrupted while waiting for a commit, which goes on");
    }
  }

  /**
   * Commits what is left, abandons a compaction that is under way, and ends the writer's threads.
   * An interrupt does not cut it short.
   */
  @Override
  public void close() {
    queue.close();
    threads.awaitEndAndThrowFailure();
  }

  private void checkRange(String source, Range range, boolean hasRecords) {
    checkUsable(true);
    Objects.requireNonNull(source, "source");
    if (range.from() == range.to() && hasRecords) {
      throw new IllegalArgumentException("Records cannot come from the empty range " + range);
    }
  }

  private void checkUsable(boolean needsJob) {
    if (threads.hasFailed()) {
      threads.awaitEndAndThrowFailure();
    }
    if (needsJob != hasJob) {
      throw new IllegalStateException(
          hasJob
              ? "This writer has a job, so each record needs a source and a range"
              : "Positions need a job: name one in the writer's builder");
    }
  }

  private void add(List<Row> rows, @Nullable String source, @Nullable Range range) {
    try {
      if (!queue.add(rows, source, range)) {
        checkUsable(hasJob);
        throw new IllegalStateException("The writer is closed");
      }
    } catch (InterruptedException e) {
      throw interrupted(
          "Interrupted while waiting for room. This call's records were not accepted");
    }
  }

  private static UncheckedIOException interrupted(String message) {
    Thread.currentThread().interrupt();
    return new UncheckedIOException(message, new InterruptedIOException());
  }

  /** A writer's settings. It can open any number of writers. */
  public static final class Builder {
    private static final long LEAST_MEMORY = 16 << 20;

    private final Table table;
    private @Nullable LoadJob job;
    private Duration commitInterval = Duration.ofSeconds(10);
    private long commitBytes = 1L << 30;
    private long memoryBytes =
        Math.max(LEAST_MEMORY, Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4));
    private @Nullable Duration compactionInterval;

    private Builder(Table table) {
      this.table = MooringTables.require(table);
    }

    /** Names the {@link LoadJob} under which positions are committed. */
    public Builder job(String name) {
      job = LoadJob.of(table, name);
      return this;
    }

    /** Begins a commit when the oldest waiting row is this old. The default is 10 seconds. */
    public Builder commitEvery(Duration interval) {
      commitInterval = positive(interval);
      return this;
    }

    /**
     * Begins a commit when about this much waits. Rows that are not encoded yet count at their size
     * in memory. The default is 1 GiB.
     */
    public Builder commitAtBytes(long bytes) {
      commitBytes = atLeast(1, bytes);
      return this;
    }

    /**
     * Roughly the most heap to use, and at least 16 MiB. The default is a quarter of the heap, up
     * to 256 MiB.
     */
    public Builder memoryBytes(long bytes) {
      memoryBytes = atLeast(LEAST_MEMORY, bytes);
      return this;
    }

    /** Packs the table's small files in the background, with this pause before each run. */
    public Builder compactEvery(Duration interval) {
      compactionInterval = positive(interval);
      return this;
    }

    /** Refreshes the table, and opens a writer. The caller closes it, before the catalog. */
    public RowWriter open() {
      return new RowWriter(
          table,
          new WriterOptions(job, commitInterval, commitBytes, memoryBytes, compactionInterval));
    }

    private static Duration positive(Duration interval) {
      if (interval.isNegative() || interval.isZero()) {
        throw new IllegalArgumentException("The interval must be positive, not " + interval);
      }
      return interval;
    }

    private static long atLeast(long least, long bytes) {
      if (bytes < least) {
        throw new IllegalArgumentException("The size must be at least " + least + ", not " + bytes);
      }
      return bytes;
    }
  }
}
