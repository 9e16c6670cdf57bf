package dev.mooring.internal.commit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import java.util.List;
import java.util.LinkedHashMap;
import dev.mooring.internal.env.Environment;
import java.time.Duration;
import java.util.Optional;
import java.util.Map;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps a lane idle for a sender that must prepare its commit again after each conflict, and would
 * never win beside busy writers. Only a second loss opens the gap: it shows that the sender comes
 * back, and how long that takes.
 */
final class RetryGap {
  /** Other processes wait 5 s for a turn, and then go on without. */
  private static final Duration LONGEST = Duration.ofSeconds(4);

  private static final Duration MARGIN = Duration.ofMillis(250);
  private static final int MOST_SENDERS = 1024;

  private record Open(long snapshotId, Duration length, CompletableFuture<Boolean> filled) {}

  private final Environment env;

  /** When each snapshot last lost, the oldest first. */
  private final Map<Long, Long> losses = new LinkedHashMap<>();

  private volatile @Nullable Open open;

  RetryGap(Environment env) {
    this.env = env;
  }

  /** For the thread that serves the lane, before the sender hears of its loss. */
  void lost(long snapshotId) {
    Long before = losses.remove(snapshotId);
    losses.put(snapshotId, env.nanoTime());
    if (losses.size() > MOST_SENDERS) {
      losses.remove(losses.keySet().iterator().next());
    }
    if (before != null) {
      // Iceberg's clients double their pause after each loss.
      Duration needed = env.since(before).multipliedBy(2).plus(MARGIN);
      open =
          new Open(
              snapshotId, Collections.min(List.of(needed, LONGEST)), new CompletableFuture<>());
    }
  }

  /** If the gap is for this commit, has it put at the head of the queue and returns true. */
  boolean admit(PendingCommit commit, Consumer<PendingCommit> putFirst) {
    Open gap = open;
    if (gap == null
        || commit.parts().size() > 1
        || !commit.parts().get(0).change().senderSnapshotId().equals(Optional.of(gap.snapshotId))) {
      return false;
    }
    putFirst.accept(commit);
    gap.filled.complete(true);
    return true;
  }

  /** For the thread that serves the lane. Returns whether a gap was open, and its sender came. */
  boolean await() {
    Open gap = open;
    boolean filled = gap != null && env.awaitBriefly(gap.filled, gap.length);
    open = null;
    return filled;
  }
}
