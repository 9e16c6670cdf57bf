package dev.mooring.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.MaintenanceReport;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.WriteReport;
import dev.mooring.WriteReporter;
import dev.mooring.servers.Serve;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Spark compacts a maintained table while 32 threads append to it through another instance. */
@Tag("all")
@Timeout(600)
class BesideMaintenanceTest extends InSpark {
  private static final int WRITERS = 32;

  private final AtomicLong lastId = new AtomicLong();
  private final AtomicBoolean done = new AtomicBoolean();
  private final CountDownLatch turnedOver = new CountDownLatch(1);

  @Test
  void rewriteDataFilesLandsAndNoRowIsLost() throws Exception {
    Map<String, String> settings = new HashMap<>(Serve.start("postgresql"));
    settings.put("maintenance.enabled", "true");
    // The defaults' rate of snapshots, with a tenth of their history.
    settings.put("maintenance.min-history-ms", "60000");
    settings.put("maintenance.max-snapshots", "500");
    addCatalog("busy", settings);
    sql("CREATE TABLE t (id BIGINT)");
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    try (MooringCatalog catalog =
        Mooring.builder("busy", settings).reporter(new Expiries()).open()) {
      Table table = catalog.loadTable(TableIdentifier.of("db", "t"));
      List<Future<Table>> writers =
          Stream.generate(() -> threads.submit(() -> append(table))).limit(WRITERS).toList();
      turnedOver.await();

      sql("REFRESH TABLE t");
      String rewritten =
          sql("CALL system.rewrite_data_files(table => 'db.t', where => 'id <= 100')")
              .get(0)
              .split(",", 2)[0];

      done.set(true);
      for (Future<Table> writer : writers) {
        writer.get();
      }
      assertThat(Integer.parseInt(rewritten)).isEqualTo(100);
      sql("REFRESH TABLE t");
      assertThat(sql("SELECT count(id), count(DISTINCT id) FROM t"))
          .containsExactly(lastId + "," + lastId);
    } finally {
      done.set(true);
      threads.shutdown();
    }
  }

  private Table append(Table table) throws IOException {
    while (!done.get()) {
      long id = lastId.incrementAndGet();
      DataWriter<Record> writer =
          Parquet.writeData(table.io().newOutputFile(table.location() + "/data/" + id + ".parquet"))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(GenericRecord.create(table.schema()).copy("id", id));
      }
      table.newAppend().appendFile(writer.toDataFile()).commit();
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
