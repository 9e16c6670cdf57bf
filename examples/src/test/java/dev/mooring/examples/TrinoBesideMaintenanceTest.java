package dev.mooring.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.MaintenanceReport;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.WriteReport;
import dev.mooring.WriteReporter;
import dev.mooring.servers.TrinoServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Trino, which takes no turns, compacts a maintained table while 32 threads append to it. */
@Tag("all")
@Timeout(600)
class TrinoBesideMaintenanceTest {
  private static final int WRITERS = 32;
  private static final TableIdentifier NAME = TableIdentifier.of("shop", "busy");

  private final AtomicLong lastId = new AtomicLong();
  private final AtomicBoolean done = new AtomicBoolean();
  private final CountDownLatch turnedOver = new CountDownLatch(1);

  @Test
  void optimizeLandsAndNoRowIsLost(@TempDir Path folder) throws Exception {
    SharedCatalog shared = SharedCatalog.onPostgres(folder);
    // The defaults' rate of snapshots, with a tenth of their history.
    Map<String, String> settings =
        Map.of(
            "catalog-file", shared.file().toString(),
            "maintenance.enabled", "true",
            "maintenance.min-history-ms", "60000",
            "maintenance.max-snapshots", "500");
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    try (MooringCatalog catalog =
            Mooring.builder("lake", settings).reporter(new Expiries()).open();
        TrinoServer trino = startWithSchema(shared, catalog)) {
      Table table = catalog.createTable(NAME, Orders.SCHEMA);
      // Only the first seconds' files are compacted, so that two cores get through them in time.
      Instant compacted = Instant.now().plusSeconds(3).truncatedTo(ChronoUnit.MILLIS);
      List<Future<Table>> writers =
          Stream.generate(() -> threads.submit(() -> append(table))).limit(WRITERS).toList();
      turnedOver.await();

      trino.run(
          "ALTER TABLE lake.shop.busy EXECUTE optimize WHERE \"$file_modified_time\" < from_iso8601_timestamp('%s')"
              .formatted(compacted));

      done.set(true);
      for (Future<Table> writer : writers) {
        writer.get();
      }
      assertThat(trino.run("SELECT count(*) FROM lake.shop.busy"))
          .containsExactly(lastId.toString());
      assertThat(trino.run("SELECT count(DISTINCT order_id) FROM lake.shop.busy"))
          .containsExactly(lastId.toString());
      assertThat(catalog.loadTable(NAME).snapshots())
          .anyMatch(snapshot -> snapshot.summary().containsKey(SnapshotSummary.DELETED_FILES_PROP));
    } finally {
      done.set(true);
      threads.shutdown();
    }
  }

  /** Trino needs the catalog's SQL tables, which Mooring creates. */
  private static TrinoServer startWithSchema(SharedCatalog shared, MooringCatalog catalog)
      throws IOException {
    catalog.createNamespace(NAME.namespace());
    return TrinoServer.start(shared.file());
  }

  private Table append(Table table) throws IOException {
    while (!done.get()) {
      DataFile file = Orders.writeParquet(table, Orders.sample(lastId.incrementAndGet(), 1));
      table.newAppend().appendFile(file).commit();
    }
    return table;
  }

  private final class Expiries implements WriteReporter {
    @Override
    public void reportWrite(WriteReport report) {}

    @Override
    public void reportMaintenance(MaintenanceReport report) {
      if (report.expiredSnapshots() > 0) {
        turnedOver.countDown();
      }
    }
  }
}
