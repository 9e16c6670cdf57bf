package dev.mooring.bench;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.ingest.RowWriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** Shows that ten times the rows and partitions fit the same heap, in a JVM that has no more. */
final class RowHeap {
  private static final int HEAP_MB = 256;
  private static final int ROWS = 1_000_000;
  private static final int PARTITIONS = 500;
  private static final Duration BETWEEN_SAMPLES = Duration.ofSeconds(1);

  private RowHeap() {}

  /** The child prints its results. */
  static void measure(Site site) throws IOException {
    // The file names the catalog.
    Path folder = Files.createTempDirectory("mooring-bench-");
    Path file = folder.resolve(Site.CATALOG + ".properties");
    try {
      Properties settings = new Properties();
      settings.putAll(site.plainProperties());
      try (var text = Files.newBufferedWriter(file)) {
        settings.store(text, null);
      }
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      Process child =
          new ProcessBuilder(
                  java,
                  "-Xmx" + HEAP_MB + "m",
                  "-XX:+UseSerialGC",
                  "-XX:+ExitOnOutOfMemoryError",
                  "-cp",
                  System.getProperty("java.class.path"),
                  RowHeap.class.getName(),
                  file.toString())
              .inheritIO()
              .start();
      if (child.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("The rows did not fit the heap, or could not be written");
      }
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  public static void main(String[] arguments) {
    System.out.printf("%nIn a heap of %d MB, with the default settings%n%n", HEAP_MB);
    System.out.println("| Rows | Partitions | Seconds | Files | Commits | Most MB in use |");
    System.out.println("| --- | --- | --- | --- | --- | --- |");
    try (MooringCatalog catalog = Mooring.open(Path.of(arguments[0]))) {
      write(catalog, ROWS, PARTITIONS);
      write(catalog, 10 * ROWS, 10 * PARTITIONS);
    }
  }

  private static void write(MooringCatalog catalog, int count, int partitions) {
    SampleRows rows = new SampleRows();
    Table table =
        SampleRows.createTable(
            catalog, TableIdentifier.of(Site.NAMESPACE, "heap" + partitions), partitions);
    AtomicBoolean writing = new AtomicBoolean(true);
    CompletableFuture<Long> most = CompletableFuture.supplyAsync(() -> mostInUseWhile(writing));
    long began = System.nanoTime();
    try (RowWriter writer = RowWriter.open(table)) {
      LongStream.range(0, count).forEach(id -> writer.write(rows.get(id, partitions)));
    } finally {
      writing.set(false);
    }
    double seconds = (double) (System.nanoTime() - began) / 1e9;
    SampleRows.check(table, count);
    String files = table.currentSnapshot().summary().get(SnapshotSummary.TOTAL_DATA_FILES_PROP);
    System.out.printf(
        Locale.ROOT,
        "| %,d | %,d | %.0f | %s | %d | %d |%n",
        count,
        partitions,
        seconds,
        files,
        table.history().size(),
        most.join() >> 20);
  }

  /** Each sample follows a full collection, so that it counts no garbage. */
  private static long mostInUseWhile(AtomicBoolean writing) {
    long most = 0;
    while (writing.get()) {
      System.gc();
      long afterCollection =
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .filter(pool -> pool.getType() == MemoryType.HEAP)
              .mapToLong(pool -> pool.getCollectionUsage().getUsed())
              .sum();
      most = Math.max(most, afterCollection);
      LockSupport.parkNanos(BETWEEN_SAMPLES.toNanos());
    }
    return most;
  }
}
