package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.LoadJob;
import dev.mooring.PositionConflictException;
import dev.mooring.Range;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's submissions apply in order, and none passes over one that did not. */
class JobSubmitTest extends SubmitFixture {
  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge", "off"})
  void aFailureStopsThatJobsLaterSubmissionsAndNoOthers(String grouping) {
    start(grouping);
    LoadJob job = feed();
    Gate lane = holdLane(table);
    CompletableFuture<Boolean> first = job.submit(1, adding("1"));
    CompletableFuture<Boolean> refused = job.submit(2, invalid());
    CompletableFuture<Boolean> later = job.submit(3, adding("3"));
    CompletableFuture<Boolean> sameName = feed().submit(4, adding("4"));
    CompletableFuture<Boolean> other = LoadJob.of(table, "other").submit(1, adding("other"));

    lane.open();

    assertThat(valueOf(first)).isTrue();
    assertThat(failureOf(refused)).isInstanceOf(ValidationException.class);
    assertThat(failureOf(later))
        .isInstanceOf(CommitFailedException.class)
        .cause()
        .isSameAs(failureOf(refused));
    assertRefused(failureOf(sameName));
    assertThat(valueOf(other)).isTrue();
    assertEndsWith("1", "other");
  }

  @Test
  void aCallerThatHasNotNoticedTheFailureIsRefusedUntilItBeginsAgain() {
    start("chain");
    LoadJob job = feed();
    assertRefused(failureOf(job.submit(1, invalid())));

    assertThat(failureOf(job.submit(2, adding("2")))).hasMessageContaining("LoadJob.of");
    assertThatThrownBy(() -> job.commit(2, adding("2"))).isInstanceOf(CommitFailedException.class);

    LoadJob again = feed();
    assertThat(again.lastBatch()).isEmpty();
    assertThat(valueOf(again.submit(1, adding("1")))).isTrue();
    assertEndsWith("1");
  }

  @Test
  void aFailedBlockingCommitLeavesTheJobUsable() {
    start("chain");
    LoadJob job = feed();
    assertThatThrownBy(() -> job.commit(1, invalid())).isInstanceOf(ValidationException.class);
    assertThat(valueOf(job.submit(1, adding("1")))).isTrue();
  }

  @Test
  void cancellingStopsLaterOnesButNotEarlierOnesOrANewRun() {
    start("merge");
    LoadJob job = feed();
    Gate slow = gate();
    CompletableFuture<Boolean> first = job.submit(1, slowlyAdding("1", slow));
    CompletableFuture<Boolean> cancelled = job.submit(2, adding("cancelled"));
    CompletableFuture<Boolean> later = job.submit(3, adding("3"));

    assertThat(cancelled.cancel(false)).isTrue();
    CompletableFuture<Boolean> again = feed().submit(2, adding("2"));
    assertRefused(failureOf(later));
    slow.open();

    assertThat(valueOf(first)).isTrue();
    assertThat(valueOf(again)).isTrue();
    assertThat(inCommitOrder()).containsExactly("1", "2");
  }

  @Test
  void anUnknownOutcomeStopsLaterOnes() {
    start(IMPATIENT);
    LoadJob job = feed();
    Gate swap = gate();
    backend.usualFate = requestLostThen(swap::pass);
    CompletableFuture<Boolean> unknown = job.submit(1, adding("1"));
    swap.awaitArrival();
    CompletableFuture<Boolean> later = job.submit(2, adding("2"));

    swap.open();

    assertThat(failureOf(unknown)).isInstanceOf(CommitStateUnknownException.class);
    assertRefused(failureOf(later));
    assertThat(job.lastBatch()).isEmpty();
  }

  @Test
  void otherThreadsSubmissionsAndBlockingCommitsWaitForABatchThatIsSetAside() {
    start("merge");
    LoadJob job = feed();
    Gate slow = gate();
    CompletableFuture<Boolean> first = job.submit(1, slowlyAdding("1", slow));
    AtomicReference<CompletableFuture<Boolean>> second = new AtomicReference<>();
    Caller.start(() -> second.set(job.submit(2, adding("2")))).assertSucceeds();
    Caller third = Caller.queue(() -> assertThat(job.commit(3, adding("3"))).isTrue());
    append(table, "plain");

    slow.open();

    third.assertSucceeds();
    assertThat(List.of(valueOf(first), valueOf(second.get()))).containsOnly(true);
    assertThat(inCommitOrder()).startsWith("plain", "1").hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge"})
  void aFailedFirstRangeDoesNotLetTheSourceStartLater(String grouping) {
    start(grouping);
    LoadJob job = feed();
    job.commit(Map.of("a", new Range(0, 10)), adding("a"));
    Gate lane = holdLane(table);
    CompletableFuture<Boolean> first = job.submit(Map.of("a", new Range(10, 20)), adding("more"));
    CompletableFuture<Boolean> gap =
        job.submit(Map.of("a", new Range(21, 30), "b", new Range(0, 5)), adding("gap"));
    CompletableFuture<Boolean> later = job.submit(Map.of("b", new Range(5, 9)), adding("later"));

    lane.open();

    assertThat(valueOf(first)).isTrue();
    assertThat(failureOf(gap))
        .isInstanceOfSatisfying(
            PositionConflictException.class,
            conflict -> assertThat(conflict.positions()).isEqualTo(Map.of("a", 20L)));
    assertRefused(failureOf(later));
    assertEndsWith("a", "more");
  }

  private LoadJob feed() {
    return LoadJob.of(table, "feed");
  }
}
