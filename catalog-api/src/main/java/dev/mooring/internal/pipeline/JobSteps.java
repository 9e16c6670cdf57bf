package dev.mooring.internal.pipeline;

import dev.mooring.internal.batch.BatchHistory;
import dev.mooring.internal.batch.JobBatch;
import dev.mooring.internal.batch.PositionHistory;
import dev.mooring.internal.batch.Spans;
import dev.mooring.internal.table.ComputedChange;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/** Sets a job's count or positions, as the steps of a {@link ComputedChange} on one base. */
public final class JobSteps {
  private JobSteps() {}

  /** Returns the last batch that main holds, which is the job's count from then on. */
  public static OptionalLong rewind(BaseTable table, String job) {
    TableMetadata now = table.operations().current();
    if (JobBatch.last(now, job).isEmpty()) {
      return OptionalLong.empty();
    }
    ValidationException.check(
        BatchHistory.isKnown(now, job),
        "Cannot rewind job %s on %s: the snapshots that would tell its last batch have expired. Find that batch from the rows, and call resetTo",
        job,
        table.name());
    OptionalLong held = BatchHistory.lastHeld(now, job);
    if (held.isEmpty()) {
      table.newFastAppend().commit();
      ComputedChange.edit(
          table,
          next ->
              TableMetadata.buildFrom(next)
                  .removeProperties(Set.of(JobBatch.property(job)))
                  .build());
    } else if (!held.equals(JobBatch.last(now, job))) {
      reset(table, new JobBatch(job, held.getAsLong()));
    }
    return held;
  }

  public static void reset(BaseTable table, JobBatch last) {
    commitMarker(table, last.label());
    ComputedChange.edit(table, last::mark);
  }

  /** Returns what main holds, which gives the job's positions from then on. */
  public static Spans rewindPositions(BaseTable table, String job) {
    TableMetadata now = table.operations().current();
    Spans held = PositionHistory.held(now, job, table.name());
    if (!held.equals(PositionHistory.counted(now, job))) {
      resetPositions(table, job, held);
    }
    return held;
  }

  public static void resetPositions(BaseTable table, String job, Spans spans) {
    commitMarker(table, PositionHistory.totalLabel(job, spans));
    ComputedChange.edit(table, next -> PositionHistory.store(next, job, spans));
  }

  /**
   * The empty snapshot hides the job's older summaries, and moves main as each count's change must.
   */
  private static void commitMarker(BaseTable table, Map<String, String> labels) {
    AppendFiles marker = table.newFastAppend();
    labels.forEach(marker::set);
    marker.commit();
  }
}
