package dev.mooring.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.HiveServer;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.RestServer;
import dev.mooring.servers.Serve;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples on every backend. Each throws if what it reads back is wrong. */
@Tag("all")
class OnServersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "postgresql, file:",
    "rest, file:",
    "nessie, file:",
    "glue, s3://lake/",
    "s3, s3://lake/"
  })
  void ingests(String server, String storage) throws Exception {
    assertIngests(Serve.catalogFile(server, folder, folder), storage);
  }

  @Test
  void ingestsByTrinosFileForRest() throws Exception {
    RestServer server = RestServer.onMinio("s3://lake/warehouse");
    try {
      assertIngestsOnMinio(
          "iceberg.catalog.type=rest",
          "iceberg.rest-catalog.uri=" + server.uri(),
          "iceberg.rest-catalog.warehouse=s3://lake/warehouse");
    } finally {
      server.stop();
    }
  }

  @Test
  void ingestsByTrinosFileForHive() throws Exception {
    assertIngestsOnMinio(
        "iceberg.catalog.type=hive_metastore", "hive.metastore.uri=" + HiveServer.shared().uri());
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "nessie"})
  void publishesMarts(String server) throws Exception {
    Path file = Serve.catalogFile(server, folder, folder);
    Marts.main(new String[] {file.toString()});
    try (MooringCatalog catalog = Mooring.open(file)) {
      assertThat(catalog.loadTables(Marts.NAMES).values())
          .hasSize(15)
          .allSatisfy(mart -> assertThat(Orders.read(mart).rows()).isEqualTo(100));
    }
  }

  private void assertIngestsOnMinio(String... catalogLines) throws Exception {
    String text =
        """
        connector.name=iceberg
        %s
        fs.native-s3.enabled=true
        s3.endpoint=%s
        s3.path-style-access=true
        """
            .formatted(String.join("\n", catalogLines), MinioServer.shared().endpoint());
    assertIngests(Files.writeString(folder.resolve("lake.properties"), text), "s3://lake/");
  }

  private static void assertIngests(Path file, String storage) throws Exception {
    Ingest.main(new String[] {file.toString()});
    try (MooringCatalog catalog = Mooring.open(file)) {
      Table visits = catalog.loadTable(IngestTest.VISITS);
      assertThat(visits.location()).startsWith(storage);
      assertThat(IngestTest.ids(visits)).hasSize(1000).doesNotHaveDuplicates();
    }
  }
}
