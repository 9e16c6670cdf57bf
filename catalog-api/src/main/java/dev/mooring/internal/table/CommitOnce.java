package dev.mooring.internal.table;

import dev.mooring.internal.commit.BlockingCommits;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a repeated call of {@code commit} from doubling what was, or may have been, committed. Its
 * lock is no monitor, in which a waiting virtual thread would hold on to its carrier.
 */
final class CommitOnce {
  private final ReentrantLock lock = new ReentrantLock();
  private volatile boolean committing;
  private volatile boolean done;
  private volatile @Nullable RuntimeException finalFailure;

  /** Runs the commit, unless an earlier one succeeded or may still be under way. */
  void run(Runnable commit) {
    afterAnyCommit(
        () -> {
          if (finalFailure != null) {
            throw finalFailure;
          }
          try {
            if (!done) {
              committing = true;
              commit.run();
              done = true;
            }
            return done;
          } catch (RuntimeException e) {
            if (e instanceof CommitStateUnknownException
                || e.getCause() instanceof BlockingCommits.InterruptedWhileStaging) {
              finalFailure = e;
            }
            throw e;
          } catch (Error e) {
            finalFailure =
                new CommitStateUnknownException("An earlier attempt ended in an error", e);
            throw e;
          } finally {
            committing = false;
          }
        });
  }

  /**
   * Runs a step alone. It does not wait for a commit, which may be waiting for this very callback.
   */
  <T extends @Nullable Object> T exclusively(Supplier<T> step) {
    if (committing && !lock.isHeldByCurrentThread()) {
      throw new IllegalStateException("This is being committed, and cannot be changed");
    }
    return afterAnyCommit(step);
  }

  <T extends @Nullable Object> T afterAnyCommit(Supplier<T> step) {
    lock.lock();
    try {
      return step.get();
    } finally {
      lock.unlock();
    }
  }

  /** Leaves the commit to a future, and refuses every later call. */
  void leaveToFuture() {
    finalFailure = new IllegalStateException("This has been submitted; its future has the outcome");
  }

  boolean isOpen() {
    return !done && finalFailure == null;
  }

  /** Refuses more work, which no later commit would carry. */
  void checkOpen(String what) {
    if (!isOpen()) {
      throw new IllegalStateException("This " + what + " has been committed; start a new one");
    }
  }
}
