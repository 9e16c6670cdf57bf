package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.AuditBranch;
import dev.mooring.Logs;
import dev.mooring.Maintenance;
import dev.mooring.MaintenanceReport;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one run expires, and which files go with that. */
class MaintenanceExpiryTest extends MaintenanceFixture {
  @Test
  void aDryRunChangesNothingAndNamesWhatARunThenDeletes() {
    String[] names = appendMany(orders(MAX_SNAPSHOTS, "2"), 6);
    assertThat(maintenance().run().expiredSnapshots()).isZero();
    clock.setAhead(AN_HOUR);
    List<String> before = stored();

    MaintenanceReport dry = maintenance().dryRun().run();
    assertThat(stored()).containsExactlyInAnyOrderElementsOf(before);
    assertThat(work).isEmpty();
    MaintenanceReport real = maintenance().run();

    assertThat(List.of(dry.isDryRun(), real.isDryRun())).containsExactly(true, false);
    assertThat(real.expiredSnapshots()).isEqualTo(dry.expiredSnapshots()).isEqualTo(4);
    assertThat(real.files()).hasSize(4).containsExactlyInAnyOrderElementsOf(dry.files());
    assertThat(work).containsExactly(real);
    assertHoldsExactly(names);
  }

  @Test
  void aReplacedDataFileGoesWithTheLastSnapshotThatHasIt() {
    Table table = orders(MAX_SNAPSHOTS, "1");
    DataFile old = realFile(table, "old");
    table.newAppend().appendFile(old).commit();
    table.manageSnapshots().createTag("tag", table.currentSnapshot().snapshotId()).commit();
    table.rewriteManifests().clusterBy(file -> 0).commit();
    table.newRewrite().deleteFile(old).addFile(file("new")).commit();
    clock.setAhead(AN_HOUR);

    maintenance().run();
    assertThat(path(old.location())).exists();
    table.manageSnapshots().removeTag("tag").commit();
    maintenance().run();

    assertHoldsExactly("new");
  }

  @Test
  void aTableThatOnlyGrowsIsExpiredWithoutReadingAManifest() {
    appendMany(orders(MAX_SNAPSHOTS, "1"), 16);
    maintenance().run();
    clock.setAhead(AN_HOUR);
    WatchedFileIO.READS.clear();

    assertThat(maintenance().run().files()).filteredOn(FaultFixture::isManifest).hasSize(16);
    assertThat(WatchedFileIO.READS).noneMatch(FaultFixture::isManifest);
  }

  @Test
  void aRetainedListThatCannotBeReadStopsItBeforeAnythingIsOrphaned() {
    Table table = orders(MAX_SNAPSHOTS, "2");
    String[] names = appendMany(table, 4);
    String retained = table.snapshot(table.currentSnapshot().parentId()).manifestListLocation();
    WatchedFileIO.endsEarly = retained::equals;
    clock.setAhead(AN_HOUR);

    assertThatThrownBy(maintenance()::run).hasMessageContaining(retained);

    assertThat(work).singleElement().satisfies(report -> assertThat(report.failure()).isPresent());
    WatchedFileIO.reset();
    assertThat(snapshotCount()).isEqualTo(4);
    assertHoldsExactly(names);
  }

  @Test
  void aTagThatARivalAddsAtTheLastMomentKeepsItsSnapshot() {
    Table table = orders(MAX_SNAPSHOTS, "1");
    String[] names = appendMany(table, 3);
    long first = table.history().get(0).snapshotId();
    script.fates.add(after(() -> current().manageSnapshots().createTag("tag", first).commit()));
    clock.setAhead(AN_HOUR);

    assertThat(maintenance().run().expiredSnapshots()).isOne();

    assertThat(current().snapshot(first)).isNotNull();
    assertHoldsExactly(names);
  }

  @Test
  void anExpiryOfUnknownOutcomeDeletesNothing() {
    reopen(IMPATIENT);
    appendMany(orders(MAX_SNAPSHOTS, "1"), 3);
    List<String> before = stored();
    script.fates.addAll(Collections.nCopies(100, REQUEST_LOST));
    clock.setAhead(AN_HOUR);

    assertThatThrownBy(maintenance()::run).isInstanceOf(CommitStateUnknownException.class);
    assertThat(stored()).containsAll(before);
  }

  @Test
  void failedDeletesAreCounted() {
    appendMany(orders(MAX_SNAPSHOTS, "1"), 3);
    WatchedFileIO.beforeDelete =
        location -> {
          throw new IllegalStateException("denied");
        };
    clock.setAhead(AN_HOUR);
    assertThat(maintenance().run().failedDeletes()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"false, false, 5", "true, true, 1"})
  void nothingIsDeletedWhereOthersMayUseTheFiles(String gc, boolean shared, int snapshotsLeft) {
    if (shared) {
      script.traits = script.traits.withSharedFiles();
    }
    appendMany(
        orders(MAX_SNAPSHOTS, "1", "gc.enabled", gc, "write.metadata.previous-versions-max", "1"),
        5);
    List<String> before = stored();
    clock.setAhead(AN_HOUR);

    assertThat(maintenance().run().files()).isEmpty();

    assertThat(stored()).containsAll(before);
    assertThat(snapshotCount()).isEqualTo(snapshotsLeft);
  }

  @Test
  void snapshotsOutlastTheSearchForEvidenceWhereTheLogDoesNot() {
    Table table =
        orders(
            MAX_SNAPSHOTS,
            "1",
            MIN_HISTORY,
            "0",
            "write.metadata.delete-after-commit.enabled",
            "true");
    appendMany(table, 3);
    assertThat(maintenance().run().expiredSnapshots()).isZero();
    clock.setAhead(Duration.ofMinutes(2));
    assertThat(maintenance().run().expiredSnapshots()).isEqualTo(2);
  }

