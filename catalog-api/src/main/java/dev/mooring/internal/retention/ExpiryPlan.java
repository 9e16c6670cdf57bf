package dev.mooring.internal.retention;

import dev.mooring.internal.batch.BatchHistory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
  private final List<SinkMark> endangered = new ArrayList<>();
  private final Map<String, String> stamps = new HashMap<>();

  /** Those that only a hold may still keep. */
  private final Set<Long> surplus = new HashSet<>();

  private long untilMore = Long.MAX_VALUE;

  public ExpiryPlan(TableMetadata table, MaintenancePolicy policy, long now) {
    this.table = table;
    this.policy = policy;
    this.now = now;
    this.refs = new RefRetention(table, policy.auditHold(), now);
    if (policy.mayExpire()) {
      choose(new Supersession(table, now), held());
      marks.forEach(this::warnIfDue);
    }
  }

  /** Oldest first, so that any first part of them leaves the rest an unbroken history. */
  public List<Snapshot> snapshots() {
    return expired;
  }

  /** Whether a ref has outlived its greatest age, or a time must be recorded. */
  public boolean changesMore() {
    return policy.mayExpire() && !(refs.expiredRefs().isEmpty() && stamps.isEmpty());
  }

  /** How long until a snapshot that is only too young may go. */
  public Optional<Duration> untilMore() {
    return untilMore == Long.MAX_VALUE
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(untilMore));
  }

  /** The marks to warn of, once this plan is committed. Each then has half its hold left. */
  public List<SinkMark> endangeredMarks() {
    return endangered;
  }

  /** The table without the expired refs, and without these of {@link #snapshots()}. */
  public TableMetadata apply(List<Snapshot> chosen) {
    if (chosen.isEmpty() && !changesMore()) {
      return table;
    }
    TableMetadata.Builder next = TableMetadata.buildFrom(table);
    refs.expiredRefs().forEach(next::removeRef);
    next.removeSnapshots(chosen)
        .removeProperties(AuditHolds.spentMarks(table, policy.auditHold(), now))
        .setProperties(stamps);
    return BatchHistory.recordCounts(table, Stamp.withoutSpent(next.build()));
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
              if (ref.isBranch() && stays.test(name) && policy.sinkHold() > 0) {
                marks.addAll(SinkMark.onBranch(table, ref.snapshotId()));
              }
            });
    marks.stream()
        .filter(this::isHeld)
        .forEach(mark -> mark.path().forEach(snapshot -> held.add(snapshot.snapshotId())));
    held.addAll(awaitingPublication());
    return held;
  }

  private boolean isHeld(SinkMark mark) {
    return Stamp.WARNED
        .of(table, mark.snapshot().snapshotId())
        .map(warned -> isWithin(policy.sinkHold() / 2, warned))
        .orElse(true);
  }

  private void warnIfDue(SinkMark mark) {
    long id = mark.snapshot().snapshotId();
    if (Stamp.WARNED.of(table, id).isEmpty()
        && !isWithin(policy.sinkHold() / 2, mark.snapshot().timestampMillis())
        && mark.path().stream().anyMatch(snapshot -> surplus.contains(snapshot.snapshotId()))) {
      endangered.add(mark);
      stamps.put(Stamp.WARNED.key(id), Long.toString(now));
    }
  }

  /** Spark stages these on no branch, for an audit that ends in a cherry-pick. */
  private Set<Long> awaitingPublication() {
    Set<Long> staged =
        table.snapshots().stream()
            .filter(snapshot -> WapUtil.stagedWapId(snapshot) != null)
            .filter(snapshot -> isWithin(policy.auditHold(), snapshot.timestampMillis()))
            .map(Snapshot::snapshotId)
            .collect(Collectors.toCollection(HashSet::new));
    if (!staged.isEmpty()) {
      table.snapshots().stream().flatMap(Supersession::supersededBy).forEach(staged::remove);
    }
    return staged;
  }

  private void choose(Supersession supersession, Set<Long> held) {
    int excess = table.snapshots().size() - policy.maxSnapshots();
    for (Map.Entry<Long, Long> superseded : supersession.times().entrySet()) {
      long id = superseded.getKey();
      Snapshot snapshot = table.snapshot(id);
      if (refs.pins(snapshot) || (refs.isWithinAge(snapshot) && expired.size() >= excess)) {
        continue;
      }
      long wait = MaintenancePolicy.remaining(policy.history(), superseded.getValue(), now);
      if (wait > 0) {
        untilMore = Math.min(untilMore, wait);
        if (supersession.isUnrecorded(id)) {
          stamps.put(Stamp.RELEASED.key(id), superseded.getValue().toString());
        }
      } else if (held.contains(id)) {
        surplus.add(id);
      } else {
        expired.add(snapshot);
      }
    }
  }

  private boolean isWithin(long period, long since) {
    return MaintenancePolicy.remaining(period, since, now) > 0;
  }
}
