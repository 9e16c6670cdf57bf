package dev.mooring.internal.retention;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;

/** What a table's refs and its {@code history.expire.*} properties keep, by Iceberg's rules. */
public final class RefRetention {
  private final Set<String> expiredRefs = new TreeSet<>();
  private final Set<Long> pinned = new HashSet<>();
  private final Set<Long> withinAge = new HashSet<>();

  /** Throws if one of those properties is malformed. */
  public RefRetention(TableMetadata table, long auditHold, long now) {
    long maxAge =
        table.propertyAsLong(
            TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT);
    long maxRefAge =
        table.propertyAsLong(
            TableProperties.MAX_REF_AGE_MS, TableProperties.MAX_REF_AGE_MS_DEFAULT);
    int least = table.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1);

    Set<Long> referenced = new HashSet<>();
    for (Map.Entry<String, SnapshotRef> named : table.refs().entrySet()) {
      SnapshotRef ref = named.getValue();
      long age = now - table.snapshot(ref.snapshotId()).timestampMillis();
      if (!named.getKey().equals(SnapshotRef.MAIN_BRANCH)
          && age > Objects.requireNonNullElse(ref.maxRefAgeMs(), maxRefAge)
          && !AuditHolds.isAuditing(table, named.getKey(), auditHold, now)) {
        expiredRefs.add(named.getKey());
        continue;
      }
      pinned.add(ref.snapshotId());
      if (ref.isBranch()) {
        List<Snapshot> lineage = lineage(table, ref.snapshotId());
        lineage.forEach(snapshot -> referenced.add(snapshot.snapshotId()));
        lineage.stream()
            .limit(Math.max(1, Objects.requireNonNullElse(ref.minSnapshotsToKeep(), least)))
            .forEach(snapshot -> pinned.add(snapshot.snapshotId()));
        long branchAge = Objects.requireNonNullElse(ref.maxSnapshotAgeMs(), maxAge);
        Set<Long> kept = ref.maxSnapshotAgeMs() != null ? pinned : withinAge;
        lineage.stream()
            .takeWhile(snapshot -> now - snapshot.timestampMillis() <= branchAge)
            .forEach(snapshot -> kept.add(snapshot.snapshotId()));
      }
    }
    table.snapshots().stream()
        .filter(snapshot -> !referenced.contains(snapshot.snapshotId()))
        .filter(snapshot -> now - snapshot.timestampMillis() <= maxAge)
        .forEach(snapshot -> withinAge.add(snapshot.snapshotId()));
  }

  /** A snapshot and its retained ancestors, newest first. */
  static List<Snapshot> lineage(TableMetadata table, long head) {
    List<Snapshot> lineage = new ArrayList<>();
    SnapshotUtil.ancestorsOf(head, table::snapshot).forEach(lineage::add);
    return lineage;
  }

  Set<String> expiredRefs() {
    return expiredRefs;
  }

  /** Whether a ref, or a retention that somebody has set on purpose, outranks the count. */
  public boolean pins(Snapshot snapshot) {
    return pinned.contains(snapshot.snapshotId());
  }

  /** Whether the table's greatest age keeps it, which the count outranks. */
  boolean isWithinAge(Snapshot snapshot) {
    return withinAge.contains(snapshot.snapshotId());
  }
}
