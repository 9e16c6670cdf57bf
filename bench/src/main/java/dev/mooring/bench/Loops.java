package dev.mooring.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Threads that work until they are closed. A failure of one ends the benchmark. */
final class Loops implements AutoCloseable {
  private final ExecutorService pool = Executors.newCachedThreadPool();
  private final List<CompletableFuture<?>> threads = new ArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  void repeat(int count, Runnable step) {
    for (int i = 0; i < count; i++) {
      once(
          () -> {
            while (closed.getCount() > 0) {
              step.run();
            }
          });
    }
  }

  void once(Runnable work) {
    threads.add(CompletableFuture.runAsync(work, pool));
  }

  /** Returns false if they are closed before the time is over. */
  boolean pause(Duration time) {
    try {
      return !closed.await(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  void checkNoneFailed() {
    threads.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
  }

  @Override
  public void close() {
    closed.countDown();
    pool.shutdown();
    CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new)).join();
  }
}
