package dev.mooring.internal.commit;

import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.spi.Metadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/** One change in a group, with the commits that it serves: one, or several that were merged. */
final class GroupMember {
  private final List<PendingCommit> commits = new ArrayList<>();
  private final Change.@Nullable Merge merge;

  private GroupMember(PendingCommit first, Change.@Nullable Merge merge) {
    this.commits.add(first);
    this.merge = merge;
  }

  static List<GroupMember> of(List<PendingCommit> group, Grouping grouping) {
    List<GroupMember> members = new ArrayList<>();
    for (PendingCommit commit : group) {
      Change change = commit.parts().get(0).change();
      boolean merges = grouping == Grouping.MERGE || change.asksToMerge();
      if (!merges || !commit.mayMerge() || group.size() == 1) {
        members.add(new GroupMember(commit, null));
      } else if (openTo(commit, members).stream()
          .noneMatch(member -> member.takeIn(commit, change))) {
        members.add(new GroupMember(commit, change.startMerge().orElse(null)));
      }
    }
    return members;
  }

  /** The members that a commit can join without passing one that must apply before it. */
  private static List<GroupMember> openTo(PendingCommit commit, List<GroupMember> members) {
    List<PendingCommit> earlier = commit.predecessors();
    int first = earlier.isEmpty() ? 0 : Math.max(0, members.size() - 1);
    while (first > 0 && earlier.stream().noneMatch(members.get(first)::serves)) {
      first--;
    }
    return members.subList(first, members.size());
  }

  private boolean takeIn(PendingCommit commit, Change change) {
    return merge != null && merge.add(change) && commits.add(commit);
  }

  List<PendingCommit> commits() {
    return commits;
  }

  boolean serves(PendingCommit commit) {
    return commits.lastIndexOf(commit) >= 0;
  }

  /** The commits outside it that must apply first. */
  List<PendingCommit> predecessors() {
    return commits.stream()
        .flatMap(commit -> commit.predecessors().stream())
        .filter(earlier -> !serves(earlier))
        .toList();
  }

  /** Empty if it is set aside. */
  Optional<List<StagedChange>> stage(List<Metadata> bases) {
    return merge == null || commits.size() == 1
        ? commits.get(0).stager().stage(bases)
        : Optional.of(List.of(merge.stage(bases.get(0))));
  }

  /**
   * Each caller runs its own after-commit work. That of a merged snapshot runs once, for them all.
   */
  void succeed(List<StagedChange> staged, List<LoadedMetadata> versions, Executor shared) {
    PendingCommit first = commits.get(0);
    int attempts = first.losses() + 1;
    Duration elapsed = first.elapsed();
    Runnable afterCommit =
        () -> {
          for (int i = 0; i < staged.size(); i++) {
            Lane lane = first.lanes().get(i);
            staged
                .get(i)
                .afterCommit(lane.name(), new CommitResult(attempts, elapsed, lane::refresh));
          }
        };
    if (merge == null || commits.size() == 1) {
      first.succeed(new PendingCommit.Receipt(versions, afterCommit));
      return;
    }
    commits.forEach(commit -> commit.succeed(new PendingCommit.Receipt(versions, () -> {})));
    shared.execute(
        () -> {
          merge.release();
          afterCommit.run();
        });
  }

  /** Of merged commits, the suspects go again one by one, so that the failure finds its owner. */
  void fail(Throwable failure) {
    if (merge != null && commits.size() > 1) {
      commits.stream()
          .filter(commit -> merge.suspects(commit.parts().get(0).change()))
          .forEach(PendingCommit::keepApart);
    } else if (failure instanceof CommitStateUnknownException) {
      // It comes from the user's own code, and is not about this commit.
      commits
          .get(0)
          .fail(new CommitFailedException(failure, "Nothing was committed: a callback failed"));
    } else {
      commits.get(0).fail(failure);
    }
  }
}
