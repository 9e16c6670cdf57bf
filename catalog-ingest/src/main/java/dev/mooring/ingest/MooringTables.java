package dev.mooring.ingest;

import dev.mooring.internal.table.ComputedChange;
import org.apache.iceberg.Table;

/** Deleting the files of a refused commit is safe only on the word of Mooring's engine. */
final class MooringTables {
  private MooringTables() {}

  /** Throws an IllegalArgumentException unless a MooringCatalog loaded this table. */
  static Table require(Table table) {
    ComputedChange.checkPossible(table);
    return table;
  }
}
