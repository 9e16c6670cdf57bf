package dev.mooring.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line. Progress goes to standard error, and results to standard output. */
@Command(
    name = "scripts/bench",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  private static final int TABLES_TO_LOAD = 500;

  @Parameters(
      arity = "0..1",
      description =
          "commits, served-loads, neighbour, long-run, steady, rows, listing, move or guarantees")
  private String measurement = "commits";

  @Option(names = "--server", description = "sqlite, or a catalog server that scripts/server knows")
  private String server = "postgresql";

  @Option(names = "--storage", description = "The folder to keep the tables below")
  private Path storage = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--minio", description = "Keep the tables on MinIO instead")
  private boolean minio;

  @Option(names = "--delay-ms", description = "The least time that a storage request takes")
  private int delayMillis = 10;

  @Option(names = "--format-version", description = "Of the tables")
  private int formatVersion = 2;

  @Option(names = "--cases", split = ",", description = "${COMPLETION-CANDIDATES}")
  private List<Workload> cases = List.of(Workload.values());

  @Option(names = "--seconds", description = "The length of a round")
  private int seconds = 3;

  @Option(names = "--warm-ups", description = "Rounds that do not count")
  private int warmUps = 2;

  @Option(names = "--rounds", description = "Rounds that count")
  private int rounds = 3;

  @Option(
      names = "--tries",
      description = "How often to try a round that the host disturbs (Linux)")
  private int tries = 1;

  @Option(names = "--chart", description = "Where to write a chart of the rates, in SVG")
  private @Nullable Path chart;

  @Option(names = "--appends", description = "For long-run")
  private int appends = 1_000_000;

  @Option(names = "--runs", split = ",", description = "For long-run: ${COMPLETION-CANDIDATES}")
  private List<LongRun.Case> runs = List.of(LongRun.Case.values());

  @Option(names = "--min-history-ms", description = "For long-run")
  private int historyMillis = 10_000;

  @Option(names = "--max-snapshots", description = "For long-run")
  private int maxSnapshots = 500;

  @Option(names = "--tables", description = "For listing (100000) and move (10000)")
  private @Nullable Integer tables;

  @Option(names = "--reports", description = "For guarantees: where the kit's reports go")
  private Path reports = Path.of("certify-report");

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    require(
        List.of(
                "commits",
                "served-loads",
                "neighbour",
                "long-run",
                "steady",
                "rows",
                "listing",
                "move",
                "guarantees")
            .contains(measurement),
        "Measure commits, served-loads, neighbour, long-run, steady, rows, listing, move or guarantees");
    require(
        seconds > 0 && rounds > 0 && tries > 0,
        "--seconds, --rounds and --tries must be at least 1");
    require(delayMillis >= 0 && warmUps >= 0, "--delay-ms and --warm-ups cannot be negative");
    require(appends >= 40 && tablesOr(10) >= 10, "--appends must be at least 40, and --tables 10");
    require(
        historyMillis >= 1000 && maxSnapshots > 0,
        "--min-history-ms must be at least 1000, and --max-snapshots 1");
    require(Files.isDirectory(storage), "--storage must be a folder");
    if (measurement.equals("served-loads")) {
      System.out.println("The reference server's figures in brackets\n");
      System.out.println(ServedLoads.measure(storage, TABLES_TO_LOAD, warmUps, rounds));
      return 0;
    }
    Duration delay = Duration.ofMillis(delayMillis);
    try (Site site = new Site(server, storage, minio, formatVersion)) {
      require(
          site.hasStock() || !measurement.equals("neighbour"), "This backend has no stock catalog");
      switch (measurement) {
        case "neighbour" -> System.out.println(Neighbour.measure(site, delay));
        case "long-run" -> runLong(site, delay);
        case "steady" ->
            System.out.println(new Steady(site, Duration.ofMinutes(1), delay).measure());
        case "rows" -> writeRows(site, delay);
        case "listing" -> System.out.println(Listing.measure(site, tablesOr(100_000)));
        case "move" -> System.out.println(new Moving(site, storage).measure(tablesOr(10_000)));
        case "guarantees" -> System.out.println(Guarantees.measure(site, server, reports));
        default -> compare(site, delay);
      }
    }
    return 0;
  }

  private void compare(Site site, Duration delay) throws IOException {
    List<Comparison> results =
        cases.stream()
            .map(workload -> new Round(site, workload, Duration.ofSeconds(seconds), delay))
            .map(round -> Comparison.measure(round, warmUps, rounds, new Undisturbed(tries)))
            .toList();
    System.out.printf("%s, %d ms a request; stock's figures in brackets%n%n", server, delayMillis);
    System.out.println(Comparison.HEADER);
    results.forEach(result -> System.out.println(result.row()));
    if (chart != null) {
      Files.writeString(chart, Chart.of(results));
    }
  }

  private void runLong(Site site, Duration delay) throws IOException {
    LongRun run = new LongRun(site, appends, Duration.ofMillis(historyMillis), maxSnapshots, delay);
    double stock = site.hasStock() ? run.stockRate() : Double.NaN;
    System.out.printf(
        "%d appends in a %d MB heap; stock makes %s a second on a new table%n%n",
        appends, Runtime.getRuntime().maxMemory() >> 20, Comparison.number(stock));
    System.out.println(LongRun.HEADER);
    List<LongRun.Result> results = new ArrayList<>();
    for (LongRun.Case which : runs) {
      if (which != LongRun.Case.STOCK || site.hasStock()) {
        LongRun.Result result = run.measure(which);
        System.out.println(result.row(stock));
        results.add(result);
      }
    }
    if (chart != null) {
      Files.writeString(chart, LongRunChart.of(results));
    }
  }

  private void writeRows(Site site, Duration delay) throws IOException {
    RowRates rates = new RowRates(site, Duration.ofSeconds(seconds), delay);
    System.out.println(RowRates.HEADER);
    for (int partitions : List.of(1, 8)) {
      System.out.println(rates.measure(partitions, warmUps, rounds));
    }
    RowHeap.measure(site);
  }

  private int tablesOr(int otherwise) {
    return Objects.requireNonNullElse(tables, otherwise);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(new CommandLine(this), otherwise);
    }
  }
}
