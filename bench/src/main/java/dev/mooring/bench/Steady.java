package dev.mooring.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mooring.MooringCatalog;
import dev.mooring.internal.retention.MaintenanceSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;

/**
 * The rate that a table settles at under maintenance's defaults. Getting there takes twenty minutes
 * of writing, so the table is given the history that it would then have.
 */
record Steady(Site site, Duration length, Duration delay) {
  private static final Map<String, String> DEFAULTS = Map.of("maintenance.enabled", "true");
  private static final int SNAPSHOTS = MaintenanceSettings.USUAL_MAX_SNAPSHOTS;
  private static final Duration HISTORY = MaintenanceSettings.USUAL_MIN_HISTORY;

  String measure() {
    StringBuilder rows =
        new StringBuilder(
            "| Writers | Mooring | Stock, with as many snapshots |\n| --- | --- | --- |");
    for (int threads : List.of(1, WriterProcess.THREADS)) {
      String ours = rate(() -> site.mooring(DEFAULTS), threads);
      String stock = site.hasStock() ? rate(site::stock, threads) : "-";
      rows.append("\n| %d | %s | %s |".formatted(threads, ours, stock));
    }
    return rows.toString();
  }

  private String rate(Supplier<Catalog> opener, int threads) {
    Ledger ledger = new Ledger();
    TableIdentifier name = withFullHistory(ledger);
    Catalog catalog = opener.get();
    double rate;
    DelayedFileIO.setDelay(delay);
    try (Loops loops = new Loops()) {
      Table table = catalog.loadTable(name);
      loops.repeat(threads, () -> ledger.append(table.newAppend()));
      loops.pause(length.dividedBy(3));
      int before = ledger.size();
      loops.pause(length);
      rate = (double) (ledger.size() - before) / (double) length.toSeconds();
    } finally {
      Site.close(catalog);
      DelayedFileIO.setDelay(Duration.ZERO);
    }
    ledger.check(site.admin().loadTable(name));
    site.discard(name);
    System.err.printf(
        Locale.ROOT, "%s, %d: %.1f a second%n", catalog.getClass().getSimpleName(), threads, rate);
    return Comparison.number(rate);
  }

  private TableIdentifier withFullHistory(Ledger ledger) {
    TableIdentifier name = site.newTable();
    try (MooringCatalog catalog = site.mooring(Map.of("commit.grouping", "chain"))) {
      Table table = catalog.loadTable(name);
      int threads = 100;
      Threads.run(
          threads,
          thread -> {
            IntStream.range(0, SNAPSHOTS / threads)
                .forEach(i -> ledger.mustAppend(table.newAppend()));
            return thread;
          });
      catalog.registerTable(name, backdated(table), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return name;
  }

  /** Writes a metadata file in which the snapshots are spread evenly over the history. */
  private static String backdated(Table table) throws IOException {
    TableMetadata metadata = ((HasTableOperations) table).operations().refresh();
    ObjectNode json = (ObjectNode) JsonUtil.mapper().readTree(TableMetadataParser.toJson(metadata));
    long now = System.currentTimeMillis();
    for (JsonNode list : List.of(json.get("snapshots"), json.get("snapshot-log"))) {
      for (int i = 0; i < list.size(); i++) {
        long age = HISTORY.toMillis() * (list.size() - i) / list.size();
        ((ObjectNode) list.get(i)).put("timestamp-ms", now - age);
      }
    }
    String location =
        metadata
            .metadataFileLocation()
            .replaceFirst("-[^/]*$", "-" + UUID.randomUUID() + ".metadata.json");
    try (OutputStream out = table.io().newOutputFile(location).create()) {
      out.write(JsonUtil.mapper().writeValueAsBytes(json));
    }
    return location;
  }
}
