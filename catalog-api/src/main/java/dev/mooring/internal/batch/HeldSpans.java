package dev.mooring.internal.batch;

import dev.mooring.Range;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot and its ancestors hold of one job, by their summaries alone. Each load lists its
 * own ranges, and now and then one lists the total, so the walk back is short.
 *
 * @param gap a source that was loaded on past rows that may be missing, so that no position fits it
 * @param isKnown false if snapshots that may hold more have expired
 * @param depth how many snapshots, from the head, it takes to tell this
 * @param loadsSinceTotal how many snapshots after the newest total have ranges
 * @param rangesSinceTotal how many ranges those have
 */
record HeldSpans(
    Spans spans,
    Optional<String> gap,
    boolean isKnown,
    int depth,
    int loadsSinceTotal,
    int rangesSinceTotal) {
  private static final String GAP_OF_JOB = "mooring.gap.";

  /** A total of this many sources is small enough for every summary. */
  private static final int FEW_SOURCES = 32;

  private static final int MOST_LOADS_BETWEEN_TOTALS = 64;

  static HeldSpans at(TableMetadata table, @Nullable Snapshot head, String job) {
    Deque<Spans> loads = new ArrayDeque<>();
    Map<String, Range> all = new LinkedHashMap<>();
    Optional<String> gap = Optional.empty();
    boolean reachesStart = true;
    boolean originalsRemain = true;
    int walked = 0;
    int depth = 0;
    for (Snapshot snapshot : Labels.ancestors(table, head)) {
      walked++;
      // A copy has its original's rows, but not its ancestors, so that one's total says nothing.
      if (SpanText.HELD.isIn(Labels.own(snapshot), job)) {
        SpanText.HELD.read(Labels.own(snapshot), job).addTo(all);
        gap = Optional.ofNullable(Labels.own(snapshot).get(GAP_OF_JOB + job));
        reachesStart = true;
        depth = walked;
        break;
      }
      Snapshot original = Labels.original(table, snapshot).orElse(null);
      originalsRemain &= original != null;
      if (original != null && SpanText.RANGES.isIn(Labels.own(original), job)) {
        loads.addFirst(SpanText.RANGES.read(Labels.own(original), job));
        depth = walked;
      }
      reachesStart = snapshot.parentId() == null;
    }
    Spans sum = new Spans(all);
    for (Spans ranges : loads) {
      if (gap.isEmpty()) {
        gap = ranges.firstWhere((source, range) -> !sum.isContinuedBy(source, range));
      }
      ranges.addTo(all);
    }
    return new HeldSpans(
        sum,
        gap,
        reachesStart && originalsRemain,
        depth,
        loads.size(),
        loads.stream().mapToInt(Spans::size).sum());
  }

  /** Whether the next load should list the total. Totals take about as much room as ranges. */
  private boolean needsTotal(Spans ranges) {
    return !isKnown
        || spans.size() <= Math.max(FEW_SOURCES, rangesSinceTotal + ranges.size())
        || loadsSinceTotal >= MOST_LOADS_BETWEEN_TOTALS;
  }

  /**
   * The labels by which the next load lists the total, if it should. Where main's history has
   * expired, a job that goes on from its positions takes them as held.
   *
   * @param counted what the ranges follow on from
   */
  Map<String, String> totalAfter(TableMetadata table, String job, Spans counted, Spans ranges) {
    Optional<String> opened = isKnown ? skippedBy(ranges, counted) : doubted(table, job, counted);
    if (!needsTotal(ranges) && (opened.isEmpty() || gap.isPresent())) {
      return Map.of();
    }
    Map<String, String> labels = SpanText.HELD.write(job, (isKnown ? spans : counted).with(ranges));
    gap.or(() -> opened).ifPresent(source -> labels.put(GAP_OF_JOB + job, source));
    return labels;
  }

  /** A source whose range passes over rows that count as loaded, but are not held. */
  private Optional<String> skippedBy(Spans ranges, Spans counted) {
    return ranges.firstWhere(
        (source, range) -> {
          Range whole = counted.get(source);
          return spans.get(source) == null
              ? whole != null && whole.from() < range.from()
              : !spans.isContinuedBy(source, range);
        });
  }

  /** A source of which the remaining snapshots suggest that main holds less than counts. */
  private Optional<String> doubted(TableMetadata table, String job, Spans counted) {
    BiPredicate<String, Range> isLost =
        (source, range) -> counted.covers(source, range) && !spans.covers(source, range);
    return spans
        .firstWhere(
            (source, shown) -> !counted.isContinuedBy(source, new Range(shown.to(), shown.to())))
        .or(
            () ->
                maybeRolledBack(table).stream()
                    .map(snapshot -> SpanText.RANGES.read(Labels.of(table, snapshot), job))
                    .flatMap(lost -> lost.firstWhere(isLost).stream())
                    .findFirst());
  }

  /** The snapshots that are not main's, except old ones that a ref keeps: those may well be. */
  private static Set<Snapshot> maybeRolledBack(TableMetadata table) {
    Set<Snapshot> others = new LinkedHashSet<>(table.snapshots());
    long oldestOnMain = Long.MAX_VALUE;
    for (Snapshot snapshot : Labels.ancestors(table, table.currentSnapshot())) {
      others.remove(snapshot);
      oldestOnMain = snapshot.timestampMillis();
    }
    for (SnapshotRef ref : table.refs().values()) {
      for (Snapshot kept : Labels.ancestors(table, table.snapshot(ref.snapshotId()))) {
        if (kept.timestampMillis() <= oldestOnMain) {
          others.remove(kept);
        }
      }
    }
    return others;
  }
}
