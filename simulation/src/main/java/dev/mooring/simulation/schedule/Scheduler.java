package dev.mooring.simulation.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets one task run at a time. A task gives way only in {@link #step}, {@link #sleep} and {@link
 * #await}, where the seed picks the next. The clock jumps ahead when all are waiting.
 */
public final class Scheduler {
  private static final long STEP_NANOS = 20_000;
  private static final Duration LONGEST_LATENCY = Duration.ofMillis(200);
  private static final long MOST_STEPS = 300_000;
  private static final int MOST_UNWINDINGS = 100;
  private static final long REAL_PATIENCE_SECONDS = 120;
  private static final ThreadLocal<Task> CURRENT = new ThreadLocal<>();
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          body -> {
            Thread thread = new Thread(body, "simulated");
            thread.setDaemon(true);
            return thread;
          });

  private final Dice dice;
  private final double switchRate;
  private final Consumer<Throwable> uncaught;
  private final List<Task> tasks = new ArrayList<>();
  private final List<Task> ready = new ArrayList<>();
  private final Semaphore idle = new Semaphore(0);
  private volatile @Nullable Task running;
  private int spawned;
  private long now;
  private long steps;
  private long digest;
  private boolean halted;
  private boolean revived;
  private boolean abandoned;

  /** Thrown into the tasks of a run that hung, to free their threads. */
  private static final class Unwind extends Error {}

  /** The switch rate is the share of steps that take time, and so let others run. */
  public Scheduler(Dice dice, double switchRate, Consumer<Throwable> uncaught) {
    this.dice = dice;
    this.switchRate = switchRate;
    this.uncaught = uncaught;
  }

  /** The task of the calling thread. Null on a thread that no scheduler started. */
  public static @Nullable Task current() {
    return CURRENT.get();
  }

  public long now() {
    return now;
  }

  /** A fingerprint of which task ran when. */
  public long digest() {
    return digest;
  }

  /** Runs tasks until this one ends, or {@link #halt}. Returns false if that never comes. */
  public boolean run(Runnable body) {
    spawn(
        new Node("main"),
        () -> {
          try {
            body.run();
          } finally {
            halt();
          }
        });
    resume();
    return halted;
  }

  /** Has {@link #run} return as soon as the running task gives way. */
  public void halt() {
    halted = !revived;
  }

  /** Once the verdict is in, lets every task end, those of dead nodes too. */
  public void shutDown(Runnable closing) {
    revived = true;
    spawn(new Node("main"), closing);
    resume();
    abandoned = true;
    List.copyOf(tasks).stream().filter(task -> task.thread != null).forEach(this::lend);
  }

  public Task spawn(Node node, Runnable body) {
    Task task = new Task(++spawned, node, body);
    tasks.add(task);
    return task;
  }

  /** A call to the outside, which may take a while. */
  public void step() {
    Task task = current();
    if (task == null) {
      return;
    }
    now += STEP_NANOS;
    if (dice.chance(switchRate)) {
      sleep(dice.upTo(LONGEST_LATENCY));
    } else if (++steps > MOST_STEPS || halted || abandoned || !mayRun(task.node)) {
      giveWay(task, () -> true, Long.MAX_VALUE);
    }
  }

  /** Ignores interrupts, but keeps the flag. */
  public void sleep(Duration time) {
    giveWay(requireNonNull(current()), () -> false, after(time));
  }

  /** Ignores interrupts, but keeps the flag. */
  public void waitUntil(BooleanSupplier condition) {
    giveWay(requireNonNull(current()), condition, Long.MAX_VALUE);
  }

  /** The same, for no longer than this. */
  public void waitUntil(BooleanSupplier condition, Duration timeout) {
    giveWay(requireNonNull(current()), condition, after(timeout));
  }

  /** Returns false on time-out. With no time-out it waits for good. */
  public boolean await(BooleanSupplier condition, @Nullable Duration timeout)
      throws InterruptedException {
    if (condition.getAsBoolean()) {
      return true;
    }
    Task task = requireNonNull(current());
    giveWay(
        task,
        () -> task.interrupted || condition.getAsBoolean(),
        timeout == null ? Long.MAX_VALUE : after(timeout));
    boolean met = condition.getAsBoolean();
    // When both happen, a real thread may notice either first.
    if (Thread.currentThread().isInterrupted() && (!met || dice.chance(0.5))) {
      Thread.interrupted();
      throw new InterruptedException();
    }
    return met;
  }

  private void resume() {
    halted = false;
    steps = 0;
    lend(next());
  }

  private long after(Duration time) {
    long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(time));
    return nanos > Long.MAX_VALUE / 2 ? Long.MAX_VALUE : now + nanos;
  }

  private void giveWay(Task task, BooleanSupplier wakeWhen, long wakeAt) {
    if (abandoned && ++task.unwindings < MOST_UNWINDINGS) {
      throw new Unwind();
    }
    task.wakeWhen = wakeWhen;
    task.wakeAt = wakeAt;
    task.interrupted = Thread.interrupted();
    Task next = next();
    if (next != task) {
      wake(next);
      while (running != task) {
        LockSupport.park();
        task.interrupted |= Thread.interrupted();
      }
    }
    if (abandoned) {
      throw new Unwind();
    }
    restoreInterrupt(task);
  }

  /** Null if the run is over: halted, stuck, or going round in circles. */
  private @Nullable Task next() {
    while (!halted && !abandoned && ++steps <= MOST_STEPS) {
      ready.clear();
      long soonest = Long.MAX_VALUE;
      for (Task task : tasks) {
        if (task.node.isDead() && !revived) {
          continue;
        }
        long due =
            Math.max(task.node.pausedUntil(), task.wakeWhen.getAsBoolean() ? now : task.wakeAt);
        if (due <= now) {
          ready.add(task);
        }
        soonest = Math.min(soonest, due);
      }
      if (!ready.isEmpty()) {
        Task next = dice.pick(ready);
        digest = (digest * 31 + next.id) * 31 + now;
        return next;
      }
      if (soonest == Long.MAX_VALUE) {
        break;
      }
      now = soonest;
    }
    return null;
  }

  private boolean mayRun(Node node) {
    return node.pausedUntil() <= now && (revived || !node.isDead());
  }

  /** Lets a task run, and waits until no task does. */
  private void lend(@Nullable Task first) {
    wake(first);
    try {
      if (!idle.tryAcquire(REAL_PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        IllegalStateException stuck =
            new IllegalStateException("A task blocks or spins outside the scheduler");
        stuck.setStackTrace(requireNonNull(requireNonNull(running).thread).getStackTrace());
        throw stuck;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted during a run", e);
    }
  }

  private void wake(@Nullable Task next) {
    Thread thread = next == null ? null : next.thread;
    running = next;
    if (next == null) {
      idle.release();
    } else if (thread == null) {
      THREADS.execute(() -> work(next));
    } else {
      LockSupport.unpark(thread);
    }
  }

  /** Goes on with tasks that have yet to start, which saves a hand-over for each. */
  private void work(Task first) {
    Task task = first;
    do {
      task.thread = Thread.currentThread();
      running = task;
      CURRENT.set(task);
      restoreInterrupt(task);
      try {
        task.body.run();
      } catch (Throwable e) {
        uncaught.accept(e);
      }
      CURRENT.remove();
      Thread.interrupted();
      task.ended = true;
      task.thread = null;
      tasks.remove(task);
      task = next();
    } while (task != null && task.thread == null);
    wake(task);
  }

  private static void restoreInterrupt(Task task) {
    if (task.interrupted) {
      task.interrupted = false;
      Thread.currentThread().interrupt();
    }
  }
}
