package dev.mooring.bench;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.Random;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/** Rows like those of a click stream. They are made ahead, so that making them is not measured. */
final class SampleRows {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          required(2, "shard", Types.IntegerType.get()),
          optional(3, "at", Types.TimestampType.withZone()),
          optional(4, "visitor", Types.StringType.get()),
          optional(5, "country", Types.StringType.get()),
          optional(6, "amount", Types.DecimalType.of(12, 2)));

  private final Record[] rows = new Record[1 << 16];

  SampleRows() {
    Random random = new Random(1);
    OffsetDateTime start = OffsetDateTime.parse("2026-01-01T00:00Z");
    for (int i = 0; i < rows.length; i++) {
      rows[i] = GenericRecord.create(SCHEMA);
      rows[i].set(2, start.plusNanos(i * 1_000_000L));
      rows[i].set(3, Long.toHexString(random.nextLong()));
      rows[i].set(4, "country-" + random.nextInt(40));
      rows[i].set(5, BigDecimal.valueOf(random.nextInt(100_000), 2));
    }
  }

  static Table createTable(Catalog catalog, TableIdentifier name, int partitions) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(SCHEMA);
    return catalog.createTable(
        name, SCHEMA, (partitions > 1 ? spec.identity("shard") : spec).build());
  }

  /** Throws unless the table's files hold that many rows. */
  static void check(Table table, long rows) {
    table.refresh();
    String found = table.currentSnapshot().summary().get(SnapshotSummary.TOTAL_RECORDS_PROP);
    if (!Long.toString(rows).equals(found)) {
      throw new IllegalStateException("Wrote " + rows + " rows, but the table has " + found);
    }
  }

  /** Rows take turns over the partitions, which is the worst order for a writer. */
  Record get(long id, int partitions) {
    Record row = rows[(int) (id % rows.length)];
    row.set(0, id);
    row.set(1, (int) (id % partitions));
    return row;
  }
}
