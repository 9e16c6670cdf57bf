package dev.mooring.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.server.MooringServer;
import dev.mooring.servers.BusyWriters;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.PyIceberg;
import dev.mooring.servers.TestProxy;
import dev.mooring.servers.TrinoServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino and PyIceberg on the S3 backend, through the server and with a token. */
@Tag("all")
@Timeout(900)
class ThroughServerTest {
  private static final String WRITER = "writer-0123456789";
  private static final String READER = "reader-0123456789";
  private static final int BUSY_WRITERS = 64;

  @TempDir static Path folder;
  private static final List<AutoCloseable> OPENED = new ArrayList<>();
  private static MooringServer server;
  private static MooringCatalog direct;
  private static TrinoServer trino;

  @BeforeAll
  static void start() throws IOException {
    Map<String, String> settings = MinioServer.shared().catalogProperties();
    direct = closedLater(Mooring.open("lake", settings));
    String tokens = "read-write.engines=%s\nread-only.reports=%s".formatted(WRITER, READER);
    settings.put(
        "server.token-file", Files.writeString(folder.resolve("tokens"), tokens).toString());
    settings.put("server.port", "0");
    server = closedLater(MooringServer.start("lake", settings));
    direct.createNamespace(Namespace.of("shop"));
    trino = closedLater(TrinoServer.start(trinoFile(server.uri().toString(), WRITER)));
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable each : OPENED) {
      each.close();
    }
  }

  @Test
  void eachWritesToAndReadsWhatTheOtherCreated() throws Exception {
    trino.run("CREATE SCHEMA mixed");
    trino.run("CREATE TABLE mixed.by_trino AS SELECT BIGINT '1' AS id");
    python(WRITER)
        .run(
            """
            rows = lambda id: pyarrow.table({"id": [id]})
            catalog.create_table("mixed.by_python", rows(1).schema).append(rows(1))
            with catalog.create_table_transaction("mixed.staged", rows(1).schema) as staged:
                staged.append(rows(1))
            for name in catalog.list_tables("mixed"):
                catalog.load_table(name).append(rows(2))
            """);

    for (String name : List.of("mixed.by_trino", "mixed.by_python", "mixed.staged")) {
      trino.run("INSERT INTO " + name + " VALUES 3");
      String scan = "for id in catalog.load_table('%s').scan().to_arrow()['id']: print(id)";
      assertThat(trino.run("SELECT id FROM " + name)).containsExactlyInAnyOrder("1", "2", "3");
      assertThat(python(READER).run(scan.formatted(name))).containsExactlyInAnyOrder("1", "2", "3");
    }

    trino.run("DELETE FROM mixed.by_python WHERE id = 1");
    trino.run("CREATE VIEW mixed.total AS SELECT sum(id) AS total FROM mixed.by_python");
    assertThat(trino.run("SELECT total FROM mixed.total")).containsExactly("5");
    trino.run("ALTER TABLE mixed.by_trino RENAME TO mixed.renamed");
    trino.run("DROP TABLE mixed.staged");
    assertThat(direct.listTables(Namespace.of("mixed")))
        .extracting(TableIdentifier::name)
        .containsExactlyInAnyOrder("renamed", "by_python");
  }

  @Test
  void neitherWritesWithoutTheRightToken() throws Exception {
    trino.addCatalog("reports", trinoFile(server.uri().toString(), READER));

    assertThat(trino.run("SHOW SCHEMAS FROM reports")).contains("shop");
    assertThatThrownBy(() -> trino.run("CREATE SCHEMA reports.denied"))
        .hasStackTraceContaining("read-only");
    assertThatThrownBy(() -> python(READER).run("catalog.create_namespace('denied')"))
        .hasMessageContaining("read-only");
    assertThatThrownBy(() -> python("guessed").run("")).hasMessageContaining("token is unknown");
    assertThat(direct.namespaceExists(Namespace.of("denied"))).isFalse();
  }

  @Test
  void twoRacingMergesOfOneNewKeyLeaveOneRow() throws Exception {
    TestProxy proxy =
        closedLater(new TestProxy(server.uri().toString(), null, "Authorization", "Content-Type"));
    trino.addCatalog("held", trinoFile(proxy.uri(), WRITER));
    trino.run("CREATE TABLE shop.keys AS SELECT 1 AS id, 'old' AS who");
    String merge =
        """
        MERGE INTO %s.shop.keys AS t USING (VALUES 7) AS s (id) ON t.id = s.id
        WHEN NOT MATCHED THEN INSERT VALUES (s.id, '%1$s')""";
    FutureTask<List<String>> winner = new FutureTask<>(() -> trino.run(merge.formatted("lake")));

    // The second runs from start to end while the first one's commit is on its way.
    proxy.before(request -> request.is("POST", "/tables/keys"), winner);
    assertThatThrownBy(() -> trino.run(merge.formatted("held")))
        .hasMessageContaining("conflicting files");

    winner.get();
    assertThat(trino.run("SELECT who FROM shop.keys WHERE id = 7")).containsExactly("lake");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge"})
  void theirInsertsLandBesideBusyWriters(String grouping) throws Exception {
    String name = "shop.busy_" + grouping;
    trino.run(
        "CREATE TABLE " + name + " (id BIGINT, busy BOOLEAN) WITH (partitioning = ARRAY['busy'])");
    BusyWriters writers =
        new BusyWriters(
            Stream.generate(() -> appender(name, grouping)).limit(BUSY_WRITERS).toList());

    try (writers) {
      for (int id = 1; id <= 3; id++) {
        writers.awaitRound();
        trino.run("INSERT INTO %s VALUES (%d, false)".formatted(name, id));
      }
      writers.awaitRound();
    }

    assertThat(trino.run("SELECT id FROM " + name + " WHERE NOT busy"))
        .containsExactlyInAnyOrder("1", "2", "3");
    assertThat(direct.loadTable(TableIdentifier.parse(name)).currentSnapshot().summary())
        .containsEntry("total-records", String.valueOf(writers.done() + 3));
  }

  /** With a catalog instance of its own. Its files do not exist, and no query here reads them. */
  private static Runnable appender(String name, String grouping) {
    Map<String, String> settings = new HashMap<>(MinioServer.shared().properties());
    settings.putAll(Map.of("backend", "rest", "uri", server.uri().toString(), "token", WRITER));
    settings.put("commit.grouping", grouping);
    Table table =
        closedLater(Mooring.open("busy", settings)).loadTable(TableIdentifier.parse(name));
    DataFiles.Builder file =
        DataFiles.builder(table.spec())
            .withPartitionPath("busy=true")
            .withFileSizeInBytes(1)
            .withRecordCount(1);
    String data = table.location() + "/data/";
    return () ->
        table
            .newAppend()
            .appendFile(file.withPath(data + UUID.randomUUID() + ".parquet").build())
            .commit();
  }

  private static Path trinoFile(String uri, String token) throws IOException {
    String keys =
        """
        connector.name=iceberg
        iceberg.catalog.type=rest
        iceberg.rest-catalog.uri=%s
        iceberg.rest-catalog.security=OAUTH2
        iceberg.rest-catalog.oauth2.token=%s
        fs.s3.enabled=true
        s3.endpoint=%s
        s3.path-style-access=true
        s3.region=%s
        s3.aws-access-key=%s
        s3.aws-secret-key=%s
        """
            .formatted(
                uri,
                token,
                MinioServer.shared().endpoint(),
                MinioServer.REGION,
                MinioServer.ACCESS_KEY,
                MinioServer.SECRET_KEY);
    return Files.writeString(Files.createTempFile(folder, "trino", ".properties"), keys);
  }

  private static PyIceberg python(String token) {
    return new PyIceberg(
        Map.of(
            "type",
            "rest",
            "uri",
            server.uri().toString(),
            "token",
            token,
            "s3.endpoint",
            MinioServer.shared().endpoint(),
            "s3.region",
            MinioServer.REGION,
            "s3.access-key-id",
            MinioServer.ACCESS_KEY,
            "s3.secret-access-key",
            MinioServer.SECRET_KEY));
  }

  private static <T extends AutoCloseable> T closedLater(T resource) {
    OPENED.add(0, resource);
    return resource;
  }
}
