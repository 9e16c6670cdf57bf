package dev.mooring.internal.maintenance;

import dev.mooring.internal.change.DroppedColumns;
import dev.mooring.internal.change.ManifestMerge;
import dev.mooring.internal.commit.CommitPart;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.internal.table.TableCatalog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Merges one tier of main's data manifests. */
final class MergeStep implements Step {
  private static final Duration WAIT_FOR_AN_APPEND = Duration.ofSeconds(2);

  private final TableCatalog tables;
  private final CompletableFuture<?> hurry;

  /** Once {@code hurry} is done, a merge no longer waits for an append to go ahead of. */
  MergeStep(TableCatalog tables, CompletableFuture<?> hurry) {
    this.tables = tables;
    this.hurry = hurry;
  }

  @Override
  public Agenda.Next run(MaintainedTable table, MaintenancePolicy policy, Tally tally) {
    TableMetadata start = table.latest();
    List<List<ManifestFile>> due = due(table.files(), start);
    if (due.isEmpty() || tally.isDryRun()) {
      due.forEach(tier -> tally.merged(tier.size()));
      return Agenda.Next.afterCommit(BETWEEN_LOOKS);
    }
    ManifestMerge merge =
        ManifestMerge.prepare(
            tables.contextOf(table.lane(), table.files(), ManifestMerge.KIND, start), due.get(0));
    table
        .commits()
        .commitBeforeAppend(
            new CommitPart(table.lane(), merge, table.files()), WAIT_FOR_AN_APPEND, hurry);
    tally.merged(merge.merges() ? due.get(0).size() : 0);
    return Agenda.Next.NOW;
  }

  private static List<List<ManifestFile>> due(TableFiles files, TableMetadata table) {
    if (!ManifestMerge.mayMoveMain(table)) {
      return List.of();
    }
    return ManifestTiers.due(
        files.decoded(table.currentSnapshot()).dataManifests(files).stream()
            .filter(each -> DroppedColumns.canRewrite(table, table.spec(each.partitionSpecId())))
            .toList(),
        table.propertyAsLong(
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT));
  }
}