  @Test
  void aLostReplyIsSettledAlthoughARivalHasExpiredItsSnapshot() {
    Table table =
        orders(MAX_SNAPSHOTS, "1", MIN_HISTORY, "0", "write.metadata.previous-versions-max", "1");
    script.fates.add(
        replyLostThen(
            () -> {
              appendMany(current(), 5);
              assertThat(Maintenance.of(rival, ORDERS).run().expiredSnapshots()).isEqualTo(5);
            }));

    append(table, "ours");

    assertThat(names(current())).containsOnlyOnce("ours").hasSize(6);
  }

  @Test
  void aLongTransactionSupersedesItsParentWhenItCommits() {
    Table table = orders(ENABLED, "true");
    append(table, "a");
    Transaction transaction = table.newTransaction();
    append(transaction.table(), "b");
    long staged = transaction.table().currentSnapshot().timestampMillis();
    Caller.await("the real clock moves on", () -> System.currentTimeMillis() > staged);
    clock.skip(AN_HOUR);

    transaction.commitTransaction();

    assertThat(table.currentSnapshot().timestampMillis()).isGreaterThan(staged);
    assertHoldsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAuditOutlivesAnExpiryAndThenLetsGo(boolean isPlain) {
    Table table = orders(MAX_SNAPSHOTS, "1");
    Runnable expire = isPlain ? () -> FaultFixture.expiry(table).commit() : maintenance()::run;
    clock.setAhead(AN_HOUR);
    AuditBranch audit = AuditBranch.of(table, "audit");
    audit.start();
    Stream.of("x", "y").forEach(name -> FaultFixture.appendTo(table, "audit", name));
    appendMany(table, 3);

    expire.run();
    audit.publish(audit.head());
    expire.run();

    assertThat(snapshotCount()).isOne();
    assertThat(current().properties()).doesNotContainKey("mooring.audit.audit");
    assertHoldsExactly("x", "y", "0", "1", "2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAuditsBranchIsNotAsOldAsTheSnapshotThatItBeginsAt(boolean isPlain) {
    Table table = orders(TableProperties.MAX_REF_AGE_MS, "1");
    append(table, "a");
    Caller.await(
        "it is too old",
        () -> System.currentTimeMillis() > table.currentSnapshot().timestampMillis() + 1);
    AuditBranch.of(table, "audit").start();
    Runnable expire = isPlain ? FaultFixture.expiry(table)::commit : maintenance()::run;

    expire.run();

    assertThat(current().refs()).containsKey("audit");
  }

  @Test
  void aSnapshotThatALaggingBranchHasJustLeftStaysForItsReaders() {
    Table table = orders(ENABLED, "true", MAX_SNAPSHOTS, "1");
    append(table, "a");
    long left = table.currentSnapshot().snapshotId();
    table.manageSnapshots().createBranch("lagging").commit();
    append(table, "b");
    clock.setAhead(AN_HOUR);

    table.manageSnapshots().fastForwardBranch("lagging", "main").commit();
    maintenance().run();
    assertThat(current().snapshot(left)).isNotNull();

    clock.setAhead(AN_HOUR.multipliedBy(2));
    maintenance().run();
    assertThat(current().snapshot(left)).isNull();
    assertThat(current().properties().keySet()).noneMatch(key -> key.startsWith("mooring."));
  }

  @Test
  void aSnapshotThatIsToGoNeedNotBeReadable() {
    Table table = orders(MAX_SNAPSHOTS, "1");
    append(table, "a");
    String list = table.currentSnapshot().manifestListLocation();
    append(table, "b");
    table.io().deleteFile(list);
    clock.setAhead(AN_HOUR);
    assertThat(maintenance().run().expiredSnapshots()).isOne();
  }

  @Test
  void aLongTransactionWithFinishedMetadataStillCommits() {
    Table table = orders(ENABLED, "true");
    append(table, "a");
    Transaction transaction = table.newTransaction();
    append(transaction.table(), "b");
    TableMetadata base = metadata(transaction.table());
    ((BaseTable) transaction.table())
        .operations()
        .commit(base, TableMetadata.buildFrom(base).setProperties(Map.of("k", "v")).build());
    clock.skip(AN_HOUR);

    transaction.commitTransaction();

    assertHoldsExactly("a", "b");
  }

  @Test
  void anAbandonedAuditHoldsNothingAfterItsTime() {
    Table table = orders();
    AuditBranch.of(table, "audit").start();
    appendMany(table, 3);
    clock.setAhead(Duration.ofHours(2));

    FaultFixture.expiry(table).commit();

    assertThat(snapshotCount()).isEqualTo(2);
    assertThat(current().properties()).doesNotContainKey("mooring.audit.audit");
  }

  @Test
  void aSinksMarkIsWarnedOfOnceBeforeItGoes() {
    Table table = orders(MAX_SNAPSHOTS, "1");
    table
        .newAppend()
        .set("flink.max-committed-checkpoint-id", "3")
        .set("flink.job-id", "j")
        .commit();
    appendMany(table, 2);
    clock.setAhead(Duration.ofMinutes(90));

    assertThat(Logs.during(maintenance()::run)).containsOnlyOnce("Flink job j");
    assertThat(Logs.during(maintenance()::run)).isEmpty();
    assertThat(snapshotCount()).isEqualTo(3);
  }
}
