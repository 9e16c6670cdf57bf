package dev.mooring.bench;

import dev.mooring.CatalogMove;
import dev.mooring.MoveReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Shows how a move to PostgreSQL scales, from a tenth of the tables to all of them. */
record Moving(Site source, Path storage) {
  String measure(int tables) throws IOException {
    secondsFor(tables / 10);
    StringBuilder rows = new StringBuilder();
    rows.append("In a ").append(Runtime.getRuntime().maxMemory() >> 20).append(" MB heap\n\n");
    rows.append("| Tables | Seconds | ms a table |\n| --- | --- | --- |");
    for (int count : List.of(tables / 10, tables)) {
      double seconds = secondsFor(count);
      rows.append(
          String.format(
              Locale.ROOT, "%n| %d | %.1f | %.1f |", count, seconds, 1000 * seconds / count));
    }
    return rows.toString();
  }

  private double secondsFor(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      source.newTable();
    }
    try (Site target = new Site("postgresql", storage, false, 2)) {
      long began = System.nanoTime();
      MoveReport report = CatalogMove.of(source.admin(), target.admin()).only(Site.NAMESPACE).run();
      double seconds = (System.nanoTime() - began) / 1e9;
      if (!report.isClean()
          || target.admin().listTables(Site.NAMESPACE).size() != count
          || !source.admin().listTables(Site.NAMESPACE).isEmpty()) {
        throw new IllegalStateException("Not every table has moved");
      }
      return seconds;
    }
  }
}
