package dev.mooring;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.SystemEnvironment;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** The real environment, with a clock that a test can set forward. A sleep takes no real time. */
public final class TestClock implements Environment {
  private final Environment real = new SystemEnvironment("test");
  private final AtomicLong skipped = new AtomicLong();
  private final Map<Duration, CountDownLatch> endless = new ConcurrentHashMap<>();
  private volatile Duration ahead = Duration.ZERO;
  private volatile Long frozenAt;

  public Mooring.Builder drive(Mooring.Builder catalog) {
    return catalog.environment(this);
  }

  /** Iceberg stamps snapshots with the real time, so they all seem this much older. */
  public void setAhead(Duration time) {
    ahead = time;
  }

  /** Makes waits of this length last for ever. The latch opens when the first begins. */
  public CountDownLatch neverTimeOut(Duration timeout) {
    return endless.computeIfAbsent(timeout, key -> new CountDownLatch(1));
  }

  /** From now on, elapsed time is only what is skipped. */
  public void freeze() {
    frozenAt = real.nanoTime();
  }

  public void skip(Duration time) {
    skipped.addAndGet(time.toNanos());
  }

  public Duration skipped() {
    return Duration.ofNanos(skipped.get());
  }

  @Override
  public void awaitUntil(CompletableFuture<?> event, long nanoTime) {
    if (!event.isDone()) {
      sleep(Duration.ofNanos(nanoTime - nanoTime()));
    }
  }

  @Override
  public boolean sleep(Duration time) {
    skip(time.isNegative() ? Duration.ZERO : time);
    return true;
  }

  @Override
  public long nanoTime() {
    return (frozenAt != null ? frozenAt : real.nanoTime()) + skipped.get();
  }

  @Override
  public long currentTimeMillis() {
    return real.currentTimeMillis() + ahead.toMillis();
  }

  @Override
  public UUID newUuid() {
    return real.newUuid();
  }

  @Override
  public double random() {
    return real.random();
  }

  @Override
  public int parallelism() {
    return real.parallelism();
  }

  @Override
  public void execute(Runnable task) {
    real.execute(task);
  }

  @Override
  public void await(CompletableFuture<?> event) throws InterruptedException {
    real.await(event);
  }

  @Override
  public boolean await(CompletableFuture<?> event, Duration timeout) throws InterruptedException {
    CountDownLatch begun = endless.get(timeout);
    if (begun != null) {
      begun.countDown();
      real.await(event);
    }
    return real.await(event, timeout);
  }

  @Override
  public void close() {
    real.close();
  }
}
