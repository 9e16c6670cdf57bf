package dev.mooring.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Checks records against a table whose schema and partitioning may change. Safe to share. */
final class RowChecker {
  private final TableOperations table;
  private final Cache<Types.StructType, Boolean> formsSeen =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();
  private volatile Types.@Nullable StructType lastForm;
  private volatile RowLayout layout;

  RowChecker(Table table) {
    this.table = ((HasTableOperations) table).operations();
    this.layout = new RowLayout(this.table.refresh());
  }

  /** Throws a {@link BadValueException} if the record does not fit. */
  @SuppressWarnings("ReferenceEquality") // Comparing whole schemas for each row would be slow.
  Row check(Record record) {
    Types.StructType form = record.struct();
    if (form != lastForm) {
      // A new form may be that of a schema which another process has just committed.
      if (formsSeen.getIfPresent(form) == null) {
        refresh();
        formsSeen.put(form, true);
      }
      lastForm = form;
    }
    RowLayout tried = layout;
    try {
      return tried.toRow(record);
    } catch (BadValueException e) {
      if (!tried.knowsSchemaOf(record)) {
        table.refresh();
      }
      follow();
      return layout.toRow(record);
    }
  }

  /** Takes up what the table has learned from its last commit or refresh. */
  synchronized void follow() {
    TableMetadata now = table.current();
    if (!layout.isCurrentIn(now)) {
      layout = new RowLayout(now);
    }
  }

  private void refresh() {
    table.refresh();
    follow();
  }
}
