package dev.mooring.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** A copy of the Kafka example's loader in a JVM of its own, which a test can kill or freeze. */
final class LoaderProcess {
  private final Process process;
  private final List<String> output = new CopyOnWriteArrayList<>();
  private final Semaphore assignments = new Semaphore(0);

  LoaderProcess(Path catalogFile, String broker, String topic) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // Native libraries are unpacked there, and a killed JVM leaves them behind.
                "-Djava.io.tmpdir=" + catalogFile.getParent(),
                "-cp",
                System.getProperty("java.class.path"),
                LoaderProcess.class.getName(),
                catalogFile.toString(),
                broker,
                topic)
            .redirectErrorStream(true)
            .start();
    Thread reader = new Thread(() -> process.inputReader().lines().forEach(this::note));
    reader.setUncaughtExceptionHandler((thread, e) -> output.add(e.toString()));
    reader.start();
  }

  public static void main(String[] arguments) {
    ProcessHandle test = ProcessHandle.current().parent().orElseThrow();
    Map<String, String> settings =
        Map.of(
            "catalog-file", arguments[0],
            "maintenance.enabled", "true",
            "maintenance.min-history-ms", "5000",
            "maintenance.max-snapshots", "50");
    try (MooringCatalog catalog = Mooring.open("lake", settings)) {
      new KafkaLoader(arguments[1], catalog.loadTable(Kafka.NAME)).run(arguments[2], test::isAlive);
    }
  }

  /** Whether it has been given partitions since the last call that said so. */
  boolean wasAssigned() {
    checkAlive();
    return assignments.drainPermits() > 0;
  }

  void checkAlive() {
    assertThat(process.isAlive()).as(() -> String.join("\n", output)).isTrue();
  }

  void signal(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid())
                .start()
                .waitFor())
        .isZero();
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  private void note(String line) {
    output.add(line);
    System.out.println(process.pid() + ": " + line);
    if (line.matches("Reading \\[\\d.*")) {
      assignments.release();
    }
  }
}
