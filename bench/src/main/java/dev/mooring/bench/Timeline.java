package dev.mooring.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** A table's progress and size over a run. Shares are of the run's appends, from 0 to 1. */
record Timeline(List<Point> points) {
  private static final Duration BETWEEN_POINTS = Duration.ofSeconds(3);
  private static final int POINTS_FOR_A_LINE = 10;

  /** The files and their size are those under {@code metadata/}. */
  record Point(double seconds, long appends, int snapshots, long files, double megabytes) {}

  static Timeline watch(Site site, TableIdentifier name, Loops loops, Predicate<Point> isLast) {
    long began = System.nanoTime();
    List<Point> points = new ArrayList<>();
    while (true) {
      loops.checkNoneFailed();
      Point point = look(site.admin().loadTable(name), (double) (System.nanoTime() - began) / 1e9);
      points.add(point);
      if (points.size() % POINTS_FOR_A_LINE == 0) {
        System.err.println(point);
      }
      if (isLast.test(point) || !loops.pause(BETWEEN_POINTS)) {
        return new Timeline(points);
      }
    }
  }

  static long appendsIn(Table table) {
    Snapshot head = table.currentSnapshot();
    return head == null
        ? 0
        : Long.parseLong(head.summary().get(SnapshotSummary.TOTAL_DATA_FILES_PROP));
  }

  private static Point look(Table table, double seconds) {
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    ((SupportsPrefixOperations) table.io())
        .listPrefix(table.location() + "/metadata/")
        .forEach(file -> sizes.accept(file.size()));
    return new Point(
        seconds,
        appendsIn(table),
        ((HasTableOperations) table).operations().current().snapshots().size(),
        sizes.getCount(),
        (double) sizes.getSum() / 1e6);
  }

  Point last() {
    return points.get(points.size() - 1);
  }

  /** Appends a second between two shares. */
  double rate(double from, double to) {
    return (double) last().appends() * (to - from) / (secondsAt(to) - secondsAt(from));
  }

  double peak(ToDoubleFunction<Point> figure, double from, double to) {
    return points.stream()
        .filter(point -> point.seconds() >= secondsAt(from) && point.seconds() <= secondsAt(to))
        .mapToDouble(figure)
        .max()
        .orElse(Double.NaN);
  }

  private double secondsAt(double share) {
    double appends = share * (double) last().appends();
    for (int i = 1; i < points.size(); i++) {
      Point before = points.get(i - 1);
      Point after = points.get(i);
      if ((double) after.appends() > appends) {
        double part =
            (appends - (double) before.appends()) / (double) (after.appends() - before.appends());
        return before.seconds() + part * (after.seconds() - before.seconds());
      }
    }
    return last().seconds();
  }
}
