package dev.mooring.internal.retention;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;

/** A time that Iceberg does not record for a snapshot, kept in a table property. */
enum Stamp {
  /** By then a ref had left the snapshot. */
  RELEASED("mooring.released."),
  /** Then a warning said that a sink's mark would expire. */
  WARNED("mooring.warned.");

  private final String prefix;

  Stamp(String prefix) {
    this.prefix = prefix;
  }

  String key(long snapshotId) {
    return prefix + snapshotId;
  }

  Optional<Long> of(TableMetadata table, long snapshotId) {
    return timeIn(table, key(snapshotId));
  }

  static Optional<Long> timeIn(TableMetadata table, String key) {
    return Optional.ofNullable(table.properties().get(key))
        .filter(time -> time.matches("\\d{1,18}"))
        .map(Long::valueOf);
  }

  /** The same table without the stamps of snapshots that are gone. */
  static TableMetadata withoutSpent(TableMetadata table) {
    Set<String> spent = new HashSet<>();
    for (Stamp stamp : values()) {
      table.properties().keySet().stream()
          .filter(key -> key.startsWith(stamp.prefix))
          .forEach(spent::add);
      if (!spent.isEmpty()) {
        table.snapshots().forEach(snapshot -> spent.remove(stamp.key(snapshot.snapshotId())));
      }
    }
    return spent.isEmpty() ? table : TableMetadata.buildFrom(table).removeProperties(spent).build();
  }
}
