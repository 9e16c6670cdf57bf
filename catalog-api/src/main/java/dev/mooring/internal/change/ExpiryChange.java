package dev.mooring.internal.change;

import dev.mooring.internal.batch.BatchHistory;
import dev.mooring.internal.commit.CommitResult;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.files.ExpiredFiles;
import dev.mooring.internal.files.FileDeleter;
import dev.mooring.internal.files.ManifestIndex;
import dev.mooring.internal.files.SnapshotReader;
import dev.mooring.internal.retention.AuditHolds;
import dev.mooring.internal.retention.BranchHolds;
import dev.mooring.spi.Metadata;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.ExpireSnapshots.CleanupLevel;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Iceberg chooses the snapshots that expire. Deleting their files is the engine's work. */
final class ExpiryChange extends RecordedChange {
  ExpiryChange(OperationContext context, List<RecordedCall> calls) {
    super(context, calls);
  }

  @Override
  public Cost cost() {
    return lastCall("cleanExpiredMetadata").isPresent() ? Cost.MODERATE : Cost.SMALL;
  }

  @Override
  StagedChange replay(TableMetadata base) {
    CapturingOperations operations = capturing(forBuilder(base), context.snapshotId());
    ExpireSnapshots builder = (ExpireSnapshots) context.newBuilder(operations);
    builder.planWith(new PromptExecutor(context.env(), context.env().parallelism()));
    calls.forEach(call -> call.on(builder));
    TableMetadata proposed = operations.resultOf(builder::commit);

    long now = context.env().currentTimeMillis();
    long auditHold = context.maintenance().auditHold(base);
    Set<Long> named =
        calls.stream()
            .filter(call -> call.is("expireSnapshotId"))
            .map(call -> (Long) call.argument(0))
            .collect(Collectors.toSet());
    Predicate<String> stays =
        name -> proposed.ref(name) != null || AuditHolds.isAuditing(base, name, auditHold, now);
    Set<Long> held = BranchHolds.of(base, stays, named, auditHold, now);
    held.removeIf(id -> proposed.snapshot(id) != null);
    List<Snapshot> expired =
        base.snapshots().stream()
            .filter(
                snapshot ->
                    proposed.snapshot(snapshot.snapshotId()) == null
                        && !held.contains(snapshot.snapshotId()))
            .toList();

    TableMetadata.Builder next = TableMetadata.buildFrom(base);
    base.refs().keySet().stream().filter(stays.negate()).forEach(next::removeRef);
    next.removeSnapshots(expired);
    // Snapshots that are held back may use the schemas and specs that Iceberg found unused.
    proposed.changes().stream()
        .filter(
            change ->
                change instanceof MetadataUpdate.RemoveSchemas
                    || change instanceof MetadataUpdate.RemovePartitionSpecs)
        .filter(change -> held.isEmpty())
        .filter(
            change ->
                change instanceof MetadataUpdate.RemovePartitionSpecs
                    || !DroppedColumns.anyIn(base, proposed.specs()))
        .forEach(change -> change.applyTo(next));
    if (expired.isEmpty()) {
      return StagedChange.of(next.build());
    }
    next.removeProperties(AuditHolds.spentMarks(base, auditHold, now));
    return new StagedChange(
        new Metadata.OfTable(BatchHistory.recordCounts(base, next.build())),
        List.of(
            new StagedChange.Step(
                files, Set::of, Set.of(), result -> deleteFiles(base, expired, result))));
  }

  @SuppressWarnings("unchecked")
  private void deleteFiles(TableMetadata before, List<Snapshot> expired, CommitResult result) {
    Object level = option("cleanupLevel");
    if (context.sharesFiles()
        || level == CleanupLevel.NONE
        || Boolean.FALSE.equals(option("cleanExpiredFiles"))) {
      return;
    }
    SnapshotReader reader =
        new SnapshotReader(context.env(), context.files(), (Executor) option("planWith"));
    FileDeleter deleter =
        new FileDeleter(
            context.env(),
            context.files(),
            (Consumer<String>) option("deleteWith"),
            (Executor) option("executeDeleteWith"));
    new ExpiredFiles(reader, new ManifestIndex(), level == CleanupLevel.METADATA_ONLY)
        .find(before, expired, () -> result.refresh().get().table())
        .forEach(deleter::delete);
  }

  private @Nullable Object option(String name) {
    return lastCall(name).map(call -> call.arguments().get(0)).orElse(null);
  }
}
