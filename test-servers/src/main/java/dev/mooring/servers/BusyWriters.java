package dev.mooring.servers;

import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.CompletableFuture;
import java.util.List;

/** Threads that each repeat one write without a pause, until they are stopped. */
public final class BusyWriters implements AutoCloseable {
  private final List<CompletableFuture<Void>> threads = new ArrayList<>();
  private final AtomicLong done = new AtomicLong();
  private volatile boolean stopped;

  public BusyWriters(List<Runnable> writes) {
    for (Runnable write : writes) {
      Runnable loop =
          () -> {
            while (!stopped) {
              write.run();
              done.incrementAndGet();
            }
          };
      threads.add(CompletableFuture.runAsync(loop, task -> new Thread(task).start()));
    }
  }

  /** How many writes have succeeded. */
  public long done() {
    return done.get();
  }

  /** Waits for as many more writes as there are writers. Throws if one has failed. */
  public void awaitRound() throws InterruptedException {
    long wanted = done() + threads.size();
    while (done() < wanted) {
      threads.forEach(thread -> thread.getNow(null));
      Thread.sleep(5);
    }
  }

  /** Lets the writes under way end. Throws if any has failed. */
  @Override
  public void close() {
    stopped = true;
    CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new)).join();
  }
}
