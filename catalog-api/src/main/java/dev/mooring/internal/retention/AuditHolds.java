package dev.mooring.internal.retention;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The history that running audits need in order to publish. A table property says when each audit
 * branch began.
 */
public final class AuditHolds {
  private static final String PREFIX = "mooring.audit.";

  /** A Hive Metastore limits a property's key to 256 characters. */
  private static final int LONGEST_NAME = 200;

  private AuditHolds() {}

  public static TableMetadata begin(TableMetadata table, String branch, long now) {
    return TableMetadata.buildFrom(table)
        .setProperties(Map.of(key(branch), Long.toString(now)))
        .build();
  }

  public static TableMetadata end(TableMetadata table, String branch) {
    return table.properties().containsKey(key(branch))
        ? TableMetadata.buildFrom(table).removeProperties(Set.of(key(branch))).build()
        : table;
  }

  /** Such a branch begins at main's head, whose age says nothing of its own. */
  public static boolean isAuditing(TableMetadata table, String branch, long hold, long now) {
    return isRunning(table, key(branch), hold, now);
  }

  /** What links a branch to main, if its audit began recently enough. */
  static Set<Long> heldBy(TableMetadata table, String branch, long hold, long now) {
    if (table.currentSnapshot() == null || !isAuditing(table, branch, hold, now)) {
      return Set.of();
    }
    List<Long> own = lineage(table, table.ref(branch).snapshotId());
    List<Long> main = lineage(table, table.currentSnapshot().snapshotId());
    Long fork = own.stream().filter(Set.copyOf(main)::contains).findFirst().orElse(null);
    if (fork == null) {
      // It can no longer be published.
      return Set.of();
    }
    Set<Long> held = new HashSet<>(own.subList(0, own.indexOf(fork) + 1));
    held.addAll(main.subList(0, main.indexOf(fork)));
    // A gap in the log would hide how far a rollback went.
    table.snapshotLog().stream()
        .map(HistoryEntry::snapshotId)
        .dropWhile(id -> !id.equals(fork))
        .forEach(held::add);
    return held;
  }

  /** The properties of audits whose time is over, or whose branch is gone. */
  public static Set<String> spentMarks(TableMetadata table, long hold, long now) {
    Set<String> ofBranches =
        table.refs().keySet().stream().map(AuditHolds::key).collect(Collectors.toSet());
    return table.properties().keySet().stream()
        .filter(key -> key.startsWith(PREFIX))
        .filter(key -> !ofBranches.contains(key) || !isRunning(table, key, hold, now))
        .collect(Collectors.toSet());
  }

  private static boolean isRunning(TableMetadata table, String key, long hold, long now) {
    return Stamp.timeIn(table, key)
        .filter(began -> MaintenancePolicy.remaining(hold, began, now) > 0)
        .isPresent();
  }

  /** Newest first. The last may have expired, since its child still names it. */
  private static List<Long> lineage(TableMetadata table, long head) {
    return Stream.concat(
            Stream.of(head),
            RefRetention.lineage(table, head).stream()
                .map(Snapshot::parentId)
                .filter(Objects::nonNull))
        .toList();
  }

  private static String key(String branch) {
    return PREFIX
        + (branch.length() <= LONGEST_NAME
            ? branch
            : UUID.nameUUIDFromBytes(branch.getBytes(UTF_8)).toString());
  }
}
