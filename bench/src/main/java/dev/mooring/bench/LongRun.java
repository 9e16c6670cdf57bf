package dev.mooring.bench;

import dev.mooring.MooringCatalog;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Shows whether a maintained table keeps its rate and its size: many appends, with a slow reader
 * and an audit beside them.
 *
 * @param history is {@code maintenance.min-history-ms}, scaled down so that it turns over
 */
record LongRun(Site site, int appends, Duration history, int maxSnapshots, Duration delay) {
  private static final int PROCESSES = 4;
  private static final Duration STOCK_RUN = Duration.ofMinutes(3);
  private static final Duration STOCK_ROUND = Duration.ofSeconds(3);

  static final String HEADER =
      """
      | Case | Seconds | Second tenth | Last fifth | Ratio | Times stock | Snapshots | Files | MB | Reads, audits |
      | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |""";

  /** Who writes. */
  enum Case {
    APPEND("newAppend"),
    FAST_APPEND("newFastAppend"),
    PROCESSES("4 processes"),
    STOCK("stock");

    final String title;

    Case(String title) {
      this.title = title;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** How one case went. */
  record Result(Case which, Timeline timeline, int reads, int audits) {
    /** Sizes are the greatest in the second fifth, and in the last. */
    String row(double stockRate) {
      double early = timeline.rate(0.1, 0.2);
      double late = timeline.rate(0.8, 1);
      return String.format(
          Locale.ROOT,
          "| %s | %.0f | %s | %s | %.2f | %s | %s | %s | %s | %d, %d |",
          which.title,
          timeline.last().seconds(),
          Comparison.number(early),
          Comparison.number(late),
          late / early,
          Comparison.number(late / stockRate),
          peaks(Timeline.Point::snapshots),
          peaks(Timeline.Point::files),
          peaks(Timeline.Point::megabytes),
          reads,
          audits);
    }

    private String peaks(ToDoubleFunction<Timeline.Point> figure) {
      return String.format(
          Locale.ROOT,
          "%.0f, %.0f",
          timeline.peak(figure, 0.2, 0.4),
          timeline.peak(figure, 0.8, 1));
    }
  }

  /**
   * The stock catalog's best case on a new table, which is one writer: the median of five rounds.
   */
  double stockRate() {
    Round round = new Round(site, Workload.SINGLE, STOCK_ROUND, delay);
    return Sample.summarize(Stream.generate(() -> round.run(site::stock)).limit(5).toList()).rate();
  }

  Result measure(Case which) {
    TableIdentifier name = site.newTable();
    Ledger ledger = new Ledger();
    Result result;
    DelayedFileIO.setDelay(delay);
    try {
      result = which == Case.STOCK ? ofStock(name, ledger) : ofMooring(which, name, ledger);
    } finally {
      DelayedFileIO.setDelay(Duration.ZERO);
    }
    ledger.check(site.admin().loadTable(name));
    site.discard(name);
    return result;
  }

  private Result ofMooring(Case which, TableIdentifier name, Ledger ledger) {
    Map<String, String> settings =
        Map.of(
            "maintenance.enabled", "true",
            "maintenance.min-history-ms", Long.toString(history.toMillis()),
            "maintenance.max-snapshots", Integer.toString(maxSnapshots));
    try (MooringCatalog catalog = site.mooring(settings);
        Loops loops = new Loops()) {
      Table table = catalog.loadTable(name);
      if (which == Case.PROCESSES) {
        for (int i = 1; i <= PROCESSES; i++) {
          WriterProcess.start(site.propertiesWith(settings), name, delay, i, ledger, loops);
        }
      } else {
        Supplier<AppendFiles> append =
            which == Case.APPEND ? table::newAppend : table::newFastAppend;
        loops.repeat(WriterProcess.THREADS, () -> ledger.mustAppend(append.get()));
      }
      Bystanders bystanders = new Bystanders(() -> catalog.loadTable(name), history, ledger, loops);
      Timeline timeline = Timeline.watch(site, name, loops, point -> point.appends() >= appends);
      return new Result(which, timeline, bystanders.reads(), bystanders.audits());
    }
  }

  private Result ofStock(TableIdentifier name, Ledger ledger) {
    Catalog catalog = site.stock();
    try (Loops loops = new Loops()) {
      Table table = catalog.loadTable(name);
      loops.repeat(1, () -> ledger.append(table.newAppend()));
      Predicate<Timeline.Point> isLast =
          point -> point.appends() >= appends || point.seconds() >= (double) STOCK_RUN.toSeconds();
      return new Result(Case.STOCK, Timeline.watch(site, name, loops, isLast), 0, 0);
    } finally {
      Site.close(catalog);
    }
  }
}
