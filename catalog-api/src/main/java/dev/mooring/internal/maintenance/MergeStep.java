package dev.mooring.internal.maintenance;

import dev.mooring.internal.change.ManifestMerge;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.internal.table.TableCatalog;
import java.util.List;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Merges one tier of main's data manifests. */
final class MergeStep implements Step {
  private final TableCatalog tables;

  MergeStep(TableCatalog tables) {
    this.tables = tables;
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
    table.commit(merge);
    tally.merged(merge.merges() ? due.get(0).size() : 0);
    return Agenda.Next.NOW;
  }

  private static List<List<ManifestFile>> due(TableFiles files, TableMetadata table) {
    if (!ManifestMerge.mayMoveMain(table)) {
      return List.of();
    }
    return ManifestTiers.due(
        files.decoded(table.currentSnapshot()).dataManifests(files),
        table.propertyAsLong(
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT));
  }
}
