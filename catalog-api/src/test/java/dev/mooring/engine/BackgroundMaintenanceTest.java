package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mooring.Logs;
import dev.mooring.MaintenanceReport;
import dev.mooring.MooringCatalog;
import dev.mooring.spi.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Maintenance beside the writers. */
class BackgroundMaintenanceTest extends MaintenanceFixture {
  private static final Map<String, String> TIGHT =
      Map.of(ENABLED, "true", MAX_SNAPSHOTS, "3", MIN_HISTORY, "0");

  @Test
  void itKeepsATableSmallWithNoCallOfItsOwn() {
    reopen(TIGHT);
    String[] names = appendMany(orders(), 40);

    Caller.await("the table is small", () -> snapshotCount() == 3 && unmergedOf(40) < 16);

    catalog.close();
    assertHoldsExactly(names);
    assertThat(writes).filteredOn(write -> write.groupSize() == 0).isNotEmpty();
  }

  @Test
  void aMergeThatNoCommitFollowsLeavesNoSnapshotTooMany() {
    reopen(TIGHT);
    appendMany(orders(), 16);

    Caller.await("they are merged", () -> unmergedOf(16) == 0);
    Caller.await("three snapshots are left", () -> snapshotCount() == 3);
    assertThat(manifests()).hasSize(1);
  }

  @Test
  void historyThatWasTooYoungGoesLaterWithoutAnotherCommit() {
    appendMany(orders(ENABLED, "true", MAX_SNAPSHOTS, "1", MIN_HISTORY, "300"), 3);
    Caller.await("one snapshot is left", () -> snapshotCount() == 1);
    assertThat(names(current())).hasSize(3);
  }

  @Test
  void aJobThatCommitsOnceAndEndsStillMaintains() {
    appendMany(orders(), 10);
    reopen(TIGHT);
    append(catalog.loadTable(ORDERS), "last");
    catalog.close();
    assertThat(snapshotCount()).isEqualTo(3);
  }

  @Test
  void suchAJobMergesEveryTierThatIsFull() {
    Table table = orders();
    for (int round = 0; round < 16; round++) {
      AppendFiles append = table.newFastAppend();
      for (int i = 0; i < 16; i++) {
        append.appendFile(file(round + "-" + i));
      }
      append.commit();
    }
    appendMany(table, 15);
    reopen(Map.of(ENABLED, "true"));
    append(catalog.loadTable(ORDERS), "last");
    catalog.close();
    assertThat(manifests()).hasSize(1);
  }

  @Test
  void aMergeMovesMainOnlyTogetherWithTheCallersNextAppend() {
    Table table = orders(ENABLED, "true");
    CountDownLatch parked = clock.neverTimeOut(Duration.ofSeconds(2));
    appendMany(table, 16);
    long own = table.currentSnapshot().snapshotId();
    Caller.await("the merge is prepared", () -> parked.getCount() == 0);
    assertThat(current().currentSnapshot().snapshotId()).isEqualTo(own);

    append(table, "next");

    assertThat(table.currentSnapshot().operation()).isEqualTo("append");
    assertThat(manifests()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"false, , 11", "false, true, 3", "true, false, 11"})
  void aTablesPropertyOutranksTheCatalogs(String ofCatalog, String ofTable, int snapshots) {
    rival.createTable(ORDERS, SCHEMA);
    appendMany(current(), 10);
    reopen(Map.of(ENABLED, ofCatalog, MAX_SNAPSHOTS, "3", MIN_HISTORY, "0"));
    Transaction transaction = catalog.loadTable(ORDERS).newTransaction();
    if (ofTable != null) {
      transaction.updateProperties().set(ENABLED, ofTable).commit();
    }
    append(transaction.table(), "last");
    transaction.commitTransaction();
    catalog.close();
    assertThat(snapshotCount()).isEqualTo(snapshots);
  }

  @Test
  void anExpiryThatMeetsATableWhereItWasTurnedOffDoesNothing() {
    appendMany(orders(), 10);
    reopen(TIGHT);
    script.fates.add(Supplier::get);
    script.fates.add(after(() -> current().updateProperties().set(ENABLED, "false").commit()));
    append(catalog.loadTable(ORDERS), "last");
    catalog.close();
    assertThat(snapshotCount()).isEqualTo(11);
  }

