package dev.mooring.ingest;

import dev.mooring.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a writer's callers meet its threads. Rows and their positions enter and leave under one
 * lock, so they always fall in the same commit.
 */
final class RowQueue {
  /** All that was accepted since the last chunk. If it ends a batch, a commit must follow. */
  record Chunk(List<Row> rows, Map<String, Range> ranges, boolean endsBatch) {}

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition work = lock.newCondition();
  private final Condition progress = lock.newCondition();
  private final long capacityBytes;
  private final long chunkBytes;
  private final long commitNanos;
  private final SourcePositions positions;
  private List<Row> rows = new ArrayList<>();
  private long bytes;

  // These count calls: those accepted, those in a batch that has ended, and so on.
  private long accepted;
  private long batched;
  private long committed;
  private long toFlush;

  private long batchBegan;
  private boolean closed;
  private boolean failed;

  RowQueue(WriterOptions options, Map<String, Long> committedPositions) {
    this.capacityBytes = options.queueBytes();
    this.chunkBytes = Math.max(1, capacityBytes / 4);
    this.commitNanos = TimeUnit.NANOSECONDS.convert(options.commitInterval());
    this.positions = new SourcePositions(committedPositions);
  }

  /** Waits for room. Returns false, with nothing taken, if the writer is closed or has failed. */
  boolean add(List<Row> more, @Nullable String source, @Nullable Range range)
      throws InterruptedException {
    lock.lock();
    try {
      while (bytes >= capacityBytes && !closed && !failed) {
        progress.await();
      }
      if (closed || failed) {
        return false;
      }
      if (source != null && range != null && !positions.advance(source, range)) {
        return true;
      }
      boolean wasShort = bytes < chunkBytes;
      for (Row row : more) {
        rows.add(row);
        bytes += row.bytes();
      }
      if (accepted++ == batched) {
        batchBegan = System.nanoTime();
        work.signal();
      } else if (wasShort && bytes >= chunkBytes) {
        work.signal();
      }
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** Waits until all that was accepted is committed. Returns false if the writer has failed. */
  boolean flush() throws InterruptedException {
    lock.lock();
    try {
      long wanted = accepted;
      toFlush = wanted;
      work.signal();
      while (committed < wanted && !failed) {
        progress.await();
      }
      return !failed;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Waits for rows to encode, or for the end of the batch, which comes only when no commit is under
   * way. Returns null once the writer has failed, or is closed and has committed everything.
   */
  @Nullable Chunk take(boolean batchIsFull) throws InterruptedException {
    lock.lock();
    try {
      while (!failed && !(closed && committed == accepted)) {
        boolean mayCommit = committed == batched && accepted > batched;
        long untilDue = commitNanos - (System.nanoTime() - batchBegan);
        if (mayCommit && (batchIsFull || closed || toFlush > batched || untilDue <= 0)) {
          batched = accepted;
          return drain(true);
        }
        if (!batchIsFull && bytes >= chunkBytes) {
          return drain(false);
        }
        if (mayCommit) {
          work.awaitNanos(untilDue);
        } else {
          work.await();
        }
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  void markCommitted() {
    change(() -> committed = batched);
  }

  void markFailed() {
    change(() -> failed = true);
  }

  void close() {
    change(() -> closed = true);
  }

  /** The end of what has been accepted from each source. */
  Map<String, Long> ends() {
    return read(positions::ends);
  }

  /** Where this writer began each source that had no position. */
  Map<String, Long> starts() {
    return read(positions::starts);
  }

  private Chunk drain(boolean endsBatch) {
    Chunk chunk = new Chunk(rows, positions.takeRanges(), endsBatch);
    rows = new ArrayList<>(rows.size());
    bytes = 0;
    progress.signalAll();
    return chunk;
  }

  private void change(Runnable edit) {
    lock.lock();
    try {
      edit.run();
      work.signal();
      progress.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private Map<String, Long> read(Supplier<Map<String, Long>> guarded) {
    lock.lock();
    try {
      return guarded.get();
    } finally {
      lock.unlock();
    }
  }
}
