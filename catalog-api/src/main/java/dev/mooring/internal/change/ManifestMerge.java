package dev.mooring.internal.change;

import dev.mooring.internal.commit.StagedChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;

/**
 * Replaces some of main's manifests by fewer. They are written beforehand, outside the lane, which
 * then has only a manifest list to write. It does nothing if a rival has replaced one of them.
 */
public final class ManifestMerge extends RecordedChange {
  public static final OperationKind<RewriteManifests> KIND =
      new OperationKind<>(
          RewriteManifests.class, Table::rewriteManifests, OperationKind.Role.REWRITE);

  private final List<ManifestFile> chosen;
  private final List<ManifestFile> merged = new ArrayList<>();
  private volatile boolean merges;

  private ManifestMerge(OperationContext context, List<ManifestFile> chosen) {
    super(context, List.of());
    this.chosen = chosen;
  }

  /** Writes the new manifests, for some of those that the context's start has on main. */
  public static ManifestMerge prepare(OperationContext context, List<ManifestFile> chosen) {
    ManifestMerge merge = new ManifestMerge(context, chosen);
    try {
      merge.write();
      return merge;
    } catch (Throwable failure) {
      merge.release();
      throw failure;
    }
  }

  /** False while a branch or a staged snapshot starts at main: it could not be fast-forwarded. */
  public static boolean mayMoveMain(TableMetadata table) {
    Snapshot head = table.currentSnapshot();
    return head != null
        && table.snapshots().stream()
            .noneMatch(snapshot -> Objects.equals(snapshot.parentId(), head.snapshotId()))
        && table.refs().values().stream()
                .filter(ref -> ref.isBranch() && ref.snapshotId() == head.snapshotId())
                .count()
            == 1;
  }

  /** Whether the latest attempt replaced the manifests. */
  public boolean merges() {
    return merges;
  }

  @Override
  public boolean isMaintenance() {
    return true;
  }

  @Override
  StagedChange replay(TableMetadata base) {
    merges =
        base.formatVersion() == context.start().formatVersion()
            && mayMoveMain(base)
            && identities(dataManifests(base.currentSnapshot())).containsAll(identities(chosen))
            && onlyOnce(base);
    if (!merges) {
      return StagedChange.of(base);
    }
    RewriteManifests builder = newBuilder(base, 1);
    chosen.forEach(builder::deleteManifest);
    merged.forEach(builder::addManifest);
    Snapshot snapshot = DroppedColumns.withSchemaOf(base, builder.apply());
    TableMetadata result =
        TableMetadata.buildFrom(base).setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH).build();
    return withSnapshots(result, List.of(snapshot), Set.of(snapshot.manifestListLocation()));
  }

  /** Iceberg would take out both uses of a manifest that was appended again meanwhile. */
  private boolean onlyOnce(TableMetadata base) {
    Set<ManifestFile> byPath = Set.copyOf(chosen);
    return dataManifests(base.currentSnapshot()).stream().filter(byPath::contains).count()
        == chosen.size();
  }

  private void write() {
    Snapshot draft =
        newBuilder(context.start(), context.env().parallelism())
            .rewriteIf(Set.copyOf(chosen)::contains)
            .clusterBy(file -> 0)
            .apply();
    dataManifests(draft).stream()
        .filter(manifest -> Objects.equals(manifest.snapshotId(), draft.snapshotId()))
        .forEach(manifest -> merged.add(uncommitted(manifest)));
    files.await(merged.stream().map(ManifestFile::path).collect(Collectors.toSet()));
  }

  private RewriteManifests newBuilder(TableMetadata base, int threads) {
    // Format 1 would copy each new manifest to give its entries an id that they have already.
    TableMetadata inheriting =
        TableMetadata.buildFrom(base)
            .setProperties(Map.of(TableProperties.SNAPSHOT_ID_INHERITANCE_ENABLED, "true"))
            .build();
    TableMetadata shown = forBuilderOn(inheriting, base.currentSnapshot());
    return ((RewriteManifests) context.newBuilder(capturing(shown, context.snapshotId())))
        .scanManifestsWith(new PromptExecutor(context.env(), threads));
  }

  private List<ManifestFile> dataManifests(Snapshot snapshot) {
    return context.files().decoded(snapshot).dataManifests(context.files());
  }

  /** All that a manifest's entries inherit from the list that names it. */
  private static Set<List<?>> identities(List<ManifestFile> manifests) {
    return manifests.stream()
        .map(
            each ->
                Arrays.asList(
                    each.path(), each.snapshotId(), each.sequenceNumber(), each.firstRowId()))
        .collect(Collectors.toSet());
  }

  /** Without the numbers that the draft gave it, which the real snapshot must give afresh. */
  private static ManifestFile uncommitted(ManifestFile manifest) {
    ManifestFile copy = GenericManifestFile.copyOf(manifest).withSnapshotId(null).build();
    List<Types.NestedField> fields = ManifestFile.schema().columns();
    ((StructLike) copy).set(fields.indexOf(ManifestFile.SEQUENCE_NUMBER), -1L);
    ((StructLike) copy).set(fields.indexOf(ManifestFile.FIRST_ROW_ID), null);
    return copy;
  }
}
