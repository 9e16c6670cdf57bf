package dev.mooring.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.io.LocalFileIO;
import dev.mooring.server.MooringServer;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.Serve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server over the backends on which no kit runs through it. */
@Tag("all")
class ServedBackendsTest {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
  private static final TableIdentifier STAGED = TableIdentifier.of("served", "staged");
  private static final TableIdentifier NAME = TableIdentifier.of("served", "orders");

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "rest", "nessie", "hive", "glue"})
  void bothClientsAndADirectWriterShareATable(String backend, @TempDir Path folder)
      throws IOException {
    Map<String, String> settings = new HashMap<>(Serve.start(backend));
    settings.putIfAbsent("warehouse", "file://" + folder);
    settings.put("server.port", "0");
    // The metastore and the REST server place tables in temporary folders of their own.
    settings.put("server.locations", System.getProperty("java.io.tmpdir"));

    try (MooringServer server = MooringServer.start("lake", settings);
        MooringCatalog direct = Mooring.open("lake", settings);
        MooringCatalog client = Mooring.open("client", clientOf(server, settings));
        RESTCatalog stock = new RESTCatalog()) {
      stock.initialize("stock", clientOf(server, settings));
      stock.createNamespace(NAME.namespace());
      Transaction create = stock.buildTable(STAGED, SCHEMA).createTransaction();
      append(create.table());
      create.commitTransaction();
      stock.renameTable(STAGED, NAME);
      List<Table> handles =
          List.of(stock.loadTable(NAME), client.loadTable(NAME), direct.loadTable(NAME));
      handles.forEach(ServedBackendsTest::append);
      handles.forEach(ServedBackendsTest::append);

      assertThat(List.<Catalog>of(stock, client, direct))
          .map(catalog -> catalog.loadTable(NAME).currentSnapshot().summary().get("total-records"))
          .containsOnly("7");
      assertThat(stock.dropTable(NAME, true)).isTrue();
      assertThat(direct.listTables(NAME.namespace())).isEmpty();
      assertThat(stock.dropNamespace(NAME.namespace())).isTrue();
    }
  }

  /** The server hands out no storage credentials, so each client brings its own. */
  private static Map<String, String> clientOf(MooringServer server, Map<String, String> served) {
    boolean isOnS3 = served.get("warehouse").startsWith("s3:");
    Map<String, String> client =
        new HashMap<>(isOnS3 ? MinioServer.shared().properties() : Map.of());
    client.put("backend", "rest");
    client.put("uri", server.uri().toString());
    client.put(
        "io-impl", isOnS3 ? "org.apache.iceberg.aws.s3.S3FileIO" : LocalFileIO.class.getName());
    return client;
  }

  private static void append(Table table) {
    DataFile file =
        DataFiles.builder(table.spec())
            .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
            .withFileSizeInBytes(1)
            .withRecordCount(1)
            .build();
    table.newAppend().appendFile(file).commit();
  }
}
