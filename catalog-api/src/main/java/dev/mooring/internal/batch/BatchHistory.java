package dev.mooring.internal.batch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/** Keeps jobs' counts and positions true while other operations move refs and expire snapshots. */
public final class BatchHistory {
  private BatchHistory() {}

  /**
   * Records the batches and positions that main holds only by their summaries, before those are
   * gone.
   *
   * @param history the version that still has those snapshots
   */
  public static TableMetadata recordCounts(TableMetadata history, TableMetadata result) {
    Map<String, String> counts = new HashMap<>();
    Set<String> jobs = new HashSet<>();
    for (Snapshot snapshot : Labels.ancestors(history, history.currentSnapshot())) {
      JobBatch.jobsIn(Labels.of(history, snapshot)).forEach(jobs::add);
    }
    for (String job : jobs) {
      counts.put(JobBatch.property(job), Long.toString(JobBatch.last(history, job).orElseThrow()));
    }
    counts.entrySet().removeAll(result.properties().entrySet());
    return PositionHistory.record(
        history, TableMetadata.buildFrom(result).setProperties(counts).build());
  }

  /** A branch counts its loads by their summaries alone, so these snapshots must not expire. */
  public static Set<Long> neededByBranch(TableMetadata table, long head) {
    List<Long> walked = new ArrayList<>();
    Set<String> jobs = new HashSet<>();
    int needed = PositionHistory.depthNeeded(table, table.snapshot(head));
    for (Snapshot snapshot : Labels.ancestors(table, table.snapshot(head))) {
      walked.add(snapshot.snapshotId());
      Map<String, String> summary = Labels.of(table, snapshot);
      for (String job : JobBatch.jobsIn(summary).toList()) {
        if (jobs.add(job)
            && !JobBatch.in(summary, job).stream()
                .allMatch(batch -> batch.isDone(table, SnapshotRef.MAIN_BRANCH))) {
          needed = Math.max(needed, walked.size());
        }
      }
    }
    return Set.copyOf(walked.subList(0, needed));
  }

  /** Whether main's retained snapshots show which batch of the job is the last that it holds. */
  public static boolean isKnown(TableMetadata table, String job) {
    boolean reachesRoot = true;
    for (Snapshot snapshot : Labels.ancestors(table, table.currentSnapshot())) {
      if (!JobBatch.in(Labels.of(table, snapshot), job).isEmpty()) {
        return true;
      }
      if (Labels.original(table, snapshot).isEmpty()) {
        return false;
      }
      reachesRoot = snapshot.parentId() == null;
    }
    return reachesRoot;
  }

  /** The last batch whose rows main holds, which after a rollback is below the job's count. */
  public static OptionalLong lastHeld(TableMetadata table, String job) {
    return isKnown(table, job)
        ? JobBatch.newestFrom(table, table.currentSnapshot(), job)
        : JobBatch.last(table, job);
  }

  /**
   * Refuses to copy a load to main twice, or ahead of an earlier one, which would count as loaded.
   */
  public static void checkCherryPick(TableMetadata table, long snapshotId) {
    Snapshot picked = table.snapshot(snapshotId);
    if (picked != null) {
      Snapshot parent = Optional.ofNullable(picked.parentId()).map(table::snapshot).orElse(null);
      JobBatch.allOf(table, picked).forEach(batch -> checkPick(table, snapshotId, parent, batch));
      PositionHistory.checkCherryPick(table, picked, parent);
    }
  }

  private static void checkPick(
      TableMetadata table, long snapshotId, @Nullable Snapshot parent, JobBatch batch) {
    OptionalLong held = lastHeld(table, batch.job());
    String refusal = "Cannot cherry-pick snapshot %s, which is %s: %s";
    ValidationException.check(
        !batch.isCoveredBy(held),
        refusal,
        snapshotId,
        batch,
        "main has it, or a later one, already");
    JobBatch.newestFrom(table, parent, batch.job())
        .ifPresent(
            earlier ->
                ValidationException.check(
                    new JobBatch(batch.job(), earlier).isCoveredBy(held),
                    refusal,
                    snapshotId,
                    batch,
                    "batch " + earlier + " comes before it, and is not on main"));
  }
}
