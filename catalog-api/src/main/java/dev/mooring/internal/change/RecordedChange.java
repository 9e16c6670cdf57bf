package dev.mooring.internal.change;

import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.env.BackgroundTask;
import dev.mooring.internal.files.SnapshotCopies;
import dev.mooring.internal.files.StagedFiles;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.spi.Metadata;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.events.CreateSnapshotEvent;
import org.jspecify.annotations.Nullable;

/**
 * An operation's recorded calls, made again on one of Iceberg's builders for each base. This class
 * serves the operations that only edit metadata; its subclasses serve the others.
 */
public class RecordedChange implements Change {
  final OperationContext context;
  final List<RecordedCall> calls;
  final StagedFiles files;
  private volatile List<CreateSnapshotEvent> events = List.of();

  RecordedChange(OperationContext context, List<RecordedCall> calls) {
    this.context = context;
    this.calls = calls;
    this.files = context.files().newStagedFiles();
  }

  /** An operation that the caller has previewed keeps the snapshot that it was shown. */
  public static RecordedChange of(
      OperationContext context, List<RecordedCall> calls, boolean previewed) {
    return switch (context.role()) {
      case APPEND, FAST_APPEND, ROW_CHANGE, REWRITE ->
          new SnapshotChange(context, calls, !previewed);
      case EXPIRY -> new ExpiryChange(context, calls);
      case REFS -> new RefChange(context, calls);
      case SCHEMA, PARTITIONING, SORT_ORDER, SETTING -> new RecordedChange(context, calls);
    };
  }

  @Override
  public final StagedChange stage(Metadata base) {
    ReplayConflicts.check(context.role(), calls, context.start(), base.asTable());
    base.asTable().snapshots().forEach(context.files()::bindInlineManifests);
    return ClockSkew.explain(
        base.asTable(), () -> replay(base.asTable()), context.env().currentTimeMillis());
  }

  StagedChange replay(TableMetadata base) {
    CapturingOperations operations = capturing(base, context.snapshotId());
    PendingUpdate<?> builder = context.newBuilder(operations);
    calls.forEach(call -> call.on(builder));
    return StagedChange.of(operations.resultOf(builder::commit));
  }

  @Override
  public void release() {
    files.deleteUnused();
    context.draftFiles().deleteUnused();
  }

  /** What listeners are told of the latest attempt. */
  public final Optional<CreateSnapshotEvent> event() {
    return events.stream().findFirst();
  }

  final void shareEventsOf(RecordedChange other) {
    events = other.events;
  }

  final Optional<RecordedCall> lastCall(String name) {
    return calls.stream().filter(call -> call.is(name)).reduce((earlier, later) -> later);
  }

  final CapturingOperations capturing(TableMetadata base, long firstSnapshotId) {
    return new CapturingOperations(
        base, UnaryOperator.identity(), files, CapturingOperations.idsFrom(firstSnapshotId));
  }

  /** The base as a builder may see it: its snapshots read their manifests through the engine. */
  final TableMetadata forBuilder(TableMetadata base) {
    return SnapshotCopies.replace(
        DroppedColumns.restore(base),
        snapshot -> SnapshotCopies.readingFrom(context.files(), snapshot));
  }

  /** The same for a builder that reads one snapshot only. */
  final TableMetadata forBuilderOn(TableMetadata base, @Nullable Snapshot parent) {
    return SnapshotCopies.replace(
        DroppedColumns.restore(base),
        each -> each == parent ? SnapshotCopies.readingFrom(context.files(), each) : each);
  }

  /**
   * Finds in the background which files the new snapshots need. The next commit reads those too.
   */
  final StagedChange withSnapshots(
      TableMetadata result, List<Snapshot> added, Set<String> disposable) {
    Set<String> written = files.written();
    TableFiles table = context.files();
    BackgroundTask<Set<String>> needed =
        table.start(
            () -> {
              Set<String> used = new HashSet<>();
              for (Snapshot snapshot : added) {
                used.add(snapshot.manifestListLocation());
                table
                    .decoded(snapshot)
                    .allManifests(table)
                    .forEach(manifest -> used.add(manifest.path()));
              }
              written.retainAll(used);
              return written;
            });
    return new StagedChange(
        new Metadata.OfTable(result),
        List.of(new StagedChange.Step(files, needed::get, disposable, announce(added))));
  }

  final Announcement announce(List<Snapshot> added) {
    Announcement announcement = Announcement.of(context.tableName(), context.reporter(), added);
    events = announcement.events();
    return announcement;
  }
}
