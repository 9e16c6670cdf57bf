package dev.mooring.cli;

import dev.mooring.MooringCatalog;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** What several commands need of a table. */
final class Tables {
  private Tables() {}

  /** Not a metadata table, such as {@code sales.orders.snapshots}. */
  static BaseTable load(MooringCatalog catalog, String name) {
    if (catalog.loadTable(Names.table(name)) instanceof BaseTable table) {
      return table;
    }
    throw new NoSuchTableException("Table does not exist: %s", name);
  }

  static Report row(Snapshot snapshot) {
    return new Report()
        .withId("snapshot", snapshot.snapshotId())
        .withTime("time", snapshot.timestampMillis())
        .with("operation", snapshot.operation())
        .with("added-rows", count(snapshot, SnapshotSummary.ADDED_RECORDS_PROP))
        .with("deleted-rows", count(snapshot, SnapshotSummary.DELETED_RECORDS_PROP))
        .with("total-rows", count(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP));
  }

  static @Nullable Long count(@Nullable Snapshot snapshot, String key) {
    return snapshot == null || snapshot.summary() == null
        ? null
        : PropertyUtil.propertyAsNullableLong(snapshot.summary(), key);
  }
}
