package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.AuditBranch;
import dev.mooring.LoadJob;
import dev.mooring.PositionConflictException;
import dev.mooring.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranges are loaded once, in order and with no gap, however they reach main. */
class PositionsTest extends PositionFixture {
  @Test
  void aRangeIsLoadedOnce() {
    assertThat(job.positions()).isEmpty();
    assertThat(load("a", 0, 10)).isTrue();
    assertThat(load("a", 10, 20)).isTrue();

    assertThat(load("a", 10, 20)).isFalse();
    assertThat(load("a", 5, 15)).isFalse();

    assertThat(storedPositions()).isEqualTo(Map.of("a", 20L));
    assertThat(LoadJob.of(table, "other").positions()).isEmpty();
    assertHoldsExactly("a0-10", "a10-20");
  }

  @Test
  void aGapAnOverlapAndARangeBeforeTheStartAreRefused() {
    load("a", 100, 110);
    Map<String, Long> positions = Map.of("a", 110L);

    assertConflict(range("a", 111, 120), positions);
    assertConflict(range("a", 105, 120), positions);
    assertConflict(range("a", 90, 100), positions);
    assertConflict(range("a", 90, 105), positions);

    assertHoldsExactly("a100-110");
  }

  @Test
  void aCommitThatIsLoadedForSomeSourcesOnlyIsRefusedWhole() {
    load("a", 0, 10);

    assertConflict(Map.of("a", new Range(0, 10), "b", new Range(0, 5)), Map.of("a", 10L));

    assertThat(storedPositions()).isEqualTo(Map.of("a", 10L));
  }

  @Test
  void anEmptyRangeChecksOrStartsItsSource() {
    assertThat(job.commit(range("idle", 7, 7), table.newAppend())).isTrue();
    assertThat(job.commit(range("idle", 7, 7), table.newAppend())).isFalse();
    Map<String, Range> both = Map.of("idle", new Range(7, 7), "a", new Range(0, 10));
    assertThat(job.commit(both, adding("rows"))).isTrue();
    assertThat(job.commit(both, adding("rows"))).isFalse();

    assertConflict(
        Map.of("idle", new Range(8, 8), "a", new Range(10, 20)), Map.of("idle", 7L, "a", 10L));
    assertHoldsExactly("rows");
  }

  @Test
  void rowsThatNoRangeAccountsForAreRefused() {
    load("a", 0, 10);
    assertThatIllegalArgumentException().isThrownBy(() -> load("a", 10, 10));
    assertThatIllegalArgumentException().isThrownBy(() -> job.commit(Map.of(), adding("rows")));
    assertThatIllegalArgumentException().isThrownBy(() -> new Range(-1, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> new Range(2, 1));
  }

  @Test
  void anyTextNamesASource() {
    Map<String, Range> ranges = new HashMap<>();
    for (String name :
        List.of("a=1..2,b", "%41", "A", " ", "+", "..", "\0\n", "\uD83D\uDE00", "€".repeat(400))) {
      ranges.put(name, new Range(ranges.size(), Long.MAX_VALUE));
    }

    assertThat(job.commit(ranges, adding("rows"))).isTrue();

    assertThat(storedPositions()).containsOnlyKeys(ranges.keySet());
    assertThat(job.commit(ranges, adding("rows"))).isFalse();
    assertHiveCanHoldTheProperties();
    for (String name : List.of("", "\uD83D", "x".repeat(401))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> job.commit(range(name, 0, 1), adding("x")));
    }
  }

  @Test
  void thousandsOfSourcesFitHiveAndACommitOfOneStaysSmall() {
    job = LoadJob.of(table, "j".repeat(200));
    Map<String, Range> ranges = new HashMap<>();
    for (int i = 0; i < 5000; i++) {
      ranges.put("orders-" + i, new Range(0, 9));
    }
    job.commit(ranges, adding("all"));
    Map<String, String> before = table.properties();

    load("orders-17", 9, 1_000_000_000_000L);

    assertThat(job.positions()).hasSize(5000).containsEntry("orders-17", 1_000_000_000_000L);
    assertThat(table.properties().entrySet())
        .filteredOn(each -> !each.getValue().equals(before.get(each.getKey())))
        .hasSize(1);
    assertThat(table.currentSnapshot().summary().toString()).hasSizeLessThan(2000);
    assertHiveCanHoldTheProperties();
    job.resetPositions(Map.of());
    assertThat(table.properties().keySet()).noneMatch(key -> key.startsWith("mooring."));
  }

  @Test
  void ofTwoCopiesThatRaceOneLoads() {
    Table theirs = rival.loadTable(ORDERS);
    backend.fates.add(
        after(
            () ->
                LoadJob.of(theirs, "feed")
                    .commit(range("a", 0, 7), theirs.newAppend().appendFile(file("theirs")))));

    assertConflict(range("a", 0, 10), Map.of("a", 7L));

    assertEndsWith("theirs");
  }

  @Test
  void aRetriedOverwriteKeepsWhatARivalLoadedFromAnotherSource() {
    load("a", 0, 10);
    Table theirs = rival.loadTable(ORDERS);
    backend.fates.add(
        after(() -> LoadJob.of(theirs, "feed").commit(range("b", 0, 7), theirs.newAppend())));

    job.commit(range("a", 10, 20), table.newOverwrite().addFile(file("a10-20")));

    assertThat(job.rewindPositions()).isEqualTo(Map.of("a", 20L, "b", 7L));
  }

