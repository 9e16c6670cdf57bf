package dev.mooring.internal.retention;

import dev.mooring.internal.batch.BatchHistory;
import dev.mooring.internal.batch.Labels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.WapUtil;

/** What maintenance would take from one version of a table, at one moment. */
public final class ExpiryPlan {
  private final TableMetadata table;
  private final MaintenancePolicy policy;
  private final long now;
  private final RefRetention refs;
  private final List<SinkMark> marks = new ArrayList<>();
  private final List<Snapshot> expired = new ArrayList<>();

  /** Those that are over the age or the count, whether or not something else keeps them. */
  private final Set<Long> surplus = new HashSet<>();

  private long untilMore = Long.MAX_VALUE;

  public ExpiryPlan(
      TableMetadata table, MaintenancePolicy policy, Supersession supersession, long now) {
    this.table = table;
    this.policy = policy;
    this.now = now;
    this.refs = new RefRetention(table, now);
    if (policy.mayExpire()) {
      choose(supersession.timesIn(table, now), held());
    }
  }

  /** Oldest first, so that any first part of them leaves the rest an unbroken history. */
  public List<Snapshot> snapshots() {
    return expired;
  }

  /** Whether a tag or branch has outlived its greatest age. */
  public boolean removesRefs() {
    return policy.mayExpire() && !refs.expiredRefs().isEmpty();
  }

  /** How long until a snapshot that is only too young may go. */
  public Optional<Duration> untilMore() {
    return untilMore == Long.MAX_VALUE
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(untilMore));
  }

  /** The marks that only their hold still keeps, for less than half its time, or that go now. */
  public List<SinkMark> endangeredMarks() {
    return marks.stream()
        .filter(mark -> surplus.contains(mark.snapshot().snapshotId()))
        .filter(mark -> holdLeft(mark) <= policy.sinkHold() / 2)
        .toList();
  }

  /** How many milliseconds of its hold a mark has left. */
  public long holdLeft(SinkMark mark) {
    return MaintenancePolicy.remaining(policy.sinkHold(), mark.snapshot().timestampMillis(), now);
  }

  /** The table without the expired refs, and without these of {@link #snapshots()}. */
  public TableMetadata apply(List<Snapshot> chosen) {
    if (chosen.isEmpty() && !removesRefs()) {
      return table;
    }
    TableMetadata.Builder next = TableMetadata.buildFrom(table);
    refs.expiredRefs().forEach(next::removeRef);
    next.removeSnapshots(chosen)
        .removeProperties(AuditHolds.spentMarks(table, policy.auditHold(), now));
    return BatchHistory.recordCounts(table, next.build());
  }

  private Set<Long> held() {
    Predicate<String> stays = name -> !refs.expiredRefs().contains(name);
    Set<Long> held = BranchHolds.of(table, stays, Set.of(), policy.auditHold(), now);
    table
        .refs()
        .forEach(
            (name, ref) -> {
              // A ref that goes now leaves its snapshot for its readers, as any other removal does.
              held.add(ref.snapshotId());
              if (ref.isBranch() && stays.test(name)) {
                marks.addAll(SinkMark.onBranch(table, ref.snapshotId()));
              }
            });
    marks.stream()
        .filter(mark -> holdLeft(mark) > 0)
        .forEach(mark -> mark.path().forEach(snapshot -> held.add(snapshot.snapshotId())));
    held.addAll(awaitingPublication());
    return held;
  }

  /** Spark stages these on no branch, for an audit that ends in a cherry-pick. */
  private Set<Long> awaitingPublication() {
    Set<Long> staged = new HashSet<>();
    Set<Long> published = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (WapUtil.stagedWapId(snapshot) != null
          && MaintenancePolicy.remaining(policy.auditHold(), snapshot.timestampMillis(), now) > 0) {
        staged.add(snapshot.snapshotId());
      }
      published.add(snapshot.parentId());
      Labels.sourceId(snapshot).ifPresent(published::add);
    }
    staged.removeAll(published);
    return staged;
  }

  private void choose(Map<Long, Long> superseded, Set<Long> held) {
    int excess = table.snapshots().size() - policy.maxSnapshots();
    for (Map.Entry<Long, Long> entry : superseded.entrySet()) {
      Snapshot snapshot = table.snapshot(entry.getKey());
      if (refs.pins(snapshot) || (refs.isWithinAge(snapshot) && expired.size() >= excess)) {
        continue;
      }
      long wait = MaintenancePolicy.remaining(policy.history(), entry.getValue(), now);
      if (wait > 0) {
        untilMore = Math.min(untilMore, wait);
        continue;
      }
      surplus.add(entry.getKey());
      if (!held.contains(entry.getKey())) {
        expired.add(snapshot);
      }
    }
  }
}
