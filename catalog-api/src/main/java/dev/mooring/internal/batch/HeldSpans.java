package dev.mooring.internal.batch;

import dev.mooring.Range;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot and its ancestors hold of one job, by their summaries alone. Each load lists its
 * own ranges, and now and then one lists the total, so the walk back is short.
 *
 * @param isKnown false if snapshots that may hold more have expired
 * @param depth how many snapshots, from the head, it takes to tell this
 * @param loadsSinceTotal how many snapshots after the newest total have ranges
 * @param rangesSinceTotal how many ranges those have
 */
record HeldSpans(
    Spans spans, boolean isKnown, int depth, int loadsSinceTotal, int rangesSinceTotal) {
  /** A total of this many sources is small enough for every summary. */
  private static final int FEW_SOURCES = 32;

  private static final int MOST_LOADS_BETWEEN_TOTALS = 64;

  static HeldSpans at(TableMetadata table, @Nullable Snapshot head, String job) {
    Deque<Spans> loads = new ArrayDeque<>();
    Map<String, Range> all = new LinkedHashMap<>();
    boolean reachesStart = true;
    boolean originalsRemain = true;
    int walked = 0;
    int depth = 0;
    for (Snapshot snapshot : Labels.ancestors(table, head)) {
      walked++;
      // A copy has its original's rows, but not its ancestors, so that one's total says nothing.
      if (SpanText.HELD.isIn(Labels.own(snapshot), job)) {
        SpanText.HELD.read(Labels.own(snapshot), job).addTo(all);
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
    loads.forEach(ranges -> ranges.addTo(all));
    return new HeldSpans(
        new Spans(all),
        reachesStart && originalsRemain,
        depth,
        loads.size(),
        loads.stream().mapToInt(Spans::size).sum());
  }

  /** Whether the next load should list the total. Totals take about as much room as ranges. */
  boolean needsTotal(Spans ranges) {
    return !isKnown
        || spans.size() <= Math.max(FEW_SOURCES, rangesSinceTotal + ranges.size())
        || loadsSinceTotal >= MOST_LOADS_BETWEEN_TOTALS;
  }

  /**
   * Where main's history has expired, a job that goes on from its positions takes them as held. A
   * source for which the remaining snapshots speak against that is left with a gap, so that a
   * rewind is refused.
   */
  Spans orAssume(TableMetadata table, String job, Spans counted) {
    if (isKnown) {
      return spans;
    }
    Set<String> doubted = new HashSet<>();
    for (Snapshot snapshot : maybeRolledBack(table)) {
      SpanText.RANGES
          .read(Labels.of(table, snapshot), job)
          .bySource()
          .forEach(
              (source, range) -> {
                if (counted.covers(source, range) && !spans.covers(source, range)) {
                  doubted.add(source);
                }
              });
    }
    Map<String, Range> assumed = new LinkedHashMap<>(counted.bySource());
    assumed.replaceAll(
        (source, span) -> {
          Range shown = spans.get(source);
          boolean showsLess = shown != null && shown.to() < span.to();
          return showsLess || doubted.contains(source) ? new Range(span.to(), span.to()) : span;
        });
    return new Spans(assumed);
  }

  /** The snapshots that are not main's, except old ones that a ref keeps: those may well be. */
  private static Set<Snapshot> maybeRolledBack(TableMetadata table) {
    Set<Snapshot> others = new HashSet<>(table.snapshots());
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
