package dev.mooring.server;

import org.junit.jupiter.api.AfterEach;
import java.util.ArrayDeque;
import org.junit.jupiter.api.BeforeEach;
import java.util.function.BooleanSupplier;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import java.util.Deque;
import org.apache.iceberg.FileFormat;
import java.nio.file.Files;
import java.util.HashMap;
import java.io.IOException;
import java.util.List;
import dev.mooring.io.LocalFileIO;
import java.util.Map;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import org.jspecify.annotations.Nullable;
import org.apache.iceberg.PartitionSpec;
import java.nio.file.Path;
import java.io.PrintStream;
import java.util.stream.Stream;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Timeout;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.iceberg.rest.RESTCatalog;

/** A server over SQLite and local files, with the ways to reach it. */
@Timeout(120)
abstract class ServerFixture {
  static final String NAMESPACES = "/v1/namespaces";
  static final String TABLES = NAMESPACES + "/sales/tables";
  static final String ORDERS = TABLES + "/orders";
  static final String VIEWS = NAMESPACES + "/sales/views";
  static final String TRANSACTIONS = "/v1/transactions/commit";
  static final TableIdentifier NAME = TableIdentifier.of("sales", "orders");
  static final String SCHEMA =
      "{'type':'struct','schema-id':0,'fields':[{'id':1,'name':'id','required':true,'type':'long'}]}";
  static final String VIEW_VERSION =
      "{'version-id':1,'timestamp-ms':1,'schema-id':0,'summary':{},'default-namespace':['sales'],"
          + "'representations':[{'type':'sql','sql':'SELECT 1 AS id','dialect':'spark'}]}";

  @TempDir Path folder;
  Path warehouse;
  MooringServer server;
  Http http;
  private final long began = System.currentTimeMillis();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @BeforeEach
  void makeWarehouse() throws IOException {
    warehouse = Files.createDirectory(folder.toRealPath().resolve("lake"));
  }

  @AfterEach
  void closeAll() throws Exception {
    HookedBackend.reset();
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  <T extends AutoCloseable> T closedLater(T resource) {
    opened.push(resource);
    return resource;
  }

  /** The catalog's settings, with further keys and their values. */
  Map<String, String> settings(String... more) {
    Map<String, String> settings = new HashMap<>();
    settings.put("backend", "hooked");
    settings.put("uri", "jdbc:sqlite:" + folder.resolve("catalog.db"));
    settings.put("warehouse", warehouse.toString());
    settings.put("server.port", "0");
    for (int i = 0; i < more.length; i += 2) {
      settings.put(more[i], more[i + 1]);
    }
    return settings;
  }

  void start(String... more) {
    server = closedLater(MooringServer.start("lake", settings(more)));
    http = Http.to(server);
  }

  void startWithOrders(String... more) {
    start(more);
    http.post(NAMESPACES, "{'namespace':['sales']}").is(200);
    http.post(TABLES, newTable("orders", "")).is(200);
  }

  /** A writer that goes to the backend, past the server and the hooks. */
  MooringCatalog direct(String... more) {
    Map<String, String> settings = settings(more);
    settings.put("backend", "jdbc");
    return closedLater(Mooring.open("lake", settings));
  }

  MooringCatalog client() {
    return closedLater(
        Mooring.open("client", Map.of("backend", "rest", "uri", server.uri().toString())));
  }

  RESTCatalog stockClient() {
    RESTCatalog stock = closedLater(new RESTCatalog());
    stock.initialize(
        "stock", Map.of("uri", server.uri().toString(), "io-impl", LocalFileIO.class.getName()));
    return stock;
  }

  /** Further fields start with a comma. */
  static String newTable(String name, String more) {
    return "{'name':'%s','schema':%s%s}".formatted(name, SCHEMA, more);
  }

  static String newView(String name, String more) {
    return "{'name':'%s','schema':%s,'view-version':%s%s}"
        .formatted(name, SCHEMA, VIEW_VERSION, more);
  }

  static String commit(String requirements, String updates) {
    return "{'requirements':[%s],'updates':[%s]}".formatted(requirements, updates);
  }

  static String setProperty(String key, String value) {
    return "{'action':'set-properties','updates':{'%s':'%s'}}".formatted(key, value);
  }

  static String mainIsAt(@Nullable Long snapshotId) {
    return "{'type':'assert-ref-snapshot-id','ref':'main','snapshot-id':" + snapshotId + "}";
  }

  /** The updates that add a snapshot to main. Its id is its sequence number too. */
  String addSnapshot(long id, @Nullable Long parent) {
    return ("{'action':'add-snapshot','snapshot':{'snapshot-id':%d,'parent-snapshot-id':%s,"
            + "'sequence-number':%1$d,'timestamp-ms':%3$d,'summary':{'operation':'append'},"
            + "'manifest-list':'%4$s/snap-%1$d.avro'}},"
            + "{'action':'set-snapshot-ref','ref-name':'main','type':'branch','snapshot-id':%1$d}")
        .formatted(id, parent, began, warehouse)
        .replace("'parent-snapshot-id':null,", "");
  }

  String append(long id, @Nullable Long parent) {
    return commit(mainIsAt(parent), addSnapshot(id, parent));
  }

  /** One table's part of a transaction. */
  static String changeOf(String table, String commit) {
    return "{'identifier':{'namespace':['sales'],'name':'%s'},%s"
        .formatted(table, commit.substring(1));
  }

  static String transaction(String... changes) {
    return "{'table-changes':[" + String.join(",", changes) + "]}";
  }

  List<Long> snapshotIds(String table) {
    JsonNode snapshots = http.get(table).is(200).json().at("/metadata/snapshots");
    return snapshots.findValues("snapshot-id").stream().map(JsonNode::asLong).toList();
  }

  static DataFile dataFile(Object location) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(location.toString())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(1)
        .withRecordCount(1)
        .build();
  }

  static List<Path> filesBelow(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  /** For what no latch can show. The test's timeout ends it. */
  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }

  /** What is logged meanwhile, at the level of a warning or above. */
  static String logDuring(Runnable work) {
    PrintStream before = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      work.run();
    } finally {
      System.setErr(before);
    }
    return log.toString(UTF_8);
  }
}
