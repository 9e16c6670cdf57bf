package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a lane idle for a sender that must prepare its commit again after each conflict, and would
 * never win beside busy writers. Only a second loss opens the gap: it shows that the sender comes
 * back, and how long that takes. All but {@link #admit} is for the thread that serves the lane.
 */
final class RetryGap {
  /** Other processes wait 5 s for a turn, and then go on without. */
  private static final Duration LONGEST = Duration.ofSeconds(4);

  /** Two snapshots that lose within this time may be the tries of one sender. */
  private static final Duration QUICK_RETURN = Duration.ofSeconds(1);

  private static final Duration MARGIN = Duration.ofMillis(250);
  private static final int MOST_SENDERS = 1024;

  /** Then the others get a swap, whoever is still losing. */
  private static final int MOST_IN_A_ROW = 3;

  /**
   * A sender is hopeless once it has lost although the table stood still, as a late replace does.
   */
  private record Loss(long nanoTime, String winner, boolean isHopeless) {}

  private record Open(LongPredicate isFor, Duration length, CompletableFuture<Boolean> filled) {}

  private final Environment env;

  /** When each snapshot last lost, the oldest first. */
  private final Map<Long, Loss> losses = new LinkedHashMap<>();

  /** When any snapshot last lost, if none has won since. */
  private @Nullable Long lastLoss;

  private String lastWon = "";
  private int filledInARow;
  private volatile @Nullable Open open;

  RetryGap(Environment env) {
    this.env = env;
  }

  /** Before the sender hears that it has lost to the version at this location. */
  void lost(long snapshotId, String winner) {
    Loss before = losses.remove(snapshotId);
    boolean isHopeless = before != null && (before.isHopeless || before.winner.equals(winner));
    losses.put(snapshotId, new Loss(env.nanoTime(), winner, isHopeless));
    if (losses.size() > MOST_SENDERS) {
      losses.remove(losses.keySet().iterator().next());
    }
    if (isHopeless || filledInARow >= MOST_IN_A_ROW) {
      return;
    }
    if (before != null) {
      open(id -> id == snapshotId, before.nanoTime);
    } else if (!winner.equals(lastWon)) {
      // A PyIceberg program that tries again makes a new snapshot, so this gap is for any sender.
      if (lastLoss != null && env.since(lastLoss).compareTo(QUICK_RETURN) <= 0) {
        open(id -> true, lastLoss);
      }
      lastLoss = env.nanoTime();
    }
  }

  /** A sender's commit has made the version at this location. */
  void won(String location) {
    lastWon = location;
    lastLoss = null;
  }

  /** If the gap is for this commit, has it put at the head of the queue and returns true. */
  boolean admit(PendingCommit commit, Consumer<PendingCommit> putFirst) {
    Open gap = open;
    if (gap == null || commit.parts().size() > 1) {
      return false;
    }
    Optional<Long> snapshotId = commit.parts().get(0).change().senderSnapshotId();
    if (snapshotId.isEmpty() || !gap.isFor.test(snapshotId.get())) {
      return false;
    }
    putFirst.accept(commit);
    gap.filled.complete(true);
    return true;
  }

  /** Returns whether a gap was open, and its sender came. */
  boolean await() {
    Open gap = open;
    boolean filled = gap != null && env.awaitBriefly(gap.filled, gap.length);
    open = null;
    filledInARow = filled ? filledInARow + 1 : 0;
    return filled;
  }

  private void open(LongPredicate isFor, long earlierLoss) {
    // Iceberg's clients double their pause after each loss.
    Duration needed = env.since(earlierLoss).multipliedBy(2).plus(MARGIN);
    open = new Open(isFor, Collections.min(List.of(needed, LONGEST)), new CompletableFuture<>());
  }
}
