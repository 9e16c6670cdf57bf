package dev.mooring.internal.batch;

import dev.mooring.PositionConflictException;
import dev.mooring.Range;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** What a job has read for one commit, from each of some sources. */
public record JobRanges(String job, Spans ranges) implements Load {
  static List<JobRanges> allOf(TableMetadata table, Snapshot snapshot) {
    Map<String, String> summary = Labels.of(table, snapshot);
    return SpanText.RANGES
        .jobsIn(summary)
        .map(job -> new JobRanges(job, SpanText.RANGES.read(summary, job)))
        .toList();
  }

  /** Whether it has read nothing, so that a second try at it could not be told from the first. */
  public boolean isEmpty() {
    return ranges.bySource().values().stream().allMatch(range -> range.from() == range.to());
  }

  boolean isCoveredBy(Spans loaded) {
    return ranges.bySource().entrySet().stream()
        .allMatch(range -> loaded.covers(range.getKey(), range.getValue()));
  }

  /** Refuses it unless each range starts at its source's position. */
  void checkContinues(Spans loaded) {
    for (Map.Entry<String, Range> each : ranges.bySource().entrySet()) {
      if (!loaded.isContinuedBy(each.getKey(), each.getValue())) {
        Range span = Objects.requireNonNull(loaded.get(each.getKey()));
        throw new PositionConflictException(
            "Job %s cannot load %s of source %s, which is at %d: %s. Nothing was committed; resume from the job's positions"
                .formatted(
                    job, each.getValue(), each.getKey(), span.to(), why(each.getValue(), span)),
            loaded.positions());
      }
    }
  }

  /** Leaves out the sources that stay where they are. */
  Spans beyond(Spans loaded) {
    Map<String, Range> moved = new LinkedHashMap<>(ranges.bySource());
    moved.entrySet().removeIf(range -> loaded.covers(range.getKey(), range.getValue()));
    return new Spans(moved);
  }

  @Override
  public String toString() {
    Map.Entry<String, Range> first = ranges.bySource().entrySet().iterator().next();
    return "the load of %s of source %s%s by job %s"
        .formatted(first.getValue(), first.getKey(), ranges.size() > 1 ? " and others" : "", job);
  }

  private static String why(Range range, Range span) {
    if (range.from() > span.to()) {
      return "that would leave a gap";
    }
    return range.from() < span.from()
        ? "the job has no record of loading anything before " + span.from()
        : "the commit is partly loaded already";
  }
}
