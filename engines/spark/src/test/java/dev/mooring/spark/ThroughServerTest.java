package dev.mooring.spark;

import org.junit.jupiter.api.AfterAll;
import java.util.ArrayList;
import org.junit.jupiter.api.BeforeAll;
import dev.mooring.servers.BusyWriters;
import org.apache.iceberg.DataFiles;
import java.io.File;
import java.nio.file.Files;
import java.util.concurrent.FutureTask;
import java.util.HashMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import dev.mooring.servers.MinioServer;
import dev.mooring.Mooring;
import org.junit.jupiter.params.ParameterizedTest;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import java.util.UUID;
import org.junit.jupiter.params.provider.ValueSource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.servers.MooringProcess;
import dev.mooring.servers.TestProxy;

/** Spark with Iceberg's own REST client on the S3 backend, through the server and with a token. */
@Tag("all")
@Timeout(900)
class ThroughServerTest extends InSpark {
  private static final String TOKEN = "spark-0123456789";
  private static final int BUSY_WRITERS = 64;

  private static final List<AutoCloseable> OPENED = new ArrayList<>();
  private static MooringProcess server;
  private static TestProxy proxy;

  @BeforeAll
  static void startServer() throws IOException {
    Map<String, String> settings = MinioServer.shared().catalogProperties();
    Path tokens = Files.writeString(folder.resolve("tokens"), "read-write.spark=" + TOKEN);
    settings.put("server.token-file", tokens.toString());
    Path built = Path.of(System.getProperty("mooring.root"), "catalog-server/target");
    String classPath =
        built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("test-jars"));
    server = closedLater(MooringProcess.start("lake", settings, classPath));
    proxy = closedLater(new TestProxy(server.uri(), null, "Authorization", "Content-Type"));
    addIcebergCatalog("lake", client(proxy.uri()));
  }

  @AfterAll
  static void stopServer() throws Exception {
    for (AutoCloseable each : OPENED) {
      each.close();
    }
  }

  @Test
  void createsWritesAndReads() {
    sql("CREATE TABLE t (id INT, note STRING) PARTITIONED BY (note)");
    sql("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    sql("ALTER TABLE t ADD COLUMN more INT");
    sql("UPDATE t SET more = 9 WHERE id = 2");
    sql("CREATE TABLE copy AS SELECT id FROM t");
    sql("REPLACE TABLE copy AS SELECT id * 10 AS id FROM t");
    sql("CREATE VIEW total AS SELECT sum(id) AS total FROM copy");

    assertThat(sql("SELECT * FROM t")).containsExactlyInAnyOrder("1,a,null", "2,b,9");
    assertThat(sql("SELECT * FROM total")).containsExactly("30");
  }

  @Test
  void twoRacingMergesOfOneNewKeyLeaveOneRow() throws Exception {
    sql("CREATE TABLE keys (id INT, who STRING) TBLPROPERTIES ('write.merge.mode'='merge-on-read')");
    sql("INSERT INTO keys VALUES (1, 'old')");
    // Spark turns a MERGE with no WHEN MATCHED into a plain append, which nothing validates.
    String merge =
        """
        MERGE INTO lake.db.keys AS t USING (SELECT 7 AS id, '%s' AS who) AS s ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""";
    FutureTask<List<String>> winner = new FutureTask<>(() -> sql(merge.formatted("winner")));

    // The second runs from start to end while the first one's commit is on its way.
    proxy.before(request -> request.is("POST", "/tables/keys"), winner);
    assertThatThrownBy(() -> sql(merge.formatted("held")))
        .hasStackTraceContaining("conflicting files");

    winner.get();
    assertThat(sql("SELECT who FROM keys WHERE id = 7")).containsExactly("winner");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge"})
  void itsInsertsLandBesideBusyWriters(String grouping) throws InterruptedException {
    String name = "busy_" + grouping;
    sql("CREATE TABLE " + name + " (id BIGINT, busy BOOLEAN) PARTITIONED BY (busy)");
    BusyWriters writers =
        new BusyWriters(Stream.generate(() -> appender(name, grouping)).limit(BUSY_WRITERS).toList());

    try (writers) {
      for (int id = 1; id <= 3; id++) {
        writers.awaitRound();
        sql("INSERT INTO %s VALUES (%d, false)".formatted(name, id));
      }
      writers.awaitRound();
    }

    assertThat(sql("SELECT id FROM " + name + " WHERE NOT busy"))
        .containsExactlyInAnyOrder("1", "2", "3");
    assertThat(sql("SELECT count(*) FROM " + name))
        .containsExactly(String.valueOf(writers.done() + 3));
    assertThat(proxy.seen(request -> request.is("POST", "/tables/" + name)))
        .as("commits, with those that lost")
        .hasSizeGreaterThan(3);
  }

  /** With a catalog instance of its own. Its files do not exist, and no query here reads them. */
  private static Runnable appender(String name, String grouping) {
    Map<String, String> settings = client(server.uri());
    settings.put("commit.grouping", grouping);
    Table table =
        closedLater(Mooring.open("busy", settings)).loadTable(TableIdentifier.of("db", name));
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

  private static Map<String, String> client(String uri) {
    Map<String, String> settings = new HashMap<>(MinioServer.shared().properties());
    settings.putAll(Map.of("type", "rest", "uri", uri, "token", TOKEN, "cache-enabled", "false"));
    return settings;
  }

  private static <T extends AutoCloseable> T closedLater(T resource) {
    OPENED.add(0, resource);
    return resource;
  }
}
