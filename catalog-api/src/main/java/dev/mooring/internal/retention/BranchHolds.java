package dev.mooring.internal.retention;

import dev.mooring.internal.batch.BatchHistory;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** What no expiry through Mooring takes from a branch. */
public final class BranchHolds {
  private BranchHolds() {}

  /**
   * The snapshots that running audits and unpublished batches need.
   *
   * @param stays whether a ref outlives the expiry
   * @param named those that a caller expires by their ids, which outranks an audit
   */
  public static Set<Long> of(
      TableMetadata table, Predicate<String> stays, Set<Long> named, long auditHold, long now) {
    Set<Long> held = new HashSet<>();
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch() && !name.equals(SnapshotRef.MAIN_BRANCH) && stays.test(name)) {
                held.addAll(BatchHistory.neededByBranch(table, ref.snapshotId()));
                AuditHolds.heldBy(table, name, auditHold, now).stream()
                    .filter(id -> !named.contains(id))
                    .forEach(held::add);
              }
            });
    return held;
  }
}
