package dev.mooring.examples;

import static org.apache.iceberg.types.Types.NestedField.required;

import dev.mooring.AuditBranch;
import dev.mooring.CatalogBranches;
import dev.mooring.CatalogMove;
import dev.mooring.CatalogRef;
import dev.mooring.LoadJob;
import dev.mooring.Maintenance;
import dev.mooring.MaintenanceReport;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.MoveReport;
import dev.mooring.Publication;
import dev.mooring.Range;
import dev.mooring.ingest.BadValueException;
import dev.mooring.ingest.Compaction;
import dev.mooring.ingest.RowWriter;
import dev.mooring.server.MooringServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.DateType;
import org.apache.iceberg.types.Types.LongType;

/** The manual's Java, here so that the compiler checks it. A test keeps the two alike. */
final class Snippets {
  private Snippets() {}

  static void firstRows() throws IOException {
    var name = TableIdentifier.of("web", "visits");
    var schema = new Schema(required(1, "id", LongType.get()), required(2, "day", DateType.get()));
    try (MooringCatalog catalog = Mooring.open(Path.of("lake.properties"))) {
      if (!catalog.tableExists(name)) {
        catalog.createNamespace(name.namespace());
        catalog.createTable(name, schema, PartitionSpec.builderFor(schema).month("day").build());
      }
      Table table = catalog.loadTable(name);
      try (RowWriter writer = RowWriter.open(table)) { // Any thread may write. Closing commits.
        for (long id = 0; id < 1000; id++) {
          LocalDate day = LocalDate.of(2026, 1, 1).plusDays(id % 90);
          writer.write(GenericRecord.create(schema).copy("id", id, "day", day));
        }
      }
      try (var rows = IcebergGenerics.read(table).build()) {
        System.out.println(StreamSupport.stream(rows.spliterator(), false).count() + " rows");
      }
    }
  }

  static void loadLines(Table table, List<Record> lines) {
    try (RowWriter writer = RowWriter.builder(table).job("orders-feed").open()) {
      long resumeAt = writer.positions().getOrDefault("orders.csv", 0L);
      for (int line = (int) resumeAt; line < lines.size(); line++) {
        Range range = new Range(line, line + 1L);
        try {
          writer.write(lines.get(line), "orders.csv", range);
        } catch (BadValueException e) {
          System.err.println("Line " + line + ": " + e.getMessage());
          writer.skip("orders.csv", range);
        }
      }
    }
  }

  static Compaction.Result compact(Table table) {
    Compaction.Result result = Compaction.of(table).run();
    return result;
  }

  static void audit(Table table, DataFile file) {
    AuditBranch audit = AuditBranch.of(table, "audit");
    audit.start();
    table.newAppend().appendFile(file).toBranch("audit").commit();
    long audited = audit.head();
    // Read that snapshot, and check it.
    audit.publish(audited);
  }

  static boolean load(Table table, DataFile file) {
    LoadJob job = LoadJob.of(table, "orders-feed");
    long batch = job.lastBatch().orElse(0) + 1;
    boolean loaded = job.commit(batch, table.newAppend().appendFile(file));
    return loaded;
  }

  static boolean loadRange(Table table, DataFile file) {
    LoadJob job = LoadJob.of(table, "orders-feed");
    long from = job.positions().getOrDefault("orders-0", 0L);
    Map<String, Range> read = Map.of("orders-0", new Range(from, from + 500));
    boolean loaded = job.commit(read, table.newAppend().appendFile(file));
    return loaded;
  }

  static void submit(Table table, List<DataFile> files) {
    List<CompletableFuture<Snapshot>> pending = new ArrayList<>();
    for (DataFile file : files) {
      pending.add(Mooring.submit(table.newAppend().appendFile(file)));
    }
    pending.forEach(CompletableFuture::join);
  }

  static Map<TableIdentifier, Table> publish(
      MooringCatalog catalog,
      TableIdentifier daily,
      TableIdentifier monthly,
      DataFile day,
      DataFile month) {
    try (Publication publication = catalog.newPublication()) {
      publication.table(daily).newAppend().appendFile(day).commit();
      publication.table(monthly).newAppend().appendFile(month).commit();
      // Read publication.table(daily), and check it.
      publication.commit();
    }
    Map<TableIdentifier, Table> marts = catalog.loadTables(List.of(daily, monthly));
    return marts;
  }

  static String maintain(MooringCatalog catalog, TableIdentifier name) {
    Maintenance maintenance = Maintenance.of(catalog, name);
    MaintenanceReport done = maintenance.run();
    List<String> orphans = maintenance.dryRun().removeOrphans().files();
    return done + "; orphans: " + orphans;
  }

  static MoveReport move(MooringCatalog source, MooringCatalog target) {
    MoveReport report = CatalogMove.of(source, target).only(Namespace.of("sales")).run();
    return report;
  }

  static void serve() throws InterruptedException {
    MooringServer server = MooringServer.start(Path.of("lake.properties"));
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    System.out.println("Serving at " + server.uri());
    server.awaitClose();
  }

  static void register(MooringCatalog catalog) {
    catalog.registerTable(TableIdentifier.of("sales", "orders"), "s3://lake/sales/orders");
  }

  static void merge(MooringCatalog catalog) {
    CatalogBranches branches = catalog.catalogBranches();
    branches.createBranch("nightly");
    try (MooringCatalog nightly = branches.open("nightly")) {
      // change any number of tables
    }
    CatalogRef ready = branches.get("nightly");
    try (MooringCatalog frozen = branches.openPinned(ready)) {
      // check them
    }
    branches.merge(ready);
    branches.delete("nightly");
  }
}
