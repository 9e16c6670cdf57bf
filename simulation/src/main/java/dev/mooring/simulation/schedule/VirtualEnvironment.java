package dev.mooring.simulation.schedule;

import dev.mooring.internal.env.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** The engine's time, randomness and threads, for one node. */
public final class VirtualEnvironment implements Environment {
  /**
   * Iceberg stamps snapshots with the real time. From here they are all decades old, in any run.
   */
  private static final long EPOCH_MILLIS = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();

  private static final Duration GRACE = Duration.ofSeconds(30);

  private final Scheduler scheduler;
  private final Node node;
  private final Dice dice;
  private final long nanoOrigin;

  /** Ended ones stay, and keep alive what they used, so that the garbage collector has no say. */
  private final List<Task> tasks = new ArrayList<>();

  private long skewMillis;
  private boolean closed;

  public VirtualEnvironment(Scheduler scheduler, Node node, Dice dice) {
    this.scheduler = scheduler;
    this.node = node;
    this.dice = dice;
    this.nanoOrigin = dice.nextLong();
  }

  /** Sets the wall clock ahead of the others, or behind them. */
  public void skew(Duration offset) {
    skewMillis = offset.toMillis();
  }

  @Override
  public long nanoTime() {
    return nanoOrigin + scheduler.now();
  }

  @Override
  public long currentTimeMillis() {
    return EPOCH_MILLIS + skewMillis + scheduler.now() / 1_000_000;
  }

  @Override
  public UUID newUuid() {
    return new UUID(dice.nextLong(), dice.nextLong());
  }

  @Override
  public double random() {
    return dice.fraction();
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public void execute(Runnable task) {
    if (closed) {
      task.run();
    } else {

      tasks.add(scheduler.spawn(node, task));
    }
  }

  @Override
  public void await(CompletableFuture<?> event) throws InterruptedException {
    scheduler.await(event::isDone, null);
  }

  @Override
  public boolean await(CompletableFuture<?> event, Duration timeout) throws InterruptedException {
    return scheduler.await(event::isDone, timeout);
  }

  @Override
  public void close() {
    closed = true;
    tasks.remove(Scheduler.current());
    BooleanSupplier allEnded = () -> tasks.stream().allMatch(Task::hasEnded);
    try {
      if (!scheduler.await(allEnded, GRACE)) {
        tasks.forEach(Task::interrupt);
        scheduler.await(allEnded, GRACE);
      }
    } catch (InterruptedException e) {
      tasks.forEach(Task::interrupt);
      Thread.currentThread().interrupt();
    }
  }
}
