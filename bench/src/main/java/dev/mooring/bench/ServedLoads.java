package dev.mooring.bench;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.io.LocalFileIO;
import dev.mooring.servers.MooringProcess;
import dev.mooring.servers.RestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/**
 * Times loads from Mooring's server and from Iceberg's reference server. Each has a JVM of its own
 * with the same options, and both serve one SQLite file. The client is Iceberg's, with no cache.
 */
final class ServedLoads {
  private static final int SNAPSHOTS = 20;
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

  private final MooringCatalog direct;
  private final List<Catalog> clients;
  private final Table original;
  private int copies;

  private ServedLoads(MooringCatalog direct, List<Catalog> clients) {
    this.direct = direct;
    this.clients = clients;
    direct.createNamespace(Site.NAMESPACE);
    this.original = direct.createTable(TableIdentifier.of(Site.NAMESPACE, "original"), SCHEMA);
    Ledger ledger = new Ledger();
    IntStream.range(0, SNAPSHOTS).forEach(i -> ledger.mustAppend(original.newAppend()));
  }

  static String measure(Path storage, int tablesInRound, int warmUps, int rounds)
      throws IOException {
    Path folder = Files.createTempDirectory(storage, "mooring-bench-").toAbsolutePath();
    Map<String, String> shared =
        Map.of("uri", Site.sqlite(folder), "warehouse", "file://" + folder);
    Map<String, String> settings = new HashMap<>(shared);
    settings.put("backend", "jdbc");
    RestServer reference = RestServer.start(shared);
    try (MooringCatalog direct = Mooring.open(RestServer.CATALOG, settings);
        MooringProcess mooring = MooringProcess.start(RestServer.CATALOG, settings);
        RESTCatalog ours = client(mooring.uri());
        RESTCatalog theirs = client(reference.uri())) {
      return new ServedLoads(direct, List.of(ours, theirs)).rows(tablesInRound, warmUps, rounds);
    } finally {
      reference.stop();
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private static RESTCatalog client(String uri) {
    RESTCatalog client = new RESTCatalog();
    client.initialize(
        Site.CATALOG,
        Map.of(
            "uri",
            uri,
            "io-impl",
            LocalFileIO.class.getName(),
            "rest-table-cache.max-entries",
            "0"));
    return client;
  }

  private String rows(int tablesInRound, int warmUps, int rounds) {
    List<double[]> first = new ArrayList<>();
    List<double[]> again = new ArrayList<>();
    List<TableIdentifier> inUse = Stream.generate(this::copy).limit(tablesInRound).toList();
    time(inUse);
    for (int round = -warmUps; round < rounds; round++) {
      System.err.println("Loads, " + (round < 0 ? "warm-up" : "round " + (round + 1)));
      List<TableIdentifier> names = Stream.generate(this::copy).limit(tablesInRound).toList();
      List<double[]> unseen = time(names);
      List<double[]> seen = time(inUse);
      if (round >= 0) {
        first.addAll(unseen);
        again.addAll(seen);
      }
    }
    return String.join(
        "\n",
        "| Load of a table | p50 ms | p99 ms |",
        "| --- | --- | --- |",
        row("that the server has never read", first),
        row("that it serves again and again", again));
  }

  /** A table with a metadata file of its own, so that no cache of a server knows it. */
  private TableIdentifier copy() {
    TableIdentifier name = TableIdentifier.of(Site.NAMESPACE, "copy" + ++copies);
    String file =
        "%s/%s/00000-%s.metadata.json"
            .formatted(original.location(), name.name(), UUID.randomUUID());
    TableMetadata metadata = ((HasTableOperations) original).operations().current();
    TableMetadataParser.write(metadata, original.io().newOutputFile(file));
    direct.registerTable(name, file);
    return name;
  }

  /** Each table's milliseconds on each server. They take turns at going first. */
  private List<double[]> time(List<TableIdentifier> names) {
    List<double[]> all = new ArrayList<>();
    for (TableIdentifier name : names) {
      double[] millis = new double[clients.size()];
      for (int turn = 0; turn < millis.length; turn++) {
        int server = (turn + all.size()) % millis.length;
        long start = System.nanoTime();
        Table table = clients.get(server).loadTable(name);
        millis[server] = (System.nanoTime() - start) / 1e6;
        if (!original.currentSnapshot().equals(table.currentSnapshot())) {
          throw new IllegalStateException("A server has loaded another version of " + name);
        }
      }
      all.add(millis);
    }
    return all;
  }

  private static String row(String title, List<double[]> millis) {
    double[] ours = millis.stream().mapToDouble(both -> both[0]).sorted().toArray();
    double[] theirs = millis.stream().mapToDouble(both -> both[1]).sorted().toArray();
    return String.format(
        Locale.ROOT,
        "| %s | %.2f (%.2f) | %.2f (%.2f) |",
        title,
        Sample.percentile(ours, 50),
        Sample.percentile(theirs, 50),
        Sample.percentile(ours, 99),
        Sample.percentile(theirs, 99));
  }
}
