package dev.mooring.internal.change;

import dev.mooring.internal.batch.BatchHistory;
import dev.mooring.internal.commit.StagedChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** The calls on {@link ManageSnapshots}: branches, tags, rollbacks and cherry-picks. */
final class RefChange extends RecordedChange {
  RefChange(OperationContext context, List<RecordedCall> calls) {
    super(context, calls);
  }

  @Override
  public Cost cost() {
    return lastCall("cherrypick").isPresent() ? Cost.MODERATE : Cost.SMALL;
  }

  @Override
  StagedChange replay(TableMetadata base) {
    Set<String> earlier = files.written();
    List<Snapshot> added = new ArrayList<>();
    TableMetadata result = base;
    // A call that can make a snapshot ends Iceberg's builder, so it gets one to itself.
    List<RecordedCall> run = new ArrayList<>();
    for (RecordedCall call : calls) {
      if (call.is("cherrypick")
          || (branchesFromMain(call) && context.start().currentSnapshot() == null)) {
        result = apply(run, base, result, added);
        run.clear();
        if (call.is("cherrypick")) {
          BatchHistory.checkCherryPick(result, (Long) call.argument(0));
        }
        result = apply(List.of(call), base, result, added);
      } else {
        run.add(call);
      }
    }
    result = apply(run, base, result, added);
    RefConflicts.check(calls, context.start(), base, result);
    if (!Objects.equals(result.currentSnapshot(), base.currentSnapshot())) {
      result = BatchHistory.recordCounts(result, result);
    }
    return withSnapshots(result, added, files.writtenSince(earlier));
  }

  private TableMetadata apply(
      List<RecordedCall> run, TableMetadata base, TableMetadata tip, List<Snapshot> added) {
    if (run.isEmpty()) {
      return tip;
    }
    CapturingOperations operations =
        capturing(forBuilder(tip), context.snapshotId() + added.size());
    ManageSnapshots builder = (ManageSnapshots) context.newBuilder(operations);
    TableMetadata result =
        operations.resultOf(
            () -> {
              run.forEach(call -> make(call, builder, base));
              builder.commit();
            });
    TableMetadata.Builder next = TableMetadata.buildFrom(tip);
    for (MetadataUpdate change : result.changes()) {
      if (change instanceof MetadataUpdate.AddSnapshot add) {
        added.add(DroppedColumns.withSchemaOf(tip, add.snapshot()));
        next.addSnapshot(added.get(added.size() - 1));
      } else {
        change.applyTo(next);
      }
    }
    return next.build();
  }

  /**
   * "At main" and "at that time" mean what the caller saw, unless an earlier call has moved main.
   */
  private void make(RecordedCall call, ManageSnapshots builder, TableMetadata base) {
    Snapshot seen = context.start().currentSnapshot();
    Snapshot now = builder.apply();
    try {
      if (seen == null || (now != null && !now.equals(base.currentSnapshot()))) {
        call.on(builder);
      } else if (branchesFromMain(call)) {
        builder.createBranch((String) call.argument(0), seen.snapshotId());
      } else if (call.is("rollbackToTime")) {
        seenBefore((Long) call.argument(0), seen)
            .ifPresentOrElse(builder::rollbackTo, () -> call.on(builder));
      } else {
        call.on(builder);
      }
    } catch (IllegalArgumentException e) {
      RefConflicts.checkNamedRefs(call, context.start(), base, e);
      throw e;
    }
  }

  /** A transaction's own snapshots get new times when they are made again. */
  private Optional<Long> seenBefore(long time, Snapshot head) {
    return StreamSupport.stream(
            SnapshotUtil.ancestorsOf(head.snapshotId(), context.start()::snapshot).spliterator(),
            false)
        .filter(snapshot -> snapshot.timestampMillis() < time)
        .max(Comparator.comparingLong(Snapshot::timestampMillis))
        .map(Snapshot::snapshotId);
  }

  static boolean branchesFromMain(RecordedCall call) {
    return call.is("createBranch") && call.arguments().size() == 1;
  }
}
