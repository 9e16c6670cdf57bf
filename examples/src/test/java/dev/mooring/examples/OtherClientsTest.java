package dev.mooring.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.AuditBranch;
import dev.mooring.CatalogMove;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.TrinoServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino and PyIceberg beside Mooring, on PostgreSQL, a Hive Metastore and a REST server. */
@Tag("all")
@Timeout(600)
class OtherClientsTest {
  private static final int WRITERS = 8;
  private static final ExecutorService THREADS = Executors.newCachedThreadPool();
  private static final String SCHEMA = "shop";

  @TempDir static Path folder;
  private static SharedCatalog postgres;
  private static SharedCatalog hive;
  private static SharedCatalog rest;
  private static TrinoServer trino;

  /** Mooring's rows count up from 1, and the others' down from -1. */
  private final AtomicLong lastId = new AtomicLong();

  @BeforeAll
  static void start() throws Exception {
    postgres = SharedCatalog.onPostgres(folder);
    hive = SharedCatalog.onHive(folder);
    rest = SharedCatalog.onRest(folder);
    for (SharedCatalog shared : catalogs()) {
      try (MooringCatalog mooring = Mooring.open(shared.file())) {
        String location = "file://" + folder.resolve(shared.name());
        mooring.createNamespace(Namespace.of(SCHEMA), Map.of("location", location));
      }
    }
    trino = TrinoServer.start(postgres.file());
    trino.addCatalog(hive.name(), hive.file());
    trino.addCatalog(rest.name(), rest.file());
  }

  static List<SharedCatalog> catalogs() {
    return List.of(postgres, hive, rest);
  }

