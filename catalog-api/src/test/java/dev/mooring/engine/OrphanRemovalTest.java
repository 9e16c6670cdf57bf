package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.MooringCatalog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Removing the files that a table does not name. */
class OrphanRemovalTest extends MaintenanceFixture {
  private Table table;
  private String orphan;

  @BeforeEach
  void ageATableWithAnOrphan() {
    table = orders();
    table.newAppend().appendFile(realFile(table, "live")).commit();
    orphan = realFile(table, "orphan").location();
    clock.setAhead(Duration.ofDays(4));
  }

  @Test
  void aDryRunNamesWhatARunDeletes() {
    assertThat(maintenance().dryRun().removeOrphans().files()).containsExactly(orphan);
    assertThat(path(orphan)).exists();
    assertThat(maintenance().removeOrphans().files()).containsExactly(orphan);
    assertThat(path(orphan)).doesNotExist();
  }

  @Test
  void youngFilesStay() {
    clock.setAhead(Duration.ofHours(71));
    assertThat(maintenance().removeOrphans().files()).isEmpty();
    assertThat(maintenance().removeOrphans(Duration.ofDays(2)).files()).containsExactly(orphan);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> maintenance().removeOrphans(Duration.ofMinutes(59)));
  }

  @Test
  void whateverAnySnapshotOrTheTableNamesStays() {
    DataFile earlier = realFile(table, "earlier");
    table.newAppend().appendFile(earlier).commit();
    table.newDelete().deleteFile(earlier).commit();
    table.newAppend().appendFile(realFile(table, "staged")).stageOnly().commit();
    table.newAppend().appendFile(realFile(table, "side")).toBranch("side").commit();
    DeleteFile deletes =
        FileMetadata.deleteFileBuilder(table.spec())
            .ofPositionDeletes()
            .withPath(realFile(table, "deletes").location())
            .withFileSizeInBytes(1)
            .withRecordCount(1)
            .build();
    table.newRowDelta().addDeletes(deletes).commit();
    String statistics = write(table.location() + "/metadata/a.stats", "x");
    table
        .updateStatistics()
        .setStatistics(
            new GenericStatisticsFile(
                table.currentSnapshot().snapshotId(), statistics, 1, 1, List.of()))
        .commit();
    write(table.location() + "/metadata/version-hint.text", "1");
    write(table.location() + "/data/.live.parquet.crc", "x");
    write(table.location() + "/_checkpoint/offsets/0", "x");
    String inPartition = write(table.location() + "/data/_day=1/a.parquet", "x");

    assertThat(maintenance().removeOrphans().files()).containsOnly(orphan, inPartition);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file:", "", "s3a://alias", "file:///link"})
  void aFileIsTheSameHoweverItIsSpelt(String root) {
    table.newAppend().appendFile(spelt(root + path(orphan))).commit();
    assertThat(maintenance().removeOrphans().files()).isEmpty();
  }

  @Test
  void anOldFileThatIsCommittedDuringTheSearchStays() {
    String first = metadata(table).previousFiles().get(0).file();
    String copy = first.replaceFirst("-[^/]*$", "-" + UUID.randomUUID() + ".metadata.json");
    write(copy, TableMetadataParser.toJson(metadata(table)));
    Runnable commit = FaultFixture.once(current().newAppend().appendFile(spelt(orphan))::commit);
    WatchedFileIO.beforeRead =
        location -> {
          if (location.equals(copy)) {
            commit.run();
          }
        };
    assertThat(maintenance().removeOrphans().files()).containsExactly(copy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "/inner"})
  void aDirectoryThatAnotherTableUsesIsRefused(String below) {
    catalog.buildTable(RENAMED, SCHEMA).withLocation(table.location() + below).create();
    assertRefused("sales.renamed");
  }

  @Test
  void soIsOneThatAnotherTableWritesItsDataTo() {
    Namespace other = Namespace.of("other");
    catalog.createNamespace(other);
    catalog
        .buildTable(TableIdentifier.of(other, "t"), SCHEMA)
        .withProperty(
            TableProperties.WRITE_DATA_LOCATION, "file:" + path(table.location()) + "/data")
        .create();
    assertRefused("other.t");
  }

  @Test
  void soIsAnyWhileAnotherTableCannotBeLoaded() {
    write(metadata(rival.createTable(RENAMED, SCHEMA)).metadataFileLocation(), "damaged");
    assertRefused("sales.renamed cannot be loaded");
  }

  @Test
  void soIsOneThatHoldsATableOfNoCatalog() {
    catalog.buildTable(RENAMED, SCHEMA).withLocation(table.location()).create();
    catalog.dropTable(RENAMED, false);
    assertRefused("belongs to another table");
  }

  @Test
  void soIsOneWhereTheTableHasGoneOnInAnotherCatalog() {
    MooringCatalog other = open(new ScriptedBackend.Script(new MemoryStore()), Map.of());
    other.createNamespace(SALES);
    appendMany(other.registerTable(ORDERS, metadata(table).metadataFileLocation()), 2);
    assertRefused("another catalog");
  }

  @Test
  void aTableWhoseNameOnlyBeginsAlikeIsNoObstacleAndIsLeftAlone() {
    Table other = catalog.createTable(TableIdentifier.of(SALES, "orders2"), SCHEMA);
    realFile(other, "its");
    assertThat(maintenance().removeOrphans().files()).containsExactly(orphan);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTableThatIsReadShortIsRefused(boolean list) {
    WatchedFileIO.endsEarly = list ? FaultFixture::isManifestList : FaultFixture::isManifest;
    assertRefused("cannot be read whole");
  }

  @Test
  void aTableThatLacksAManifestIsRefused() {
    table.io().deleteFile(manifests().get(0).path());
    assertRefused("cannot be read whole");
  }

  @Test
  void filesThatOthersMayUseAreRefused() {
    script.traits = script.traits.withSharedFiles();
    assertRefused("other references");
    table.updateProperties().set(TableProperties.GC_ENABLED, "false").commit();
    assertRefused("gc.enabled");
  }

  private DataFile spelt(String location) {
    return DataFiles.builder(table.spec()).copy(file("any")).withPath(location).build();
  }

  private void assertRefused(String reason) {
    List<String> before = stored();
    assertThatThrownBy(maintenance()::removeOrphans)
        .isInstanceOf(ValidationException.class)
        .hasMessageContainingAll("sales.orders", reason);
    assertThat(stored()).containsExactlyInAnyOrderElementsOf(before);
  }
}
