package dev.mooring.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.junit.jupiter.api.Test;

/**
 * Runs in a JVM of its own, whose heap could hold neither the rows nor a file for each partition.
 */
class SmallHeapTest extends LakeTest {
  private static final int PARTITIONS = 2_000;
  private static final int ROWS = 400_000;

  /** Half of the rows go to a few busy partitions, and the rest take turns over all of them. */
  public static void main(String[] arguments) {
    try (MooringCatalog catalog = Mooring.open("lake", settings(Path.of(arguments[0])));
        RowWriter writer = RowWriter.builder(catalog.loadTable(NAME)).commitEvery(NEVER).open()) {
      String padding = "x".repeat(200);
      for (long id = 0; id < ROWS; id++) {
        long part = id % 2 == 0 ? id % 8 : id / 2 % PARTITIONS;
        writer.write(record(SCHEMA, id, (int) part, padding + id));
      }
    }
  }

  @Test
  void thousandsOfPartitionsFitASmallHeap() throws Exception {
    create();
    Path log = folder.resolve("child.log");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx80m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = child.waitFor();
      assertThat(status).as(Files.readString(log)).isZero();
    } finally {
      child.destroyForcibly();
    }
    List<FileScanTask> files = files();
    assertThat(files.stream().mapToLong(task -> task.file().recordCount()).sum()).isEqualTo(ROWS);
    assertThat(files.stream().map(task -> task.partition().get(0, Integer.class)).distinct())
        .hasSize(PARTITIONS);
    assertThat(files.size()).as("files").isLessThan(PARTITIONS + 100);
  }
}
