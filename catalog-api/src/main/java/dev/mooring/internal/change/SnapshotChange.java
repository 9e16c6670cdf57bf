package dev.mooring.internal.change;

import dev.mooring.internal.batch.SnapshotLoads;
import dev.mooring.internal.commit.Offer;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.spi.Metadata;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotAncestryValidator;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** An append, overwrite, delete, row delta or rewrite. */
public final class SnapshotChange extends RecordedChange {
  /** From this many files, Iceberg writes several manifests at once. */
  private static final int MANY_FILES = 10_000;

  private static final Set<String> LIGHT_CALLS =
      Set.of("appendFile", "toBranch", "set", "stageOnly");
  private static final Set<String> BLIND_CALLS = Set.of("appendFile", "toBranch", "set");
  private static final Set<String> PLAIN_CALLS =
      Set.of("appendFile", "toBranch", "scanManifestsWith", "writeManifestsWith");

  /** One of Iceberg's builders, with the version that it was made for. */
  private record Producer(
      PendingUpdate<?> builder,
      CapturingOperations operations,
      TableMetadata madeFor,
      Map<String, String> labels) {}

  /** The builder's stand-ins for snapshots would not equal the user's own. */
  private record OnPlainSnapshots(SnapshotAncestryValidator validator, TableFiles files)
      implements SnapshotAncestryValidator {
    @Override
    public boolean validate(Iterable<Snapshot> ancestors) {
      return validator.validate(
          () ->
              StreamSupport.stream(ancestors.spliterator(), false)
                  .map(files::readableCopy)
                  .iterator());
    }

    @Override
    public String errorMessage() {
      return validator.errorMessage();
    }
  }

  private final boolean mayMerge;
  private final String branch;
  private final Cost cost;

  /** It remembers the manifests that it has rewritten, so that a retry has little left to do. */
  private @Nullable Producer kept;

  private Map<String, String> labels = Map.of();
  private volatile @Nullable Snapshot made;

  SnapshotChange(OperationContext context, List<RecordedCall> calls, boolean mayMerge) {
    super(context, calls);
    this.mayMerge = mayMerge;
    this.branch =
        lastCall("toBranch")
            .map(call -> String.valueOf(call.argument(0)))
            .orElse(SnapshotRef.MAIN_BRANCH);
    if (context.role() == OperationKind.Role.REWRITE || lastCall("validateWith").isPresent()) {
      this.cost = Cost.UNKNOWN;
    } else {
      this.cost = isAppendOf(LIGHT_CALLS) && calls.size() < MANY_FILES ? Cost.SMALL : Cost.MODERATE;
    }
  }

  String branch() {
    return branch;
  }

  /** Whether it only adds files, and nobody has asked for its own snapshot. */
  boolean isPlainAppend() {
    return mayMerge && isAppendOf(PLAIN_CALLS);
  }

  /** The snapshot that carries it, as a version that includes the commit has it. */
  public Snapshot snapshotIn(TableMetadata committed) {
    Snapshot staged = Objects.requireNonNull(made);
    // After a lost reply, the version may be so much later that the snapshot has expired.
    return Objects.requireNonNullElse(committed.snapshot(staged.snapshotId()), staged);
  }

  void shareSnapshotOf(SnapshotChange whole) {
    made = whole.made;
    shareEventsOf(whole);
  }

  /** Takes the snapshot that a server has made for it. */
  Announcement adopt(Snapshot snapshot) {
    made = snapshot;
    return announce(List.of(snapshot));
  }

  boolean isEmptyAppend() {
    return context.role().isAppend()
        && lastCall("appendFile").isEmpty()
        && lastCall("appendManifest").isEmpty();
  }

  /** Stages it as the snapshot that carries these loads. */
  StagedChange stageWith(Metadata base, SnapshotLoads loads, boolean shared) {
    labels = loads.labels(shared);
    StagedChange staged = stage(base);
    return staged.then(StagedChange.of(loads.record(staged.table())));
  }

  private boolean isAppendOf(Set<String> allowed) {
    return context.role().isAppend()
        && calls.stream().allMatch(call -> allowed.contains(call.method().getName()));
  }

  @Override
  public Cost cost() {
    return cost;
  }

  @Override
  public boolean isGroupable() {
    return context.role() != OperationKind.Role.REWRITE;
  }

  @Override
  public boolean appendsToMain() {
    return branch.equals(SnapshotRef.MAIN_BRANCH)
        && isAppendOf(LIGHT_CALLS)
        && lastCall("stageOnly").isEmpty();
  }

  @Override
  public Optional<Merge> startMerge() {
    return isPlainAppend() ? Optional.of(new MergedAppend(this, this)) : Optional.empty();
  }

  @Override
  public Optional<Offer> offer() {
    return mayMerge && calls.size() <= HandOver.MOST_FILES && isAppendOf(BLIND_CALLS)
        ? Optional.of(new AppendOffer(this, null, loaded -> {}))
        : Optional.empty();
  }

