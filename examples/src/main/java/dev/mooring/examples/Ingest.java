package dev.mooring.examples;

import static org.apache.iceberg.types.Types.NestedField.required;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.ingest.RowWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.StreamSupport;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.types.Types.DateType;
import org.apache.iceberg.types.Types.LongType;

/** Writes rows to a partitioned table, and counts them back out. Each run adds a thousand. */
public final class Ingest {
  private Ingest() {}

  public static void main(String[] arguments) throws IOException {
    var name = TableIdentifier.of("web", "visits");
    var schema = new Schema(required(1, "id", LongType.get()), required(2, "day", DateType.get()));
    try (MooringCatalog catalog = Mooring.open(Path.of(arguments[0]))) {
      if (!catalog.namespaceExists(name.namespace())) {
        catalog.createNamespace(name.namespace());
      }
      if (!catalog.tableExists(name)) {
        catalog.createTable(name, schema, PartitionSpec.builderFor(schema).month("day").build());
      }
      Table table = catalog.loadTable(name);
      try (RowWriter writer = RowWriter.open(table)) {
        for (long id = 0; id < 1000; id++) {
          LocalDate day = LocalDate.of(2026, 1, 1).plusDays(id % 90);
          writer.write(GenericRecord.create(schema).copy("id", id, "day", day));
        }
      }
      try (var rows = IcebergGenerics.read(table).build()) {
        long count = StreamSupport.stream(rows.spliterator(), false).count();
        System.out.printf(
            "Wrote 1000 rows. %s now holds %d, at %s%n", name, count, table.location());
      }
    }
  }
}