  @AfterAll
  static void stop() {
    THREADS.shutdownNow();
    if (trino != null) {
      trino.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge"})
  void theyReadGroupedCommitsAndPublishedBranches(String grouping) throws Exception {
    try (MooringCatalog catalog = unhurried(postgres, grouping)) {
      Table table = catalog.createTable(name(grouping), Orders.SCHEMA);
      appendWhile(table, () -> lastId.get() < 24);
      assertThat(((HasTableOperations) table).operations().refresh().previousFiles().size())
          .as("swaps")
          .isLessThan(lastId.intValue());

      AuditBranch audit = AuditBranch.of(table, "audit");
      for (boolean mainMoves : List.of(false, true)) {
        audit.start();
        nextAppend(table).toBranch("audit").commit();
        if (mainMoves) {
          nextAppend(table).commit();
        }
        audit.publish(audit.head());
      }
    }
    assertAllThreeRead(postgres, grouping, 0);
  }

  @ParameterizedTest
  @MethodSource("catalogs")
  void theyWriteWhileMooringWrites(SharedCatalog shared) throws Exception {
    try (MooringCatalog catalog = unhurried(shared, "chain")) {
      Table table = catalog.createTable(name("shared"), Orders.SCHEMA);
      Future<?> others =
          THREADS.submit(
              () -> {
                for (int id = -1; id >= -5; id--) {
                  trino.run(
                      "INSERT INTO %s (order_id) VALUES %d"
                          .formatted(inTrino(shared, "shared"), id));
                }
                return shared.python().run(pythonAppends("shared", -10, -5));
              });
      appendWhile(table, () -> !others.isDone());
      others.get();
    }
    assertThat(lastId).hasValueGreaterThan(WRITERS);
    assertAllThreeRead(shared, "shared", 10);
  }

  @ParameterizedTest
  @MethodSource("catalogs")
  void mooringWritesToTablesThatTheyCreated(SharedCatalog shared) throws Exception {
    String byTrino = inTrino(shared, "by_trino");
    trino.run(
        "CREATE TABLE " + byTrino + " (order_id BIGINT, order_date DATE, amount DECIMAL(12, 2))");
    trino.run("INSERT INTO " + byTrino + " (order_id) VALUES -1");
    String create =
        "catalog.create_table('%s', catalog.load_table('%s').schema())\n"
            .formatted(name("by_python"), name("by_trino"));
    shared.python().run(create + pythonAppends("by_python", -1, 0));

    try (MooringCatalog mooring = Mooring.open(shared.file())) {
      for (String table : List.of("by_trino", "by_python")) {
        lastId.set(0);
        nextAppend(mooring.loadTable(name(table))).commit();
        assertAllThreeRead(shared, table, 1);
      }
    }
  }

  @Test
  void theyReadWhatWasMovedToPostgres() throws Exception {
    try (MooringCatalog source = Mooring.open(rest.file());
        MooringCatalog target = Mooring.open(postgres.file())) {
      nextAppend(source.createTable(name("moved"), Orders.SCHEMA)).commit();
      String insert = "INSERT INTO " + inTrino(rest, "moved") + " (order_id) VALUES ";
      trino.run(insert + "-1");

      assertThat(CatalogMove.of(source, target).only(name("moved")).run().isClean()).isTrue();

      assertThatThrownBy(() -> trino.run(insert + "-2")).hasMessageContaining("does not exist");
      nextAppend(target.loadTable(name("moved"))).commit();
    }
    assertAllThreeRead(postgres, "moved", 1);
  }

  /** In a Hive Metastore, Trino stores views in a form of its own. */
  @Test
  void mooringLoadsTrinosViews() throws Exception {
    for (SharedCatalog shared : List.of(postgres, rest)) {
      trino.run("CREATE VIEW " + inTrino(shared, "answer") + " AS SELECT 42 AS id");
      try (MooringCatalog mooring = Mooring.open(shared.file())) {
        assertThat(mooring.loadView(name("answer")).sqlFor("trino").sql()).contains("42");
      }
    }
  }

  /** The pause makes groups form, and leaves the others a gap. */
  private static MooringCatalog unhurried(SharedCatalog shared, String grouping) {
    return Mooring.open(
        "lake",
        Map.of(
            "catalog-file",
            shared.file().toString(),
            "commit.grouping",
            grouping,
            "commit.min-interval-ms",
            "1000"));
  }

  /** PyIceberg does not retry a lost race by itself. */
  private static String pythonAppends(String table, int first, int end) {
    return """
        from pyiceberg.exceptions import CommitFailedException
        for id in range(%d, %d):
            while True:
                table = catalog.load_table("%s")
                try:
                    table.append(pyarrow.Table.from_pylist([{"order_id": id}], table.schema().as_arrow()))
                    break
                except CommitFailedException:
                    pass
        """
        .formatted(first, end, name(table));
  }

  private void appendWhile(Table table, BooleanSupplier more) throws Exception {
    Callable<Table> writer =
        () -> {
          while (more.getAsBoolean()) {
            nextAppend(table).commit();
          }
          return table;
        };
    for (Future<Table> done : THREADS.invokeAll(Collections.nCopies(WRITERS, writer))) {
      done.get();
    }
  }

  private AppendFiles nextAppend(Table table) throws IOException {
    List<Record> row = Orders.sample(lastId.incrementAndGet(), 1);
    return table.newAppend().appendFile(Orders.writeParquet(table, row));
  }

  private void assertAllThreeRead(SharedCatalog shared, String table, int othersRows)
      throws Exception {
    List<String> expected =
        LongStream.rangeClosed(-othersRows, lastId.get())
            .filter(id -> id != 0)
            .mapToObj(Long::toString)
            .toList();
    List<String> ours = new ArrayList<>();
    try (MooringCatalog mooring = Mooring.open(shared.file());
        CloseableIterable<Record> rows =
            IcebergGenerics.read(mooring.loadTable(name(table))).build()) {
      rows.forEach(row -> ours.add(row.getField("order_id").toString()));
    }
    String scan = "catalog.load_table('%s').scan().to_arrow()['order_id']".formatted(name(table));

    assertThat(ours).as("Mooring").containsExactlyInAnyOrderElementsOf(expected);
    assertThat(trino.run("SELECT order_id FROM " + inTrino(shared, table)))
        .as("Trino")
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(shared.python().run("for id in " + scan + ": print(id)"))
        .as("PyIceberg")
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static TableIdentifier name(String table) {
    return TableIdentifier.of(SCHEMA, table);
  }

  private static String inTrino(SharedCatalog shared, String table) {
    return shared.name() + "." + name(table);
  }
}
