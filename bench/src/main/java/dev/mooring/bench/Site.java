package dev.mooring.bench;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.server.MooringServer;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.Serve;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A throwaway server and storage, which Mooring and the stock catalog both use. */
final class Site implements AutoCloseable {
  static final Namespace NAMESPACE = Namespace.of("bench");
  static final String CATALOG = "bench";
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
  private static final Map<String, String> STOCK =
      Map.of(
          "jdbc", "org.apache.iceberg.jdbc.JdbcCatalog",
          "rest", "org.apache.iceberg.rest.RESTCatalog",
          "nessie", "org.apache.iceberg.nessie.NessieCatalog",
          "hms", "org.apache.iceberg.hive.HiveCatalog",
          "glue", "org.apache.iceberg.aws.glue.GlueCatalog");

  private final Path folder;
  private final Path warehouse;
  private final Map<String, String> properties = new HashMap<>();
  private final MooringCatalog admin;
  private final int formatVersion;
  private int tables;
  private @Nullable MooringServer front;

  Site(String server, Path storage, boolean onMinio, int formatVersion) throws IOException {
    this.folder = Files.createTempDirectory("mooring-bench-");
    this.warehouse = Files.createTempDirectory(storage, "mooring-bench-").toAbsolutePath();
    this.formatVersion = formatVersion;
    properties.putAll(
        server.equals("sqlite")
            ? Map.of("backend", "jdbc", "uri", sqlite(folder))
            : Serve.start(server));
    properties.put("warehouse", "file://" + warehouse);
    if (onMinio) {
      properties.putAll(MinioServer.shared().properties());
      properties.put("warehouse", MinioServer.shared().newLocation());
      properties.put(DelayedFileIO.STORAGE, "org.apache.iceberg.aws.s3.S3FileIO");
    }
    properties.put("io-impl", DelayedFileIO.class.getName());
    admin = mooring(Map.of());
    admin.createNamespace(NAMESPACE);
  }

  static String sqlite(Path folder) {
    return "jdbc:sqlite:" + folder.resolve("catalog.db") + "?journal_mode=WAL&busy_timeout=30000";
  }

  MooringCatalog mooring(Map<String, String> more) {
    return Mooring.open(CATALOG, propertiesWith(more));
  }

  /**
   * A client of a Mooring server on the backend. That runs in this JVM, whose storage is slowed.
   */
  MooringCatalog served(Map<String, String> more) {
    return Mooring.open(CATALOG, clientProperties(more));
  }

  /** Iceberg's own client of that server. */
  Catalog servedStock() {
    return CatalogUtil.loadCatalog(STOCK.get("rest"), CATALOG, clientProperties(Map.of()), null);
  }

  private Map<String, String> clientProperties(Map<String, String> more) {
    if (front == null) {
      front = MooringServer.start(CATALOG, propertiesWith(Map.of("server.port", "0")));
    }
    Map<String, String> client = new HashMap<>(properties);
    client.keySet().removeIf(key -> !key.matches("io-impl|(s3|client|bench)\\..*"));
    client.putAll(Map.of("backend", "rest", "uri", front.uri().toString()));
    client.putAll(more);
    return client;
  }

  Map<String, String> propertiesWith(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(properties);
    all.putAll(more);
    return all;
  }

  /** The catalog's settings, with no delay on storage. */
  Map<String, String> plainProperties() {
    Map<String, String> plain = new HashMap<>(properties);
    plain.remove("io-impl");
    return plain;
  }

  /** Whether Iceberg has a catalog of its own for this backend. */
  boolean hasStock() {
    return stockClass().isPresent();
  }

  Catalog stock() {
    return CatalogUtil.loadCatalog(
        stockClass().orElseThrow(), CATALOG, properties, new Configuration());
  }

  /** For setting up and for checking, not for measuring. */
  MooringCatalog admin() {
    return admin;
  }

  TableIdentifier newTable() {
    TableIdentifier name = TableIdentifier.of(NAMESPACE, "t" + ++tables);
    admin
        .buildTable(name, SCHEMA)
        .withLocation(properties.get("warehouse") + "/" + name.name())
        .withProperty("format-version", Integer.toString(formatVersion))
        .withProperty("gc.enabled", "true")
        .create();
    return name;
  }

  /** Frees the storage of a table that has been checked. */
  void discard(TableIdentifier name) {
    Table table = admin.loadTable(name);
    admin.dropTable(name, false);
    ((SupportsPrefixOperations) table.io()).deletePrefix(table.location() + "/");
  }

  static void close(Catalog catalog) {
    try {
      if (catalog instanceof Closeable closeable) {
        closeable.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Optional<String> stockClass() {
    return Optional.ofNullable(STOCK.get(properties.getOrDefault("backend", "")));
  }

  @Override
  public void close() {
    if (front != null) {
      front.close();
    }
    admin.close();
    FileUtils.deleteQuietly(folder.toFile());
    FileUtils.deleteQuietly(warehouse.toFile());
  }
}