  @Test
  void itsFailureIsReportedAndFailsNoCommit() {
    appendMany(orders(), 10);
    reopen(TIGHT);
    Table table = catalog.loadTable(ORDERS);
    script.fates.add(Supplier::get);
    script.fates.add(delivery -> Outcome.refused(new ForbiddenException("no expiry")));

    append(table, "a");
    Caller.await("a report", () -> !work.isEmpty());
    append(table, "b");

    assertThat(work.get(0).failure()).containsInstanceOf(ForbiddenException.class);
    assertThat(names(current())).hasSize(12);
  }

  @Test
  void commitsGoOnWhileItsStorageRequestsStall() {
    appendMany(orders(), 10);
    reopen(TIGHT);
    Table table = catalog.loadTable(ORDERS);
    Gate gate = new Gate();
    WatchedFileIO.beforeDelete = location -> gate.pass();
    append(table, "a");
    gate.awaitArrival();

    append(table, "b");

    assertThat(names(current())).hasSize(12);
    gate.open();
  }

  @Test
  void severalInstancesMaintainOneTableAtOnce() {
    orders();
    List<MooringCatalog> instances =
        Stream.generate(() -> open(new ScriptedBackend.Script(store), TIGHT)).limit(3).toList();
    List<String> names = new CopyOnWriteArrayList<>();
    List<Caller> writers = new ArrayList<>();
    for (MooringCatalog instance : instances) {
      Table table = instance.loadTable(ORDERS);
      writers.add(
          Caller.start(
              () -> {
                for (int i = 0; i < 60; i++) {
                  names.add(instance.name() + i);
                  append(table, instance.name() + i);
                }
              }));
    }
    writers.forEach(Caller::assertSucceeds);
    Caller.await("the table is small", () -> snapshotCount() == 3);
    instances.forEach(MooringCatalog::close);

    assertThat(names(current())).containsExactlyInAnyOrderElementsOf(names);
  }

  @ParameterizedTest
  @CsvSource({", 2", "chain, 4"})
  void itMakesMergeTheDefaultGrouping(String grouping, int snapshots) {
    reopen(grouping == null ? Map.of() : Map.of("commit.grouping", grouping));
    Table table = orders(ENABLED, "true");
    List<Caller> waiting = new CopyOnWriteArrayList<>();
    script.fates.add(
        after(
            () ->
                Stream.of("b", "c", "d")
                    .forEach(name -> waiting.add(Caller.queue(() -> append(table, name))))));

    append(table, "a");
    waiting.forEach(Caller::assertSucceeds);

    assertThat(snapshotCount()).isEqualTo(snapshots);
  }

  @Test
  void aMalformedPropertyTurnsItOffWithOneWarningAndCanBeMended() {
    reopen(TIGHT);
    Table table = orders(MIN_HISTORY, "1h");

    assertThat(Logs.during(() -> appendMany(table, 5))).containsOnlyOnce(MIN_HISTORY);
    assertThatIllegalArgumentException()
        .isThrownBy(maintenance()::run)
        .withMessageContaining(MIN_HISTORY);
    assertThat(snapshotCount()).isEqualTo(5);

    table.updateProperties().remove(MIN_HISTORY).commit();
    catalog.close();
    assertThat(snapshotCount()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({ENABLED + ", yes", MAX_SNAPSHOTS + ", 0", MIN_HISTORY + ", -1"})
  void aMalformedSettingIsRefusedByName(String key, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> reopen(Map.of(key, value)))
        .withMessageContaining(key);
  }

  @Test
  void withoutItOneWarningNamesTheSettingWhenMetadataGrowsLarge() {
    Table table = orders();
    Runnable bulky = () -> table.newAppend().set("note", "x".repeat(400_000)).commit();

    assertThat(Logs.during(() -> Collections.nCopies(2, bulky).forEach(Runnable::run))).isEmpty();
    assertThat(Logs.during(() -> Collections.nCopies(3, bulky).forEach(Runnable::run)))
        .containsOnlyOnce(ENABLED + "=true");
  }

  /** How many manifests are left of so many. */
  private int unmergedOf(int manifests) {
    return manifests - work.stream().mapToInt(MaintenanceReport::mergedManifests).sum();
  }
}
