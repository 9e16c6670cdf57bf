package dev.mooring.internal.pipeline;

import static org.apache.iceberg.SnapshotRef.MAIN_BRANCH;

import dev.mooring.internal.batch.Labels;
import dev.mooring.internal.batch.Load;
import dev.mooring.internal.batch.SnapshotLoads;
import dev.mooring.internal.change.RefConflicts;
import dev.mooring.internal.retention.AuditHolds;
import dev.mooring.internal.table.ComputedChange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;

/** Starts or publishes one branch, as the steps of a {@link ComputedChange} on one base. */
public final class AuditSteps {
  private static final String LOOK_FIRST =
      "Its rows may be on main: look there before you load them again";

  private final BaseTable table;
  private final String branch;

  public AuditSteps(BaseTable table, String branch) {
    this.table = table;
    this.branch = branch;
  }

  public void start() {
    SnapshotRef before = metadata().ref(branch);
    if (before != null && before.isTag()) {
      throw refusal("start", "a tag has that name");
    }
    ComputedChange.ensureSnapshot(table);
    long head = table.currentSnapshot().snapshotId();
    edit(now -> TableMetadata.buildFrom(now).setBranchSnapshot(head, branch).build());
    edit(now -> AuditHolds.begin(now, branch, ComputedChange.currentTimeMillis(table)));
  }

  /** {@code seen} is the table as the caller had it. */
  public void publish(long audited, TableMetadata seen) {
    SnapshotRef ref = metadata().ref(branch);
    if (ref == null && isOnMain(audited)) {
      return;
    }
    if (ref == null || ref.isTag()) {
      throw refusal(
          "publish",
          "there is no such branch, and "
              + (mainIsKnownSince(audited)
                  ? "snapshot " + audited + " is not on main"
                  : "the history that would tell whether snapshot "
                      + audited
                      + " was published has expired. "
                      + LOOK_FIRST));
    }
    if (!RefConflicts.hasSameAncestors(audited, seen, metadata())) {
      throw refusal("publish", "others have committed to it since the audit. Audit it again");
    }
    if (ref.snapshotId() != audited) {
      throw refusal(
          "publish",
          "snapshot %d was audited, but the branch is now at %d. Audit it again"
              .formatted(audited, ref.snapshotId()));
    }
    List<Snapshot> own = sinceMain(audited);
    if (!own.isEmpty()) {
      SnapshotLoads loads = new SnapshotLoads(metadata(), MAIN_BRANCH);
      own.forEach(snapshot -> Load.allOf(metadata(), snapshot).forEach(load -> admit(load, loads)));
      Snapshot main = table.currentSnapshot();
      if (Objects.equals(own.get(0).parentId(), main == null ? null : main.snapshotId())) {
        edit(now -> TableMetadata.buildFrom(now).setBranchSnapshot(audited, MAIN_BRANCH).build());
      } else {
        own.forEach(this::checkReplayable);
        own.forEach(this::replay);
      }
      edit(loads::record);
    }
    edit(now -> TableMetadata.buildFrom(now).removeRef(branch).build());
    edit(now -> AuditHolds.end(now, branch));
  }

  /** The branch's own snapshots, oldest first. */
  private List<Snapshot> sinceMain(long head) {
    // An expired snapshot is still known to be main's while its child names it.
    Set<Long> lineage = new HashSet<>();
    boolean lineageIsWhole = true;
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      lineage.add(snapshot.snapshotId());
      lineageIsWhole = snapshot.parentId() == null;
      if (!lineageIsWhole) {
        lineage.add(snapshot.parentId());
      }
    }
    Set<Long> onceOnMain =
        table.history().stream().map(HistoryEntry::snapshotId).collect(Collectors.toSet());
    Deque<Snapshot> own = new ArrayDeque<>();
    Long id = head;
    while (id != null && !lineage.contains(id)) {
      Snapshot snapshot = table.snapshot(id);
      if (snapshot == null || (snapshot.parentId() == null && !lineageIsWhole)) {
        throw refusal("publish", "the snapshots that link it to main have expired. " + LOOK_FIRST);
      }
      if (onceOnMain.contains(id)) {
        throw refusal("publish", "main was rolled back or replaced since it began. " + LOOK_FIRST);
      }
      own.addFirst(snapshot);
      id = snapshot.parentId();
    }
    // An expired snapshot clears the log before it. If main's line is whole, a rollback dropped
    // that one.
    if (!own.isEmpty()
        && id != null
        && table.snapshot(id) != null
        && !table.history().isEmpty()
        && table.history().get(0).timestampMillis() > own.getFirst().timestampMillis()
        && table.history().get(0).timestampMillis() > table.snapshot(id).timestampMillis()) {
      throw refusal(
          "publish",
          "main was rolled back since it began, and the history of that has expired. "
              + LOOK_FIRST);
    }
    return List.copyOf(own);
  }

  private void checkReplayable(Snapshot snapshot) {
    if (!DataOperations.APPEND.equals(snapshot.operation())) {
      throw refusal(
          "publish",
          "main has moved, and only appends can be replayed on it, but snapshot %d is a %s. Start it again"
              .formatted(snapshot.snapshotId(), snapshot.operation()));
    }
    if (isOnMain(snapshot.snapshotId())) {
      throw refusal(
          "publish",
          "snapshot "
              + snapshot.snapshotId()
              + " is on main already. Start it again, without those rows");
    }
  }

  private void admit(Load load, SnapshotLoads loads) {
    if (!loads.admit(load)) {
      throw refusal("publish", load + ", or a later one, is on main already. Start it again");
    }
  }

  /** One copy for each, naming its source, or older engines' expiry would delete the files. */
  private void replay(Snapshot snapshot) {
    AppendFiles copy = table.newAppend();
    ComputedChange.addedDataFiles(table, snapshot).forEach(copy::appendFile);
    copy.set(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP, Long.toString(snapshot.snapshotId()));
    List<Load> carried = Load.allOf(metadata(), snapshot);
    SnapshotLoads loads = new SnapshotLoads(metadata(), MAIN_BRANCH);
    carried.forEach(load -> admit(load, loads));
    loads.labels(carried.size() > 1).forEach(copy::set);
    copy.commit();
  }

  /** A child names its parent, also after that has expired. */
  private boolean isOnMain(long snapshotId) {
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (snapshot.snapshotId() == snapshotId
          || Objects.equals(snapshot.parentId(), snapshotId)
          || Labels.sourceId(snapshot).equals(Optional.of(snapshotId))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether main's retained history reaches back to before the snapshot, or to its own beginning.
   */
  private boolean mainIsKnownSince(long snapshotId) {
    Snapshot oldest = SnapshotUtil.oldestAncestor(table);
    Snapshot snapshot = table.snapshot(snapshotId);
    return oldest == null
        || oldest.parentId() == null
        || (snapshot != null && oldest.sequenceNumber() < snapshot.sequenceNumber());
  }

  private TableMetadata metadata() {
    return table.operations().current();
  }

  private void edit(UnaryOperator<TableMetadata> step) {
    ComputedChange.edit(table, step);
  }

  private ValidationException refusal(String verb, String why) {
    return new ValidationException(
        "Cannot %s branch %s of %s: %s", verb, branch, table.name(), why);
  }
}
