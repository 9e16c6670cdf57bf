package dev.mooring.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;

/**
 * A JVM of writers. It reads its settings as one line, appends until its input ends, and prints how
 * many appends were acknowledged.
 */
public final class WriterProcess {
  static final int THREADS = 32;

  /** The file numbers that each process has to itself. */
  private static final int NUMBERS = 20_000_000;

  private WriterProcess() {}

  /** Starts the process with this number, from 1. It ends when the loops are closed. */
  static void start(
      Map<String, String> settings,
      TableIdentifier table,
      Duration delay,
      int number,
      Ledger ledger,
      Loops loops) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            WriterProcess.class.getName(),
            table.toString(),
            delay.toString(),
            Integer.toString(number * NUMBERS)));
    loops.once(() -> ledger.acknowledge(number * NUMBERS, supervise(command, settings, loops)));
  }

  private static int supervise(List<String> command, Map<String, String> settings, Loops loops) {
    try {
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      try (Writer input = process.outputWriter(UTF_8)) {
        input.write(JsonUtil.mapper().writeValueAsString(settings) + "\n");
        input.flush();
        while (loops.pause(Duration.ofSeconds(1))) {
          if (!process.isAlive()) {
            throw new IllegalStateException("A writers' process has failed");
          }
        }
      }
      return Integer.parseInt(new String(process.getInputStream().readAllBytes(), UTF_8).strip());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Map<String, String> settings =
        JsonUtil.mapper().readerForMapOf(String.class).readValue(input.readLine());
    DelayedFileIO.setDelay(Duration.parse(arguments[1]));
    Ledger ledger = new Ledger(Integer.parseInt(arguments[2]));
    try (MooringCatalog catalog = Mooring.open(Site.CATALOG, settings);
        Loops loops = new Loops()) {
      Table table = catalog.loadTable(TableIdentifier.parse(arguments[0]));
      loops.repeat(THREADS, () -> ledger.mustAppend(table.newAppend()));
      input.transferTo(Writer.nullWriter());
    }
    System.out.println(ledger.size());
  }
}
