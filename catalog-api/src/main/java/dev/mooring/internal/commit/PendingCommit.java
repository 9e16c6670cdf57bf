package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.store.LoadedMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** One caller's commit, from its submission to its answer. One thread at a time works on it. */
final class PendingCommit {
  /**
   * A commit that is durable and visible.
   *
   * @param versions for each part, a version that includes it
   * @param afterCommit for the caller to run, outside the lane
   */
  record Receipt(List<LoadedMetadata> versions, Runnable afterCommit) {}

  /** A server that is slow, or whose history keeps expiring, must not hold a commit for ever. */
  private static final int MOST_MISSES = 3;

  private final Environment env;
  private final List<CommitPart> parts;
  private final List<Lane> lanes;
  private final long submitted;
  private final Stager stager;
  private final CompletableFuture<Receipt> outcome = new CompletableFuture<>();
  private volatile CompletableFuture<?> backgroundWork = CompletableFuture.completedFuture(true);
  private volatile @Nullable Runnable answer;
  private volatile boolean succeeded;
  private @Nullable RuntimeException cancellation;
  private boolean mayMerge = true;
  private boolean sent;
  private boolean cancelled;
  private volatile boolean reported;
  private int losses;
  private List<String> lastLostOn = List.of();
  private long firstLostThere;
  private int misses;
  private @Nullable Long appendId;
  private @Nullable Long fence;

  PendingCommit(Environment env, List<CommitPart> parts) {
    this.env = env;
    this.parts = parts;
    this.lanes = parts.stream().map(CommitPart::lane).toList();
    this.submitted = env.nanoTime();
    this.stager = new Stager(env, parts);
  }

  List<CommitPart> parts() {
    return parts;
  }

  List<Lane> lanes() {
    return lanes;
  }

  Stager stager() {
    return stager;
  }

  CompletableFuture<Receipt> outcome() {
    return outcome;
  }

  Duration elapsed() {
    return env.since(submitted);
  }

  boolean isGroupable() {
    return parts.size() == 1 && parts.get(0).change().isGroupable() && !stager.wasSetAside();
  }

  boolean isMaintenance() {
    return parts.get(0).change().isMaintenance();
  }

  /** Notes that a write's report has told how it ended. */
  void markReported() {
    reported = true;
  }

  boolean isReported() {
    return reported;
  }

  boolean mayMerge() {
    return mayMerge;
  }

  void keepApart() {
    mayMerge = false;
  }

  /** Present while it may be handed over. */
  Optional<Offer> offer() {
    return parts.size() == 1 && misses < MOST_MISSES
        ? parts.get(0).change().offer()
        : Optional.empty();
  }

  /** The id by which a server knows it, which is the first that was proposed. */
  long appendId(long proposed) {
    appendId = Objects.requireNonNullElse(appendId, proposed);
    return appendId;
  }

  /** The server did not apply it, and another try may do better. */
  void missServer() {
    misses++;
  }

  void keepFromServer() {
    misses = MOST_MISSES;
  }

  int losses() {
    return losses;
  }

  /** Counts a lost race. Returns for how long it has been losing on these very versions. */
  Duration lose(List<String> baseLocations) {
    losses++;
    if (!baseLocations.equals(lastLostOn)) {
      lastLostOn = baseLocations;
      firstLostThere = env.nanoTime();
      return Duration.ZERO;
    }
    return env.since(firstLostThere).plusNanos(1);
  }

  /** Reports and deletions that were started for it, and that a blocking caller waits for. */
  CompletableFuture<?> backgroundWork() {
    return backgroundWork;
  }

  void addBackgroundWork(CompletableFuture<?> work) {
    backgroundWork = backgroundWork.isDone() ? work : CompletableFuture.allOf(backgroundWork, work);
  }

  /**
   * Call it just before sending. Returns false if the caller has given up, so that it must not be.
   */
  synchronized boolean markSent() {
    sent = !cancelled;
    return sent;
  }

  /** The same for a send that a server may put on a newer base until the given nano time. */
  synchronized boolean markHandedOver(long until) {
    if (!cancelled) {
      sent = true;
      fence = until;
    }
    return !cancelled;
  }

  /**
   * After a cancellation: waits for the outcome, or until any later commit keeps it from applying.
   * Only then may its caller be told that the outcome is unknown.
   */
  void awaitFence() {
    Long until;
    synchronized (this) {
      until = fence;
    }
    if (until != null) {
      env.awaitUntil(outcome, until);
    }
  }

  /** Rules out any further send. Returns false if one is under way, or has been answered. */
  synchronized boolean cancel() {
    cancelled = true;
    return !sent;
  }

  /** The same, with what to fail it with. The first reason stands. */
  synchronized boolean cancel(RuntimeException why) {
    if (cancellation == null) {
      cancellation = why;
    }
    return cancel();
  }

  /** Cancels it only if that is sure to keep it from applying, and otherwise leaves it alone. */
  synchronized boolean cancelIfUnsent(RuntimeException why) {
    return !sent && !cancelled && !isDecided() && !outcome.isDone() && cancel(why);
  }

  synchronized RuntimeException cancellation() {
    return cancellation == null ? new CommitFailedException("Cancelled") : cancellation;
  }

  /** The unanswered commits that must apply before it. */
  List<PendingCommit> predecessors() {
    return lanes.get(0).order.before(this);
  }

  synchronized boolean isCancelled() {
    return cancelled;
  }

  boolean isDecided() {
    return answer != null;
  }

  boolean hasSucceeded() {
    return succeeded;
  }

  /** A commit with nothing to do succeeds unsent, so a cancellation may have come first. */
  synchronized void succeed(Receipt receipt) {
    if (cancellation != null && !sent) {
      fail(cancellation);
    } else {
      succeeded = true;
      answer = () -> outcome.complete(receipt);
    }
  }

  /** Does nothing if the outcome is decided already. */
  void fail(Throwable failure) {
    if (answer == null) {
      answer = () -> outcome.completeExceptionally(failure);
    }
  }

  /**
   * Ends an attempt. Returns whether the caller has an answer now; if not, the commit goes again.
   */
  boolean answerIfDecided() {
    if (answer != null) {
      answer.run();
      return true;
    }
    synchronized (this) {
      sent = false;
      fence = null;
    }
    return false;
  }
}
