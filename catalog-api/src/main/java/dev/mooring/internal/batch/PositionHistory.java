package dev.mooring.internal.batch;

import dev.mooring.Range;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * A job's positions on main. As with a {@link JobBatch}, summaries carry them between branches, and
 * table properties, which change only in commits that pin main, make them outlive expiry.
 */
public final class PositionHistory {
  private PositionHistory() {}

  /** Every job that has positions on main, perhaps more than once. */
  public static Stream<String> jobsOn(TableMetadata table) {
    return Stream.concat(
        SpanText.POSITIONS.jobsIn(table.properties()),
        jobs(table, table.currentSnapshot()).stream());
  }

  /** What counts as loaded on main, also if another engine brought it there. */
  public static Spans counted(TableMetadata table, String job) {
    return counted(table, job, HeldSpans.at(table, table.currentSnapshot(), job));
  }

  static Spans counted(TableMetadata table, String job, HeldSpans onMain) {
    return SpanText.POSITIONS.read(table.properties(), job).with(onMain.spans());
  }

  /** What main really holds, which after a rollback is less than what counts. */
  public static Spans held(TableMetadata table, String job, String tableName) {
    HeldSpans held = HeldSpans.at(table, table.currentSnapshot(), job);
    Spans counted = counted(table, job, held);
    String refusal =
        "Cannot rewind job %s on %s: %s. Find its positions from the rows, and call resetPositions";
    ValidationException.check(
        held.isKnown() || counted.isEmpty(),
        refusal,
        job,
        tableName,
        "the snapshots that would tell its positions have expired");
    if (held.gap().isPresent()) {
      throw new ValidationException(
          refusal,
          job,
          tableName,
          "the job went on loading although main may have lost rows of source " + held.gap().get());
    }
    return held.spans();
  }

  /** For the summary of a snapshot that hides what the job's older ones say. */
  public static Map<String, String> totalLabel(String job, Spans spans) {
    return SpanText.HELD.write(job, spans);
  }

  /** Makes these the job's positions, and writes only the properties that change. */
  public static TableMetadata store(TableMetadata table, String job, Spans spans) {
    Map<String, String> pieces =
        spans.isEmpty() ? new HashMap<>() : SpanText.POSITIONS.write(job, spans);
    Set<String> surplus = SpanText.POSITIONS.keysIn(table.properties(), job);
    surplus.removeAll(pieces.keySet());
    pieces
        .entrySet()
        .removeIf(piece -> piece.getValue().equals(table.properties().get(piece.getKey())));
    return pieces.isEmpty() && surplus.isEmpty()
        ? table
        : TableMetadata.buildFrom(table).removeProperties(surplus).setProperties(pieces).build();
  }

  /** Records the positions that main holds only by its summaries. */
  static TableMetadata record(TableMetadata history, TableMetadata result) {
    TableMetadata recorded = result;
    for (String job : jobs(history, history.currentSnapshot())) {
      recorded = store(recorded, job, counted(history, job));
    }
    return recorded;
  }

  /** How many of a branch's newest snapshots tell positions that main does not count. */
  static int depthNeeded(TableMetadata table, @Nullable Snapshot head) {
    int depth = 0;
    for (String job : jobs(table, head)) {
      HeldSpans held = HeldSpans.at(table, head, job);
      Spans counted = counted(table, job);
      if (!counted.with(held.spans()).positions().equals(counted.positions())) {
        depth = Math.max(depth, held.depth());
      }
    }
    return depth;
  }

  /** Refuses to copy ranges to main unless they follow on from what it holds. */
  static void checkCherryPick(TableMetadata table, Snapshot picked, @Nullable Snapshot parent) {
    for (JobRanges load : JobRanges.allOf(table, picked)) {
      HeldSpans held = HeldSpans.at(table, table.currentSnapshot(), load.job());
      Spans onMain = held.isKnown() ? held.spans() : counted(table, load.job(), held);
      Spans before = HeldSpans.at(table, parent, load.job()).spans();
      load.ranges()
          .bySource()
          .forEach(
              (source, range) -> {
                Range earlier = before.get(source);
                boolean skipsItsStart =
                    onMain.get(source) == null && earlier != null && earlier.from() < range.from();
                ValidationException.check(
                    onMain.isContinuedBy(source, range) && !skipsItsStart,
                    "Cannot cherry-pick snapshot %s: its %s of source %s does not follow on from what main holds of job %s",
                    picked.snapshotId(),
                    range,
                    source,
                    load.job());
              });
    }
  }

  private static Set<String> jobs(TableMetadata table, @Nullable Snapshot head) {
    Set<String> jobs = new TreeSet<>();
    for (Snapshot snapshot : Labels.ancestors(table, head)) {
      SpanText.RANGES.jobsIn(Labels.of(table, snapshot)).forEach(jobs::add);
      SpanText.HELD.jobsIn(Labels.own(snapshot)).forEach(jobs::add);
    }
    return jobs;
  }
}
