package dev.mooring.interop;

import dev.mooring.CatalogMove;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.internal.settings.Backends;
import dev.mooring.io.LocalFileIO;
import dev.mooring.servers.NessieServer;
import dev.mooring.spi.Backend;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.PointerStore;
import dev.mooring.tck.internal.Wrappers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/**
 * One catalog that takes part in moves. Its tables are local files, which every backend can reach.
 */
final class MoveSite implements Closeable {
  static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  final Map<String, String> settings;
  final MooringCatalog mooring;

  /** Iceberg's own catalog or, where it has none, another Mooring. */
  final Catalog other;

  private final String server;
  private final Path folder;

  MoveSite(String server, Path parent, Map<String, String> more) throws IOException {
    this.server = server;
    this.folder = Files.createTempDirectory(parent, server);
    Map<String, String> all = new HashMap<>(more);
    all.put("warehouse", "file://" + folder);
    all.putIfAbsent("io-impl", LocalFileIO.class.getName());
    if (server.equals("nessie")) {
      all.put("ref", NessieServer.shared().newBranch());
    }
    this.settings = CatalogPair.settings(server, folder, all);
    if (server.equals("s3")) {
      settings.put("backend", settings.remove("type"));
    }
    this.mooring = Mooring.open("lake", settings);
    this.other = server.equals("s3") ? Mooring.open("lake", settings) : CatalogPair.stock(settings);
  }

  MoveSite(String server, Path parent) throws IOException {
    this(server, parent, Map.of());
  }

  /** Some servers hold one catalog, which tests share, so each name is new. */
  Namespace newNamespace() {
    Namespace namespace = Namespace.of("moved_" + NAMESPACES.incrementAndGet());
    mooring.createNamespace(
        namespace,
        Map.of("team", "sales", "location", "file://" + folder.resolve(namespace.level(0))));
    return namespace;
  }

  TableIdentifier newTable(Namespace namespace, String name) {
    TableIdentifier identifier = TableIdentifier.of(namespace, name);
    mooring.buildTable(identifier, SCHEMA).withLocation(newLocation()).create();
    return identifier;
  }

  TableIdentifier newView(Namespace namespace, String name) {
    TableIdentifier identifier = TableIdentifier.of(namespace, name);
    mooring
        .buildView(identifier)
        .withSchema(SCHEMA)
        .withDefaultNamespace(namespace)
        .withQuery("spark", "SELECT 42 AS id")
        .withLocation(newLocation())
        .create();
    return identifier;
  }

  boolean hasViews() {
    return !server.equals("glue");
  }

  /** The names of a namespace's tables and views. */
  List<String> namesIn(Namespace namespace) {
    return Stream.concat(
            mooring.listTables(namespace).stream(), mooring.listViews(namespace).stream())
        .map(TableIdentifier::name)
        .toList();
  }

  List<Namespace> marks() {
    return mooring.listNamespaces().stream()
        .filter(namespace -> namespace.level(0).startsWith("mooring_move_"))
        .toList();
  }

  MooringCatalog openWith(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return Mooring.open("lake", all);
  }

  /** Returns whether the move came as far as that write, after which no call reached a store. */
  static boolean moveUntilKilled(
      MoveSite source, MoveSite target, Namespace namespace, int lastWrite) {
    AtomicInteger left = new AtomicInteger(lastWrite);
    try (MooringCatalog from = source.openFor(left);
        MooringCatalog to = target.openFor(left)) {
      MoveTest.assertClean(CatalogMove.of(from, to).only(namespace).run());
    } catch (RuntimeException | Error failure) {
      if (left.get() > 0) {
        throw failure;
      }
    }
    return left.get() == 0;
  }

  private MooringCatalog openFor(AtomicInteger writesLeft) {
    Backend real = Backends.select("lake", settings).backend();
    Wrappers.Interceptor opening =
        (method, arguments) -> {
          Object result = Wrappers.call(real, method, arguments);
          return result instanceof PointerStore store ? mortal(store, writesLeft) : result;
        };
    return Mooring.builder("lake", settings)
        .backend(Wrappers.around(real, Backend.class, opening))
        .open();
  }

  private static PointerStore mortal(PointerStore store, AtomicInteger writesLeft) {
    return Wrappers.around(
        store,
        PointerStore.class,
        (method, arguments) -> {
          if (writesLeft.get() == 0 && !Set.of("traits", "close").contains(method.getName())) {
            // An exception could be taken for an outage, and waited out.
            throw new AssertionError("The mover has been killed");
          }
          Object result = Wrappers.call(store, method, arguments);
          if (result instanceof Outcome) {
            writesLeft.decrementAndGet();
          }
          return result;
        });
  }

  private String newLocation() {
    return "file://" + folder.resolve(UUID.randomUUID().toString());
  }

  @Override
  public void close() throws IOException {
    mooring.close();
    ((Closeable) other).close();
  }

  @Override
  public String toString() {
    return server;
  }
}