  @Test
  void afterAnUnknownOutcomeTheSameRangesAreSafe() {
    reopen(IMPATIENT);
    table = catalog.loadTable(ORDERS);
    job = LoadJob.of(table, "feed");
    backend.fates.add(
        replyLostThen(
            () ->
                backend.beforeLoad =
                    () -> {
                      throw new IllegalStateException("down");
                    }));
    assertThatThrownBy(() -> load("a", 0, 10)).isInstanceOf(CommitStateUnknownException.class);
    mend();

    assertThat(load("a", 0, 10)).isFalse();
    assertHoldsExactly("a0-10");
  }

  @Test
  void positionsOutliveAnotherEnginesExpiryAndACompaction() {
    load("a", 0, 10);
    stock().newRewrite().deleteFile(file("a0-10")).addFile(file("packed")).commit();
    expiry(stock()).commit();

    assertThat(storedPositions()).isEqualTo(Map.of("a", 10L));
    assertThat(load("a", 0, 10)).isFalse();
  }

  @Test
  void aTransactionFailsIfAnotherCopyLoadsItsRangesFirst() {
    Transaction transaction = table.newTransaction();
    LoadJob.of(transaction.table(), "feed")
        .commit(range("a", 0, 10), transaction.newAppend().appendFile(file("mine")));
    load("a", 0, 10);

    assertThatThrownBy(transaction::commitTransaction).isInstanceOf(ValidationException.class);
    assertEndsWith("a0-10");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rangesOnABranchCountOnceTheyArePublished(boolean mainHasMoved) {
    load("a", 0, 10);
    AuditBranch audit = AuditBranch.of(table, AUDIT);
    audit.start();
    loadOn(AUDIT, "a", 10, 20);
    loadOn(AUDIT, "a", 20, 30);
    assertThat(loadOn(AUDIT, "a", 10, 20)).isFalse();
    assertThat(job.positions()).isEqualTo(Map.of("a", 10L));
    if (mainHasMoved) {
      load("b", 0, 5);
    }

    audit.publish(audit.head());

    Map<String, Long> expected = mainHasMoved ? Map.of("a", 30L, "b", 5L) : Map.of("a", 30L);
    append(stock(), "later");
    assertThat(job.rewindPositions()).isEqualTo(expected);
    expiry(stock()).commit();
    assertThat(storedPositions()).isEqualTo(expected);
  }

  @Test
  void aBranchWhoseRangesMainHasPartlyLoadedIsNotPublished() {
    AuditBranch audit = AuditBranch.of(table, AUDIT);
    audit.start();
    loadOn(AUDIT, "a", 0, 10);
    load("a", 0, 5);

    assertThatThrownBy(() -> audit.publish(audit.head()))
        .isInstanceOf(PositionConflictException.class);
    assertThat(live(MAIN)).containsExactly("a0-5");
  }

  @Test
  void anExpiryKeepsWhatABranchNeedsToKnowItsPositions() {
    AuditBranch.of(table, AUDIT).start();
    loadOn(AUDIT, "a", 0, 10);
    loadOn(AUDIT, "b", 0, 10);
    appendTo(table, AUDIT, "plain");

    expiry(table).commit();

    assertThat(loadOn(AUDIT, "a", 0, 10)).isFalse();
    assertThat(loadOn(AUDIT, "b", 0, 10)).isFalse();
  }

  @Test
  void rangesAreCherryPickedOnceAndInOrder() {
    AuditBranch audit = AuditBranch.of(table, AUDIT);
    audit.start();
    loadOn(AUDIT, "a", 0, 10);
    long first = audit.head();
    loadOn(AUDIT, "a", 10, 20);
    long second = audit.head();
    append(table, "plain");

    assertThatThrownBy(table.manageSnapshots().cherrypick(second)::commit)
        .isInstanceOf(ValidationException.class);
    table.manageSnapshots().cherrypick(first).commit();
    assertThat(load("a", 10, 15)).isTrue();
    assertThatThrownBy(table.manageSnapshots().cherrypick(second)::commit)
        .isInstanceOf(ValidationException.class);

    assertThat(live(MAIN)).containsExactlyInAnyOrder("plain", "a0-10", "a10-15");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatAnotherEnginePublishesCountsAndOurExpiryKeepsIt(boolean byCherryPick) {
    AuditBranch audit = AuditBranch.of(table, AUDIT);
    audit.start();
    loadOn(AUDIT, "a", 0, 10);
    if (byCherryPick) {
      append(table, "plain");
    }
    stock().manageSnapshots().cherrypick(audit.head()).removeBranch(AUDIT).commit();
    append(stock(), "later");
    assertThat(load("a", 0, 10)).isFalse();

    expiry(table).commit();

    assertThat(table.snapshots()).hasSize(1);
    assertThat(storedPositions()).isEqualTo(Map.of("a", 10L));
  }

  @Test
  void aDamagedPropertyIsRefusedByName() {
    table.updateProperties().set("mooring.positions.0.feed", "a=ten").commit();
    assertThatThrownBy(() -> load("a", 0, 10))
        .isInstanceOf(ValidationException.class)
        .hasMessageContaining("mooring.positions.0.feed");
  }

  private void assertHiveCanHoldTheProperties() {
    assertThat(table.properties())
        .allSatisfy(
            (key, value) -> {
              assertThat(key).hasSizeLessThanOrEqualTo(256);
              assertThat(value).hasSizeLessThanOrEqualTo(4000).isASCII().doesNotContain("\0");
            });
  }
}
