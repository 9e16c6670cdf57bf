package dev.mooring.internal.maintenance;

import dev.mooring.internal.env.BoundedExecutor;
import dev.mooring.internal.env.Environment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a catalog's chores when they are due, on few threads. Each runs once at a time. */
final class Agenda {
  private static final int CHORES_AT_ONCE = 64;
  private static final Duration WAIT_ON_CLOSE = Duration.ofSeconds(30);

  /**
   * When a chore is to run next.
   *
   * @param rest no commit starts it sooner
   * @param again it starts then even without a commit
   */
  record Next(Duration rest, Optional<Duration> again) {
    /** The step was cut short, and the next can follow at once. */
    static final Next NOW = new Next(Duration.ZERO, Optional.of(Duration.ZERO));

    static Next afterCommit(Duration rest) {
      return new Next(rest, Optional.empty());
    }
  }

  /** Guarded by the agenda's monitor. Its work must not throw. */
  final class Chore {
    private final Supplier<Next> work;
    private final long serial;
    private long due;
    private long notBefore;
    private boolean wanted;

    private Chore(Supplier<Next> work, long serial) {
      this.work = work;
      this.serial = serial;
    }

    /** Has it run as soon as it has rested. */
    void request() {
      synchronized (Agenda.this) {
        wanted = true;
        if (!running.containsKey(this)) {
          schedule(this, notBefore);
        }
      }
      startTimer();
    }
  }

  private final Environment env;
  private final long origin;
  private final Executor workers;
  private final NavigableSet<Chore> scheduled =
      new TreeSet<>(
          Comparator.<Chore>comparingLong(chore -> chore.due)
              .thenComparingLong(chore -> chore.serial));
  private final Map<Chore, CompletableFuture<Boolean>> running = new HashMap<>();
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private CompletableFuture<Boolean> changed = new CompletableFuture<>();
  private long chores;
  private boolean hasTimer;

  Agenda(Environment env) {
    this.env = env;
    this.origin = env.nanoTime();
    this.workers = new BoundedExecutor(env, CHORES_AT_ONCE);
  }

  synchronized Chore newChore(Supplier<Next> work) {
    return new Chore(work, ++chores);
  }

  CompletableFuture<?> closing() {
    return closing;
  }

  /** Lets what is due finish, or a job that commits once and ends would never maintain anything. */
  void close() {
    List<Chore> last;
    CompletableFuture<?> ended;
    synchronized (this) {
      last = takeDue();
      closing.complete(true);
      scheduled.clear();
      changed.complete(true);
      ended = CompletableFuture.allOf(running.values().toArray(CompletableFuture<?>[]::new));
    }
    last.forEach(this::start);
    env.awaitBriefly(ended, WAIT_ON_CLOSE);
  }

  private void schedule(Chore chore, long due) {
    if (!closing.isDone() && !(scheduled.contains(chore) && chore.due <= due)) {
      scheduled.remove(chore);
      chore.due = due;
      scheduled.add(chore);
      changed.complete(true);
    }
  }

  private void startTimer() {
    synchronized (this) {
      if (hasTimer || scheduled.isEmpty()) {
        return;
      }
      hasTimer = true;
    }
    AtomicReference<@Nullable Thread> starter = new AtomicReference<>(Thread.currentThread());
    // With no thread to be had it would run on a lane's, and wait there for that very lane.
    env.execute(() -> keepTime(Thread.currentThread().equals(starter.get())));
    starter.set(null);
  }

  private void keepTime(boolean mustStop) {
    while (true) {
      CompletableFuture<Boolean> change = new CompletableFuture<>();
      List<Chore> due;
      long wait;
      synchronized (this) {
        if (mustStop || scheduled.isEmpty()) {
          hasTimer = false;
          return;
        }
        changed = change;
        wait = scheduled.first().due - now();
        due = takeDue();
      }
      due.forEach(this::start);
      Thread.interrupted();
      env.awaitBriefly(change, Duration.ofNanos(wait));
    }
  }

  private List<Chore> takeDue() {
    List<Chore> due = new ArrayList<>();
    while (!scheduled.isEmpty() && scheduled.first().due <= now()) {
      Chore chore = scheduled.first();
      scheduled.remove(chore);
      chore.wanted = false;
      running.put(chore, new CompletableFuture<>());
      due.add(chore);
    }
    return due;
  }

  private void start(Chore chore) {
    workers.execute(
        () -> {
          Next next = chore.work.get();
          while (closing.isDone() && next.equals(Next.NOW)) {
            next = chore.work.get();
          }
          finish(chore, next);
          startTimer();
        });
  }

  private synchronized void finish(Chore chore, Next next) {
    chore.notBefore = now() + next.rest().toNanos();
    if (chore.wanted) {
      schedule(chore, chore.notBefore);
    }
    next.again().ifPresent(in -> schedule(chore, Math.max(chore.notBefore, now() + in.toNanos())));
    Objects.requireNonNull(running.remove(chore)).complete(true);
  }

  private long now() {
    return env.nanoTime() - origin;
  }
}
