package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.io.LocalFileIO;
import dev.mooring.servers.BusyWriters;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.Serve;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gap must also keep out the writers that go to the backend, with either kind of turn. */
@Tag("all")
@Timeout(600)
class BesideDirectWritersTest extends ServerFixture {
  private static final int INSTANCES = 2;
  private static final int THREADS_EACH = 32;

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "s3"})
  void icebergsClientLandsWithinItsDefaultRetries(String backend) throws InterruptedException {
    Map<String, String> settings = new HashMap<>(Serve.start(backend));
    settings.putIfAbsent("warehouse", warehouse.toString());
    settings.putAll(Map.of("server.port", "0", "commit.grouping", "merge"));
    server = closedLater(MooringServer.start("lake", settings));
    Map<String, String> client = new HashMap<>(MinioServer.shared().properties());
    client.put("uri", server.uri().toString());
    client.put("io-impl", (backend.equals("s3") ? S3FileIO.class : LocalFileIO.class).getName());
    RESTCatalog stock = closedLater(new RESTCatalog());
    stock.initialize("stock", client);
    stock.createNamespace(NAME.namespace());
    Table table = stock.createTable(NAME, SchemaParser.fromJson(SCHEMA.replace('\'', '"')));
    List<Runnable> writes = new ArrayList<>();
    for (int i = 0; i < INSTANCES; i++) {
      Table direct = closedLater(Mooring.open("lake", settings)).loadTable(NAME);
      writes.addAll(Collections.nCopies(THREADS_EACH, () -> appendTo(direct)));
    }
    BusyWriters writers = new BusyWriters(writes);

    try (writers) {
      for (int i = 0; i < 10; i++) {
        writers.awaitRound();
        appendTo(table);
      }
    }

    assertThat(stock.loadTable(NAME).currentSnapshot().summary())
        .containsEntry("total-records", String.valueOf(writers.done() + 10));
    assertThat(Http.to(server).get("/metrics").body()).contains("status=\"409\"");
  }

  private static void appendTo(Table table) {
    table.newAppend().appendFile(dataFile("/data/" + UUID.randomUUID())).commit();
  }
}
