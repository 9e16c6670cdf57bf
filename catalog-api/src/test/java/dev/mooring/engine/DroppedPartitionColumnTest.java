package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A delete file keeps matching its data file when their manifests are written again. */
class DroppedPartitionColumnTest extends MaintenanceFixture {
  private static final int PARTITIONS = 16;

  private Table table;

  @BeforeEach
  void deleteRowsAndDropTheirPartitionColumn() {
    rival.createTable(ORDERS, SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("note").build());
    table = catalog.loadTable(ORDERS);
    for (int i = 0; i < PARTITIONS; i++) {
      table.newFastAppend().appendFile(fileIn(i)).commit();
    }
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofEqualityDeletes(1)
                .withPath("/data/deletes.parquet")
                .withPartitionPath("note=0")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
    table.updateSpec().removeField("note").commit();
    table.updateSchema().deleteColumn("note").commit();
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "rewrite", "cherry-pick", "maintenance"})
  void theDeleteStillApplies(String operation) {
    switch (operation) {
      case "append" -> table.newAppend().appendFile(newFile()).commit();
      case "rewrite" -> table.rewriteManifests().clusterBy(file -> 0).commit();
      case "cherry-pick" -> {
        AppendFiles staged = table.newFastAppend().appendFile(newFile()).stageOnly();
        long id = staged.apply().snapshotId();
        staged.commit();
        table.newFastAppend().commit();
        table.manageSnapshots().cherrypick(id).commit();
      }
      default -> maintenance().run();
    }

    assertThat(manifests()).hasSizeLessThan(PARTITIONS);
    assertThat(current().currentSnapshot().schemaId()).isEqualTo(table.schema().schemaId());
    assertThat(current().schemas()).hasSize(2);
    assertThat(filesWithDeletes()).containsExactly("/data/0.parquet");
  }

  @Test
  void anExpiryKeepsTheSchemaThatTellsTheColumnsType() {
    table.newFastAppend().commit();
    FaultFixture.expiry(table).cleanExpiredMetadata(true).commit();

    table.newAppend().appendFile(newFile()).commit();

    assertThat(filesWithDeletes()).containsExactly("/data/0.parquet");
  }

  @Test
  void ifAnotherEngineHasRemovedThatSchemaMaintenanceLeavesTheManifestsAlone() {
    table.newFastAppend().commit();
    Table stock = new BaseTable(new StockOperations(store, ORDERS), "stock");
    FaultFixture.expiry(stock).cleanExpiredMetadata(true).commit();

    assertThat(maintenance().run().mergedManifests()).isZero();
    assertThat(filesWithDeletes()).containsExactly("/data/0.parquet");
  }

  private DataFile newFile() {
    return DataFiles.builder(table.spec())
        .withPath("/data/new.parquet")
        .withFileSizeInBytes(1)
        .withRecordCount(1)
        .build();
  }

  private DataFile fileIn(int partition) {
    return DataFiles.builder(table.spec())
        .withPath("/data/" + partition + ".parquet")
        .withPartitionPath("note=" + partition)
        .withFileSizeInBytes(1)
        .withRecordCount(1)
        .build();
  }

  private List<String> filesWithDeletes() {
    try (CloseableIterable<FileScanTask> tasks = current().newScan().planFiles()) {
      return StreamSupport.stream(tasks.spliterator(), false)
          .filter(task -> !task.deletes().isEmpty())
          .map(task -> task.file().location())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
