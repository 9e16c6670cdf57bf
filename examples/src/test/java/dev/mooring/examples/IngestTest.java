package dev.mooring.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestTest {
  static final TableIdentifier VISITS = TableIdentifier.of("web", "visits");

  private Path file;

  static List<Long> ids(Table table) throws IOException {
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      return StreamSupport.stream(rows.spliterator(), false)
          .map(row -> row.get(0, Long.class))
          .sorted()
          .toList();
    }
  }

  @BeforeEach
  void writeCatalogFile(@TempDir Path folder) throws IOException {
    file =
        Files.write(
            folder.resolve("lake.properties"),
            List.of(
                "backend=jdbc",
                "uri=jdbc:sqlite:" + folder.resolve("catalog.db"),
                "warehouse=" + folder.resolve("warehouse")));
  }

  @Test
  void aSecondRunAddsToTheFirst() throws Exception {
    Ingest.main(new String[] {file.toString()});
    Ingest.main(new String[] {file.toString()});

    try (MooringCatalog catalog = Mooring.open(file)) {
      Table table = catalog.loadTable(VISITS);
      assertThat(ids(table)).isEqualTo(LongStream.range(0, 2000).map(i -> i / 2).boxed().toList());
      assertThat(table.currentSnapshot().summary()).containsEntry("changed-partition-count", "3");
    }
  }

  @Test
  void anotherTableOfThatNameIsLeftAlone() throws IOException {
    try (MooringCatalog catalog = Mooring.open(file)) {
      catalog.createNamespace(VISITS.namespace());
      catalog.createTable(VISITS, Orders.SCHEMA.select("order_id"));

      assertThatThrownBy(() -> Ingest.main(new String[] {file.toString()}))
          .hasMessageContaining("Column id is not in the table");
      assertThat(catalog.loadTable(VISITS).snapshots()).isEmpty();
    }
  }
}
