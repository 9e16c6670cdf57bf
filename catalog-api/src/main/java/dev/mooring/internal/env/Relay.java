package dev.mooring.internal.env;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code in order of arrival, on one thread while that keeps moving. Whenever a task
 * holds the rest up, one more thread joins in, so a task may wait for a later one. Tasks must not
 * throw.
 */
public final class Relay implements Executor {
  private static final Duration PATIENCE = Duration.ofMillis(20);

  private final Environment env;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private @Nullable CompletableFuture<Boolean> emptied;
  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();
  private int threads;
  private long begun;

  public Relay(Environment env) {
    this.env = env;
  }

  @Override
  public void execute(Runnable task) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    synchronized (this) {
      waiting.addLast(task);
      if (emptied != null) {
        return;
      }
      emptied = done;
    }
    env.execute(() -> watchUntil(done));
  }

  /** Whether the calling thread is running one of its tasks. */
  public boolean isCaller() {
    return workers.contains(Thread.currentThread());
  }

  private void watchUntil(CompletableFuture<?> done) {
    for (long seen = -1; !done.isDone(); env.awaitBriefly(done, PATIENCE)) {
      boolean needsThread;
      synchronized (this) {
        needsThread = threads == 0 || begun == seen;
        threads += needsThread ? 1 : 0;
        seen = begun;
      }
      if (needsThread) {
        env.execute(this::work);
      }
      // Closing interrupts every thread, but the tasks that are left must still run.
      Thread.interrupted();
    }
  }

  private void work() {
    workers.add(Thread.currentThread());
    try {
      for (Runnable task = next(); task != null; task = next()) {
        Thread.interrupted();
        task.run();
      }
    } finally {
      workers.remove(Thread.currentThread());
    }
  }

  private synchronized @Nullable Runnable next() {
    Runnable task = waiting.pollFirst();
    if (task == null) {
      threads--;
    } else {
      begun++;
    }
    if (waiting.isEmpty() && emptied != null) {
      emptied.complete(true);
      emptied = null;
    }
    return task;
  }
}
