package dev.mooring.internal.batch;

import dev.mooring.Range;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** Decides which loads go into a branch's next snapshot, and writes down that they did. */
public final class SnapshotLoads {
  private final TableMetadata base;
  private final String branch;
  private final Map<String, JobBatch> firstBatches = new HashMap<>();
  private final Map<String, JobBatch> lastBatches = new HashMap<>();
  private final Map<String, Progress> positions = new HashMap<>();
  private final NavigableSet<Long> handedOver = new TreeSet<>();
  private Map<String, String> ownLabels = Map.of();

  public SnapshotLoads(TableMetadata base, String branch) {
    this.base = base;
    this.branch = branch;
  }

  /**
   * Takes a load in, after those before it. Returns false if it is loaded already.
   *
   * @throws dev.mooring.PositionConflictException if it leaves a gap, or is partly loaded
   */
  public boolean admit(Load load) {
    if (load instanceof JobRanges ranges) {
      return positions.computeIfAbsent(load.job(), Progress::new).admit(ranges);
    }
    JobBatch batch = (JobBatch) load;
    JobBatch last = lastBatches.get(batch.job());
    if (last == null ? batch.isDone(base, branch) : batch.number() <= last.number()) {
      return false;
    }
    firstBatches.putIfAbsent(batch.job(), batch);
    lastBatches.put(batch.job(), batch);
    return true;
  }

  public TableMetadata base() {
    return base;
  }

  /** Takes in an append that was handed over, with what to say if it has the snapshot alone. */
  public void carry(long id, Map<String, String> labelsIfAlone) {
    handedOver.add(id);
    ownLabels = labelsIfAlone;
  }

  /** What the snapshot's summary must say. A shared one holds the rows of several commits. */
  public Map<String, String> labels(boolean shared) {
    Map<String, String> labels = new HashMap<>(shared ? Map.of() : ownLabels);
    labels.putAll(AppendIds.label(handedOver));
    lastBatches.forEach(
        (job, last) ->
            labels.putAll(
                shared
                    ? Objects.requireNonNull(firstBatches.get(job)).sharedLabel(last)
                    : last.label()));
    positions.values().forEach(progress -> progress.label(labels));
    return labels;
  }

  /** Sets the properties of a version that has the snapshot, if that is on main. */
  public TableMetadata record(TableMetadata result) {
    if (!branch.equals(SnapshotRef.MAIN_BRANCH)) {
      return result;
    }
    Map<String, String> counts = new HashMap<>();
    lastBatches.forEach(
        (job, last) -> counts.put(JobBatch.property(job), Long.toString(last.number())));
    TableMetadata recorded =
        counts.isEmpty() ? result : TableMetadata.buildFrom(result).setProperties(counts).build();
    for (Progress progress : positions.values()) {
      recorded = PositionHistory.store(recorded, progress.job, progress.loaded);
    }
    return recorded;
  }

  /** One job's positions before the snapshot, and with the loads so far. */
  private final class Progress {
    private final String job;
    private final boolean followsMain;
    private final HeldSpans held;
    private final Spans before;
    private final Map<String, Range> added = new LinkedHashMap<>();
    private final Spans loaded;

    Progress(String job) {
      Snapshot parent = SnapshotUtil.latestSnapshot(base, branch);
      this.job = job;
      this.followsMain = Objects.equals(parent, base.currentSnapshot());
      this.held = HeldSpans.at(base, parent, job);
      this.before =
          followsMain
              ? PositionHistory.counted(base, job, held)
              : PositionHistory.counted(base, job).with(held.spans());
      this.loaded = new Spans(new LinkedHashMap<>(before.bySource()));
    }

    boolean admit(JobRanges load) {
      if (load.isCoveredBy(loaded)) {
        return false;
      }
      load.checkContinues(loaded);
      Spans moved = load.beyond(loaded);
      moved.addTo(added);
      moved.addTo(loaded.bySource());
      return true;
    }

    void label(Map<String, String> labels) {
      Spans ranges = new Spans(added);
      if (ranges.isEmpty()) {
        return;
      }
      labels.putAll(SpanText.RANGES.write(job, ranges));
      // Main's positions say nothing of what a branch that has left it holds.
      if (held.isKnown() || followsMain) {
        labels.putAll(held.totalAfter(base, job, before, ranges));
      }
    }
  }
}
