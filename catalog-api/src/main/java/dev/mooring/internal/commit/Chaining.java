package dev.mooring.internal.commit;

import dev.mooring.internal.write.MoveWrite;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Learns whether the server takes several snapshots in one commit. One that does not reports a
 * conflict, though no rival has committed.
 */
final class Chaining {
  private static final Logger LOG = LoggerFactory.getLogger(Chaining.class);

  private volatile boolean accepted;
  private volatile boolean refused;

  /** The part of a group that may share a swap. The rest goes back into the queue. */
  List<PendingCommit> admit(List<PendingCommit> group, Grouping grouping) {
    return isStopped() && group.size() > 1
        ? GroupMember.of(group, grouping).get(0).commits()
        : group;
  }

  void won(CommitAttempt attempt) {
    if (attempt.drafts.stream()
        .anyMatch(draft -> draft.write instanceof MoveWrite move && move.addsSeveralSnapshots())) {
      accepted = true;
    }
  }

  /** Whether the attempt lost because of its several snapshots, as far as can be told. */
  boolean explainsLoss(CommitAttempt.Draft draft) {
    if (accepted
        || !(draft.write instanceof MoveWrite move)
        || !move.addsSeveralSnapshots()
        || move.objection().isEmpty()) {
      return false;
    }
    if (!refused) {
      LOG.warn(
          "Writers no longer share commits of several snapshots: {}",
          move.objection().get().getMessage());
    }
    refused = true;
    return true;
  }

  private boolean isStopped() {
    return refused && !accepted;
  }
}
