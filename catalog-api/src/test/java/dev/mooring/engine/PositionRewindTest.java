package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Range;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After a rollback, a job resumes from what main really holds, or is told that nobody knows. */
class PositionRewindTest extends PositionFixture {
  @Test
  void onlyTheLostRangesAreLoadedAgain() {
    load("a", 0, 10);
    long survivor = head();
    load("a", 10, 20);
    load("b", 0, 5);
    stock().manageSnapshots().rollbackTo(survivor).commit();
    assertThat(job.positions()).isEqualTo(Map.of("a", 20L, "b", 5L));

    assertThat(job.rewindPositions()).isEqualTo(Map.of("a", 10L));

    assertThat(storedPositions()).isEqualTo(Map.of("a", 10L));
    assertThat(load("a", 0, 10)).isFalse();
    assertThat(load("a", 10, 20)).isTrue();
    assertThat(load("b", 0, 5)).isTrue();
    assertHoldsExactly("a0-10", "a10-20", "b0-5");
  }

  @Test
  void whenNothingWasLostNothingIsCommitted() {
    assertThat(job.rewindPositions()).isEmpty();
    load("a", 0, 10);
    long before = head();
    assertThat(job.rewindPositions()).isEqualTo(Map.of("a", 10L));
    assertThat(head()).isEqualTo(before);
  }

  @Test
  void afterAReplaceNoPositionIsLeft() {
    load("a", 0, 10);
    catalog.buildTable(ORDERS, SCHEMA).replaceTransaction().commitTransaction();
    assertThat(job.rewindPositions()).isEmpty();
    assertThat(load("a", 0, 10)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 500})
  void sourcesThatWereIdleForAllRetainedHistoryKeepTheirPositions(int idle) {
    Map<String, Range> ranges = new HashMap<>();
    Map<String, Long> expected = new HashMap<>(Map.of("a", 80L));
    for (int i = 0; i < idle; i++) {
      ranges.put("idle" + i, new Range(0, 3));
      expected.put("idle" + i, 3L);
    }
    job.commit(ranges, adding("idle"));
    for (int i = 0; i < 80; i++) {
      load("a", i, i + 1);
    }
    long survivor = head();
    load("idle0", 3, 9);
    expiry(stock()).retainLast(70).commit();
    stock().manageSnapshots().rollbackTo(survivor).commit();

    assertThat(job.rewindPositions()).isEqualTo(expected);
  }

  @Test
  void aJobThatLoadedOnPastLostRowsIsRefusedEvenAfterAnExpiry() {
    load("a", 0, 10);
    long survivor = head();
    load("a", 10, 20);
    table.manageSnapshots().rollbackTo(survivor).commit();
    load("a", 20, 30);
    load("a", 30, 40);
    expiry(stock()).commit();

    assertThatThrownBy(job::rewindPositions)
        .isInstanceOf(ValidationException.class)
        .hasMessageContaining("source a was loaded on from 20");
    assertThat(job.positions()).isEqualTo(Map.of("a", 40L));
  }

  @Test
  void loadsOfOtherSourcesAfterARollbackDoNotHideIt() {
    load("a", 0, 10);
    long survivor = head();
    load("a", 10, 20);
    table.manageSnapshots().rollbackTo(survivor).commit();
    load("b", 0, 5);
    expiry(stock()).commit();

    assertThat(job.rewindPositions()).isEqualTo(Map.of("a", 10L, "b", 5L));
  }

  @Test
  void undoingTheRollbackMakesItsRangesCountAgain() {
    load("a", 0, 10);
    long survivor = head();
    load("b", 0, 5);
    load("a", 10, 20);
    long newest = head();
    table.manageSnapshots().rollbackTo(survivor).commit();
    job.rewindPositions();

    stock().manageSnapshots().setCurrentSnapshot(newest).commit();

    assertThat(job.positions()).isEqualTo(Map.of("a", 20L, "b", 5L));
  }

  @Test
  void whereExpiredHistoryCannotTellTheCallerSetsThePositions() {
    load("a", 0, 10);
    long survivor = appendTo(table, MAIN, "plain");
    expiry(table).commit();
    load("a", 10, 20);
    load("b", 0, 5);
    table.manageSnapshots().rollbackTo(survivor).commit();
    assertThatThrownBy(job::rewindPositions)
        .isInstanceOf(ValidationException.class)
        .hasMessageContaining("resetPositions");

    job.resetPositions(Map.of("a", 10L));

    assertThat(storedPositions()).isEqualTo(Map.of("a", 10L));
    assertThat(load("a", 10, 20)).isTrue();
    assertThat(job.rewindPositions()).isEqualTo(Map.of("a", 20L));
  }

  @Test
  void whatAResetSkipsDoesNotPassForLoaded() {
    load("a", 0, 10);
    job.resetPositions(Map.of("a", 100L));
    assertConflict(range("a", 10, 20), Map.of("a", 100L));
  }
}
