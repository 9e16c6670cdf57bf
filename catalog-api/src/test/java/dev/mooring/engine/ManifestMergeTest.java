package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.AuditBranch;
import dev.mooring.Maintenance;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merging manifests in tiers. */
class ManifestMergeTest extends MaintenanceFixture {
  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "3"})
  void entriesKeepTheirNumbersAndRowIds(String format) {
    String[] names = appendMany(orders("format-version", format), 20);
    List<List<Object>> before = entries();
    assertThat(maintenance().dryRun().run().mergedManifests()).isEqualTo(20);

    assertThat(maintenance().run().mergedManifests()).isEqualTo(20);

    assertThat(manifests()).hasSize(1);
    assertThat(current().currentSnapshot().operation()).isEqualTo("replace");
    assertThat(current().properties())
        .doesNotContainKey(TableProperties.SNAPSHOT_ID_INHERITANCE_ENABLED);
    assertThat(entries()).containsExactlyInAnyOrderElementsOf(before);
    assertHoldsExactly(names);
  }

  @Test
  void aMergedManifestIsLeftAloneUntilItsTierIsFull() {
    Table table = orders();
    for (int round = 1; round <= 16; round++) {
      for (int i = 0; i < 16; i++) {
        table.newFastAppend().appendFile(file(round + "-" + i)).commit();
      }
      assertThat(maintenance().run().mergedManifests()).isEqualTo(round < 16 ? 16 : 32);
      assertThat(manifests()).hasSize(round < 16 ? round : 1);
    }
    assertThat(names(current())).hasSize(256).doesNotHaveDuplicates();
  }

  @Test
  void manifestsOfHalfTheTargetSizeStay() {
    appendMany(orders(TableProperties.MANIFEST_TARGET_SIZE_BYTES, "1000"), 16);
    assertThat(maintenance().run().mergedManifests()).isZero();
  }

  @Test
  void aRivalsAppendIsBuiltUponAndRowIdsStayApart() {
    appendMany(orders("format-version", "3"), 16);
    script.fates.add(after(() -> rivalAppends("rival")));
    maintenance().run();
    rivalAppends("later");

    assertThat(manifests()).hasSize(3);
    assertThat(dataFiles(current()))
        .hasSize(18)
        .extracting(DataFile::firstRowId)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFileThatARivalDeletesMeanwhileDoesNotComeBack() {
    String[] names = appendMany(orders(), 16);
    script.fates.add(after(() -> current().newDelete().deleteFile(file("15")).commit()));

    maintenance().run();

    assertHoldsExactly(Arrays.copyOf(names, 15));
  }

  @Test
  void ofTwoMergesOfTheSameManifestsOneDoesNothingAndLeavesNothing() {
    String[] names = appendMany(orders(), 16);
    script.fates.add(after(Maintenance.of(rival, ORDERS)::run));

    assertThat(maintenance().run().mergedManifests()).isZero();

    assertThat(snapshotCount()).isEqualTo(17);
    assertHoldsExactly(names);
  }

  @Test
  void manifestsOfAnOlderFormatAreWrittenAgainAfterAnUpgrade() {
    appendMany(orders("format-version", "1"), 16);
    script.fates.add(after(() -> current().updateProperties().set("format-version", "2").commit()));

    maintenance().run();

    assertThat(manifests()).hasSize(1);
    assertThat(dataFiles(current())).extracting(DataFile::dataSequenceNumber).containsOnly(0L);
  }

  @Test
  void aFailedUploadCommitsNothingAndLeavesNothing() {
    String[] names = appendMany(orders(), 16);
    WatchedFileIO.beforeWrite =
        location -> {
          if (FaultFixture.isManifest(location)) {
            throw new IllegalStateException("full");
          }
        };

    assertThatThrownBy(maintenance()::run).hasRootCauseMessage("full");

    assertThat(manifests()).hasSize(16);
    assertHoldsExactly(names);
  }

  @Test
  void mainStaysWhereAnAuditOfADeleteBegan() {
    Table table = orders();
    appendMany(table, 16);
    AuditBranch audit = AuditBranch.of(table, "audit");
    script.fates.add(after(AuditBranch.of(current(), "audit")::start));
    maintenance().run();
    table.refresh();
    table.newDelete().deleteFile(file("0")).toBranch("audit").commit();
    maintenance().run();

    audit.publish(audit.head());

    assertThat(names(current())).hasSize(15);
  }

  @Test
  void appendsLeaveMergingToMaintenanceOnMainAndDoItThemselvesOnABranch() {
    Table table = orders(ENABLED, "true", TableProperties.MANIFEST_MIN_MERGE_COUNT, "2");
    Stream.of("a", "b", "c").forEach(name -> append(table, name));
    table.newFastAppend().appendFile(file("d")).toBranch("side").commit();

    assertThat(manifests()).hasSize(3);
    assertThat(table.snapshot("side").allManifests(table.io())).hasSize(1);
  }

  private List<List<Object>> entries() {
    return dataFiles(current()).stream()
        .map(
            file ->
                Arrays.<Object>asList(
                    file.location(),
                    file.dataSequenceNumber(),
                    file.fileSequenceNumber(),
                    file.firstRowId()))
        .toList();
  }
}
