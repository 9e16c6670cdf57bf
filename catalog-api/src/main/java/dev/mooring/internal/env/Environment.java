package dev.mooring.internal.env;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Where one catalog gets its time, randomness and threads, and the only place where it blocks. A
 * simulation puts its own here, and so decides every order of events.
 */
public interface Environment extends Executor, AutoCloseable {
  long nanoTime();

  long currentTimeMillis();

  UUID newUuid();

  /** From 0 up to, but not including, 1. */
  double random();

  /** How many threads may share work that is bound by the processor. */
  int parallelism();

  /** Starts a thread. If there is none to be had, as after closing, the caller's runs the task. */
  @Override
  void execute(Runnable task);

  /** Waits until the event is done, in whatever way. */
  void await(CompletableFuture<?> event) throws InterruptedException;

  /** Returns whether the event was done in time. */
  boolean await(CompletableFuture<?> event, Duration timeout) throws InterruptedException;

  /** Lets running tasks finish for a while, then interrupts them. */
  @Override
  void close();

  /** Starts a task once an event is done, in whatever way. */
  @SuppressWarnings("FutureReturnValueIgnored")
  default void executeAfter(CompletableFuture<?> event, Runnable task) {
    event.whenComplete((result, failure) -> execute(task));
  }

  /** The time since a reading of {@link #nanoTime()}. */
  default Duration since(long nanoTime) {
    return Duration.ofNanos(nanoTime() - nanoTime);
  }

  /** Returns false if the time ran out, or if the thread is interrupted, whose flag then stays. */
  default boolean awaitBriefly(CompletableFuture<?> event, Duration timeout) {
    try {
      return event.isDone() || (timeout.compareTo(Duration.ZERO) > 0 && await(event, timeout));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** An interrupt does not end the wait, and the thread keeps its flag. */
  default void awaitUninterruptibly(CompletableFuture<?> event) {
    boolean interrupted = false;
    while (!event.isDone()) {
      try {
        await(event);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The same, but no longer than until a reading of {@link #nanoTime()}. */
  default void awaitUntil(CompletableFuture<?> event, long nanoTime) {
    boolean interrupted = false;
    while (!event.isDone() && nanoTime - nanoTime() > 0) {
      awaitBriefly(event, Duration.ofNanos(nanoTime - nanoTime()));
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns false if the thread is interrupted, whose flag then stays. */
  default boolean sleep(Duration time) {
    awaitBriefly(new CompletableFuture<>(), time);
    return !Thread.currentThread().isInterrupted();
  }
}
