package dev.mooring.internal.table;

import dev.mooring.internal.files.SnapshotCopies;
import dev.mooring.internal.files.TableFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/** For work whose result is committed: Iceberg's own scans take a short read for a shorter file. */
public final class CheckedTables {
  private CheckedTables() {}

  /** A read-only table at one version, whose manifests and lists are read whole or not at all. */
  public static Table at(Table table, TableMetadata version) {
    TableFiles files = MooringTable.from(table).handle().target.files();
    TableMetadata checked =
        SnapshotCopies.replace(version, snapshot -> SnapshotCopies.readingFrom(files, snapshot));
    return new BaseTable(new StaticTableOperations(checked, files), table.name());
  }
}
