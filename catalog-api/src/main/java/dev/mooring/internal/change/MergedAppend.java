package dev.mooring.internal.change;

import dev.mooring.internal.batch.SnapshotLoads;
import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.spi.Metadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * Plain appends of one sort to one branch, as one snapshot. On main, jobs' loads are among them.
 */
final class MergedAppend implements Change.Merge {
  private final SnapshotChange first;
  private final List<Change> merged = new ArrayList<>();
  private final Set<String> paths = new HashSet<>();
  private final Set<Long> receivedIds = new HashSet<>();
  private final List<Change> missed = new ArrayList<>();
  private @Nullable SnapshotChange whole;

  /** Starts with a change that is this append, or a load of it. */
  MergedAppend(Change change, SnapshotChange first) {
    this.first = first;
    add(change);
  }

  @Override
  public boolean add(Change other) {
    Change update =
        other instanceof GuardedUpdate guarded && guarded.mayShareSnapshot()
            ? guarded.update
            : other;
    if (!(update instanceof SnapshotChange append)
        || !append.isPlainAppend()
        || append.context.role() != first.context.role()
        || !append.branch().equals(first.branch())
        || !append.context.start().specs().equals(first.context.start().specs())) {
      return false;
    }
    List<String> more =
        fileCalls(append).map(call -> ((DataFile) call.argument(0)).location()).toList();
    // One snapshot holds a file once, whereas two appends of it hold it twice.
    if (!Collections.disjoint(paths, more)) {
      return false;
    }
    // A resend must meet its first send in the base.
    if (other instanceof ReceivedAppend received && !receivedIds.add(received.id())) {
      return false;
    }
    paths.addAll(more);
    return merged.add(other);
  }

  @Override
  public StagedChange stage(Metadata base) {
    SnapshotLoads loads = new SnapshotLoads(base.asTable(), first.branch());
    List<SnapshotChange> appends = joining(loads);
    if (appends.isEmpty()) {
      return StagedChange.of(base.asTable());
    }
    Stream<RecordedCall> calls =
        Stream.concat(
            first.lastCall("toBranch").stream(), appends.stream().flatMap(MergedAppend::fileCalls));
    SnapshotChange all = new SnapshotChange(first.context, calls.toList(), false);
    whole = all;
    try {
      StagedChange staged = all.stageWith(base, loads, appends.size() > 1);
      appends.forEach(append -> append.shareSnapshotOf(all));
      // No later attempt has this builder, so a lost race leaves none of its files in use.
      StagedChange.Step step = staged.steps().get(0);
      StagedChange shared =
          new StagedChange(
              staged.metadata(),
              List.of(
                  new StagedChange.Step(
                      all.files, step.needed(), all.files.written(), step.afterCommit())));
      return receivedIds.size() == merged.size() ? shared.unannounced() : shared;
    } catch (Throwable failure) {
      release();
      throw failure;
    }
  }

  /** Stale requests are routine on a server, so all are found at once and the rest stay merged. */
  private List<SnapshotChange> joining(SnapshotLoads loads) {
    List<SnapshotChange> appends = new ArrayList<>();
    ReceivedAppend.Missed last = null;
    for (Change change : merged) {
      try {
        if (!(change instanceof GuardedUpdate guarded)) {
          appends.add((SnapshotChange) change);
        } else if (guarded.joins(loads)) {
          appends.add(guarded.update);
        }
      } catch (ReceivedAppend.Missed stale) {
        missed.add(change);
        last = stale;
      }
    }
    if (last != null) {
      throw last;
    }
    return appends;
  }

  @Override
  public boolean suspects(Change change) {
    return missed.isEmpty() || missed.contains(change);
  }

  @Override
  public void release() {
    if (whole != null) {
      whole.files.deleteUnused();
    }
  }

  private static Stream<RecordedCall> fileCalls(SnapshotChange append) {
    return append.calls.stream().filter(call -> call.is("appendFile"));
  }
}
