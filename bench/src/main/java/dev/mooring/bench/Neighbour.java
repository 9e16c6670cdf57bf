package dev.mooring.bench;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Shows how one stock writer fares beside busy Mooring writers: with and without a quiet gap, and
 * through a server.
 */
final class Neighbour {
  private static final int WRITERS = 32;
  private static final List<Integer> INTERVALS_MILLIS = List.of(0, 300);
  private static final Duration LENGTH = Duration.ofSeconds(10);

  private record Tally(int acknowledged, int refused) {}

  private Neighbour() {}

  static String measure(Site site, Duration delay) {
    StringBuilder rows =
        new StringBuilder(
            """
            | `commit.min-interval-ms` | Mooring's appends | Stock's appends | Stock's refused |
            | --- | --- | --- | --- |""");
    for (int interval : INTERVALS_MILLIS) {
      System.err.println("An interval of " + interval + " ms");
      Catalog mooring = site.mooring(Map.of("commit.min-interval-ms", Integer.toString(interval)));
      rows.append(
          row(
              Integer.toString(interval),
              run(site, site.stock(), Collections.nCopies(WRITERS, mooring), delay)));
    }
    for (Workload served : List.of(Workload.SERVED_CHAIN, Workload.SERVED_MERGE)) {
      System.err.println(served.title);
      List<Catalog> clients =
          Stream.<Catalog>generate(() -> served.open(site)).limit(served.catalogs).toList();
      String title =
          "0; %d via a server, %s"
              .formatted(served.catalogs, served.settings().get("commit.grouping"));
      rows.append(row(title, run(site, site.servedStock(), clients, delay)));
    }
    return rows.toString();
  }

  private static String row(String title, List<Tally> tallies) {
    Tally stock = tallies.get(0);
    int ours = tallies.stream().skip(1).mapToInt(Tally::acknowledged).sum();
    return String.format(
        Locale.ROOT, "%n| %s | %d | %d | %d |", title, ours, stock.acknowledged(), stock.refused());
  }

  /** Takes each writer's catalog, and closes them. The first tally is stock's. */
  private static List<Tally> run(Site site, Catalog stock, List<Catalog> ours, Duration delay) {
    TableIdentifier name = site.newTable();
    Ledger ledger = new Ledger();
    List<Catalog> all = Stream.concat(Stream.of(stock), ours.stream()).toList();
    List<Tally> tallies;
    try {
      DelayedFileIO.setDelay(delay);
      long end = System.nanoTime() + LENGTH.toNanos();
      tallies = Threads.run(all.size(), i -> append(all.get(i).loadTable(name), ledger, end));
    } finally {
      DelayedFileIO.setDelay(Duration.ZERO);
      all.stream().distinct().forEach(Site::close);
    }
    ledger.check(site.admin().loadTable(name));
    return tallies;
  }

  /** An append that gets through only after the others have stopped does not count. */
  private static Tally append(Table table, Ledger ledger, long end) {
    int acknowledged = 0;
    int refused = 0;
    while (System.nanoTime() < end) {
      if (!ledger.append(table.newAppend())) {
        refused++;
      } else if (System.nanoTime() < end) {
        acknowledged++;
      }
    }
    return new Tally(acknowledged, refused);
  }
}
