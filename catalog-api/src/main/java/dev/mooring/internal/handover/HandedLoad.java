package dev.mooring.internal.handover;

import dev.mooring.Range;
import dev.mooring.internal.batch.JobBatch;
import dev.mooring.internal.batch.JobRanges;
import dev.mooring.internal.batch.Load;
import dev.mooring.internal.batch.Spans;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a job says of an append: a batch's number, or else its ranges. */
public record HandedLoad(String job, @Nullable Long batch, Map<String, Range> ranges) {
  public HandedLoad {
    Load.checkJobName(job);
    ranges = Map.copyOf(ranges);
    if ((batch == null) == ranges.isEmpty()) {
      throw new IllegalArgumentException("A load has either a batch or ranges");
    }
  }

  public static HandedLoad of(Load load) {
    return load instanceof JobRanges read
        ? new HandedLoad(load.job(), null, read.ranges().bySource())
        : new HandedLoad(load.job(), ((JobBatch) load).number(), Map.of());
  }

  public Load toLoad() {
    return batch == null ? new JobRanges(job, Spans.of(ranges)) : new JobBatch(job, batch);
  }
}