  @Override
  public void release() {
    kept = null;
    super.release();
  }

  @Override
  StagedChange replay(TableMetadata base) {
    Set<String> earlier = files.written();
    boolean keep =
        cost != Cost.SMALL
            && hasOnlyCommittedSnapshots(base)
            && hasRowIds(base)
            && !validatesFilter();
    Producer producer = keep ? kept : null;
    if (keep) {
      // A builder that has failed half-way must not run again.
      kept = null;
    }
    if (producer != null
        && producer.labels().equals(labels)
        && hasSameLayout(producer.madeFor(), base)) {
      producer.operations().show(withParent(base));
    } else {
      producer = newProducer(base);
    }
    Snapshot snapshot = DroppedColumns.withSchemaOf(base, (Snapshot) producer.builder().apply());
    made = snapshot;
    TableMetadata.Builder next = TableMetadata.buildFrom(base).assignUUID();
    TableMetadata result =
        (lastCall("stageOnly").isPresent()
                ? next.addSnapshot(snapshot)
                : next.setBranchSnapshot(snapshot, branch))
            .build();
    ReplayConflicts.checkDroppedDeletes(calls, context.files(), result, snapshot);
    // A builder goes on dropping a delete file that it once found obsolete.
    keep &= !snapshot.summary().containsKey(SnapshotSummary.REMOVED_DELETE_FILES_PROP);
    if (keep) {
      kept = producer;
    }
    return withSnapshots(
        result,
        List.of(snapshot),
        keep ? Set.of(snapshot.manifestListLocation()) : files.writtenSince(earlier));
  }

  private Producer newProducer(TableMetadata base) {
    CapturingOperations operations = capturing(withParent(base), context.snapshotId());
    SnapshotUpdate<?> builder = newBuilder(operations, base);
    // An append seldom reads a manifest, so threads would only slow it down.
    int scanners = context.role().isAppend() ? 1 : context.env().parallelism();
    int writers = calls.size() < MANY_FILES ? 1 : context.env().parallelism();
    builder.scanManifestsWith(new PromptExecutor(context.env(), scanners));
    builder.writeManifestsWith(new PromptExecutor(context.env(), writers), writers);
    calls.forEach(
        call ->
            ReplayConflicts.rebase(call, context.start(), base)
                .ifPresent(same -> same.on(builder)));
    lastCall("validateWith")
        .ifPresent(
            call ->
                builder.validateWith(
                    new OnPlainSnapshots(
                        (SnapshotAncestryValidator) call.argument(0), context.files())));
    labels.forEach(builder::set);
    return new Producer(builder, operations, base, labels);
  }

  /**
   * Maintenance merges main's manifests beside the lane, so appends leave them alone. It cannot
   * merge a branch's, whose head an audit relies on, so there all appends do.
   */
  private SnapshotUpdate<?> newBuilder(CapturingOperations operations, TableMetadata base) {
    if (!context.role().isAppend()
        || context.maintenance().ifEnabled(new Metadata.OfTable(base)).isEmpty()) {
      return (SnapshotUpdate<?>) context.newBuilder(operations);
    }
    Table table = operations.asTable(context.tableName());
    return branch.equals(SnapshotRef.MAIN_BRANCH) ? table.newFastAppend() : table.newAppend();
  }

  /** A small append reads no snapshot but its parent. */
  private TableMetadata withParent(TableMetadata base) {
    return cost == Cost.SMALL
        ? forBuilderOn(base, SnapshotUtil.latestSnapshot(base, branch))
        : forBuilder(base);
  }

  /**
   * A builder remembers each manifest's sequence number and first row id by its path. Those of
   * manifests that are not committed yet change from one attempt to the next (rule 9).
   */
  private static boolean hasOnlyCommittedSnapshots(TableMetadata base) {
    return base.changes().isEmpty()
        ? base.metadataFileLocation() != null
        : base.changes().stream().noneMatch(MetadataUpdate.AddSnapshot.class::isInstance);
  }

  /** A builder would demand that the files which its filter once matched are still there. */
  private boolean validatesFilter() {
    return calls.stream().anyMatch(call -> call.method().getName().endsWith("RowFilter"))
        && calls.stream()
            .anyMatch(
                call -> call.method().getName().matches("validate(FilesExist|NoConflicting.*)"));
  }

  /** After an upgrade to format 3, old manifests get their row ids from whoever commits first. */
  private boolean hasRowIds(TableMetadata base) {
    Snapshot parent = SnapshotUtil.latestSnapshot(base, branch);
    return base.formatVersion() < 3 || parent == null || parent.firstRowId() != null;
  }

  private static boolean hasSameLayout(TableMetadata one, TableMetadata other) {
    return one.formatVersion() == other.formatVersion()
        && one.currentSchemaId() == other.currentSchemaId()
        && one.specs().equals(other.specs());
  }
}
