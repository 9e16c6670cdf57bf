package dev.mooring.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.mooring.LoadJob;
import dev.mooring.Range;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionsTest extends LakeTest {
  @BeforeEach
  void createTable() {
    create();
  }

  private RowWriter open() {
    return writer().job("feed").open();
  }

  private static void write(RowWriter writer, long from, long to) {
    range(from, to).forEach(id -> writer.write(row(id, 0), "a", new Range(id, id + 1)));
  }

  private Map<String, Long> committed() {
    return LoadJob.of(rival(), "feed").positions();
  }

  @Test
  void aNewWriterResumesWhereTheLastOneEnded() {
    try (RowWriter writer = open()) {
      assertThat(writer.positions()).isEmpty();
      write(writer, 5, 8);
      writer.write(row(100, 1), "b", new Range(0, 40));
    }
    try (RowWriter writer = open()) {
      assertThat(writer.positions()).isEqualTo(Map.of("a", 8L, "b", 40L));
      write(writer, 8, 9);
    }
    assertThat(committed()).isEqualTo(Map.of("a", 9L, "b", 40L));
    assertThat(ids()).containsExactly(5L, 6L, 7L, 8L, 100L);
  }

  @Test
  void aGapOrOverlapIsRefusedAtOnceAndChangesNothing() {
    try (RowWriter writer = open()) {
      write(writer, 0, 2);
      assertThatThrownBy(() -> write(writer, 3, 4)).hasMessageContaining("leave a gap");
      assertThatThrownBy(() -> write(writer, 1, 2)).hasMessageContaining("overlap");
      write(writer, 2, 3);
    }
    assertThat(ids()).isEqualTo(range(0, 3));
  }

  @Test
  void aBadSourceOrAnEmptyRangeHarmsNoOtherRow() {
    try (RowWriter writer = open()) {
      write(writer, 0, 1);
      assertThatThrownBy(() -> writer.write(row(1, 0), "", new Range(0, 1)))
          .hasMessageContaining("source's name");
      assertThatThrownBy(() -> writer.write(row(1, 0), "a", new Range(1, 1)))
          .hasMessageContaining("empty range");
      writer.flush();
      writer.skip("a", new Range(1, 1));
      writer.flush();
      assertThat(rival().snapshots()).hasSize(1);
      writer.skip("b", new Range(7, 7));
    }
    assertThat(committed()).isEqualTo(Map.of("a", 1L, "b", 7L));
    assertThat(ids()).containsExactly(0L);
  }

  @Test
  void aRefusedRecordTakesItsGroupWithItAndCanBeSkipped() {
    try (RowWriter writer = open()) {
      write(writer, 0, 1);
      writer.flush();
      assertThatThrownBy(
              () -> writer.write(List.of(row(1, 0), record(SCHEMA)), "a", new Range(1, 2)))
          .isInstanceOf(BadValueException.class);
      assertThat(writer.positions()).isEqualTo(Map.of("a", 1L));
      writer.skip("a", new Range(1, 2));
    }
    assertThat(committed()).isEqualTo(Map.of("a", 2L));
    assertThat(ids()).containsExactly(0L);
  }

  @Test
  void aWriterTakesPositionsAlwaysOrNever() {
    try (RowWriter with = open();
        RowWriter without = writer().open()) {
      assertThatThrownBy(() -> with.write(row(1, 0))).hasMessageContaining("needs a source");
      assertThatThrownBy(() -> write(without, 0, 1)).hasMessageContaining("need a job");
    }
    assertThat(rival().snapshots()).isEmpty();
  }

  @Test
  void eachCommitHoldsExactlyTheRowsOfItsPositions() {
    List<Long> surplus = new CopyOnWriteArrayList<>();
    backend.aroundSwap =
        swap -> {
          var outcome = swap.get();
          long rows = Long.parseLong(rival().currentSnapshot().summary().get("total-records"));
          surplus.add(rows - 2 * committed().values().stream().mapToLong(end -> end).sum());
          return outcome;
        };
    ExecutorService threads = Executors.newFixedThreadPool(3);
    try (RowWriter writer = writer().job("feed").commitAtBytes(200_000).open()) {
      Stream.of("a", "b", "c")
          .map(
              source ->
                  CompletableFuture.runAsync(
                      () ->
                          range(0, 2_000)
                              .forEach(
                                  id ->
                                      writer.write(
                                          List.of(row(id, 0), row(id, 1)),
                                          source,
                                          new Range(id, id + 1))),
                      threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
    assertThat(surplus).hasSizeGreaterThan(2).containsOnly(0L);
    assertThat(ids()).hasSize(12_000);
  }

  /** The other copy has loaded less than the zombie holds, the same, or more. */
  @ParameterizedTest
  @ValueSource(longs = {2, 4, 6})
  void aZombieDoublesNothingAndIsToldWhereToResume(long loaded) {
    RowWriter zombie = open();
    write(zombie, 0, 4);
    try (RowWriter other = RowWriter.builder(rival()).job("feed").open()) {
      write(other, 0, loaded);
    }

    RowWriterException stopped = catchThrowableOfType(RowWriterException.class, zombie::close);
    assertThat(stopped)
        .hasCauseInstanceOf(ValidationException.class)
        .hasMessageContaining("Resume at {a=" + loaded + "}");
    assertThat(stopped.resumeAt()).contains(Map.of("a", loaded));
    assertThat(stopped.outcomeUnknown()).isFalse();
    assertThat(ids()).isEqualTo(range(0, loaded));
    assertThat(stored()).hasSize(1);
  }

  @Test
  void aSourceThatWasNeverCommittedResumesWhereItBegan() {
    RowWriter writer = open();
    write(writer, 5, 8);
    backend.refuse(new ValidationException("No"));
    assertThat(catchThrowableOfType(RowWriterException.class, writer::close).resumeAt())
        .contains(Map.of("a", 5L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterAnUnknownOutcomeANewWriterLoadsEachRowOnce(boolean applied) {
    RowWriter first = open();
    write(first, 0, 4);
    backend.loseReply(applied);
    RowWriterException stopped = catchThrowableOfType(RowWriterException.class, first::close);
    assertThat(stopped.outcomeUnknown()).isTrue();
    assertThat(stopped.resumeAt()).isEmpty();

    try (RowWriter next = RowWriter.builder(rival()).job("feed").open()) {
      write(next, next.positions().getOrDefault("a", 0L), 6);
    }
    assertThat(ids()).isEqualTo(range(0, 6));
  }
}
