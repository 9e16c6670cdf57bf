package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Mooring;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A submission's future tells the truth, and one thread's submissions apply in order. */
class SubmitTest extends SubmitFixture {
  private static final int ROOM = 1024;

  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge", "off"})
  void eachFutureHasTheSnapshotThatAddedItsFile(String grouping) {
    start(grouping);
    Gate lane = holdLane(table);
    List<CompletableFuture<Snapshot>> futures = submit(3);
    assertThat(futures).noneMatch(CompletableFuture::isDone);

    lane.open();

    List<Long> numbers = futures.stream().map(each -> valueOf(each).sequenceNumber()).toList();
    assertThat(numbers)
        .isEqualTo(grouping.equals("merge") ? List.of(1L, 1L, 1L) : List.of(1L, 2L, 3L));
    assertThat(table.currentSnapshot()).isEqualTo(valueOf(futures.get(2)));
    assertEndsWith("f0", "f1", "f2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge", "off"})
  void laterOnesWaitForOneThatIsSetAsideWhileOtherThreadsGoOn(String grouping) {
    start(grouping);
    Gate slow = gate();
    CompletableFuture<Snapshot> first = Mooring.submit(slowlyAdding("slow", slow));
    CompletableFuture<Snapshot> cancelled = Mooring.submit(adding("cancelled"));
    CompletableFuture<Snapshot> last = Mooring.submit(adding("last"));
    assertThat(cancelled.cancel(false)).isTrue();

    Caller.start(() -> valueOf(Mooring.submit(adding("other")))).assertSucceeds();
    slow.open();

    valueOf(first);
    valueOf(last);
    assertThat(inCommitOrder()).containsExactly("other", "slow", "last");
  }

  @Test
  void anAppendIsNotMergedPastTheThreadsEarlierDelete() {
    start("merge");
    append(table, "a");
    Gate lane = holdLane(table);
    CompletableFuture<Snapshot> plain = Mooring.submit(adding("b"));
    CompletableFuture<Snapshot> delete = Mooring.submit(table.newDelete().deleteFile(file("a")));
    CompletableFuture<Snapshot> again = Mooring.submit(adding("a"));

    lane.open();

    assertThat(valueOf(delete).parentId()).isEqualTo(valueOf(plain).snapshotId());
    assertThat(valueOf(again).parentId()).isEqualTo(valueOf(delete).snapshotId());
    assertThat(inCommitOrder()).containsExactly("b", "a");
  }

  @Test
  void theOrderHoldsWhenAMergeFailsAndItsAppendsAreKeptApart() {
    start("merge");
    Gate lane = holdLane(table);
    List<CompletableFuture<Snapshot>> futures = submit(2);
    futures.add(Mooring.submit(adding("own").set("its", "own")));
    WatchedFileIO.beforeWrite = failingOnceAtAManifest();

    lane.open();

    futures.forEach(SubmitFixture::valueOf);
    assertThat(inCommitOrder()).containsExactly("f0", "f1", "own");
  }

  @Test
  void theOrderHoldsThroughLostRaces() {
    start("chain");
    Gate lane = holdLane(table);
    List<CompletableFuture<Snapshot>> futures = submit(8);
    List.of("x", "y", "z").forEach(name -> backend.fates.add(after(() -> rivalAppends(name))));

    lane.open();

    futures.forEach(SubmitFixture::valueOf);
    assertThat(inCommitOrder())
        .containsExactly("x", "y", "z", "f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7");
  }

  @Test
  void aFailureDoesNotStopTheThreadsLaterSubmissions() {
    start("chain");
    Gate lane = holdLane(table);
    CompletableFuture<Snapshot> first = Mooring.submit(adding("a"));
    CompletableFuture<Snapshot> refused = Mooring.submit(invalid());
    CompletableFuture<Snapshot> last = Mooring.submit(adding("b"));

    lane.open();

    assertThat(failureOf(refused)).isInstanceOf(ValidationException.class);
    assertThat(valueOf(last).parentId()).isEqualTo(valueOf(first).snapshotId());
    assertEndsWith("a", "b");
  }

  @Test
  void cancellingWhileItsFilesUploadKeepsItFromApplying() {
    start("chain");
    Gate upload = gate();
    WatchedFileIO.beforeWrite = location -> upload.pass();
    CompletableFuture<Snapshot> future = Mooring.submit(adding("a"));
    upload.awaitArrival();

    assertThat(future.cancel(true)).isTrue();
    upload.open();

    assertThat(future).isCancelled();
    assertEndsWith();
  }

  @Test
  void cancellingAfterTheSwapWasSentFailsAndTheCommitGoesOn() {
    start("chain");
    Gate swap = gate();
    backend.fates.add(after(swap::pass));
    CompletableFuture<Snapshot> future = Mooring.submit(adding("a"));
    swap.awaitArrival();

    assertThat(future.cancel(true)).isFalse();
    rivalAppends("x");
    swap.open();

    valueOf(future);
    assertEndsWith("x", "a");
  }

  @Test
  void anUnknownOutcomeIsToldAsOne() {
    start(IMPATIENT);
    backend.usualFate = REQUEST_LOST;
    assertThat(failureOf(Mooring.submit(adding("a"))))
        .isInstanceOf(CommitStateUnknownException.class);
  }

  @Test
  void closingCommitsWhatWasSubmittedAndRefusesMore() {
    start("chain");
    Gate lane = holdLane(table);
    List<CompletableFuture<Snapshot>> futures = submit(2);
    AppendFiles late = adding("late");
    Caller closing = Caller.queue(catalog::close);

    assertThat(failureOf(Mooring.submit(late))).isInstanceOf(IllegalStateException.class);
    lane.open();

    closing.assertSucceeds();
    assertThat(futures).allMatch(each -> each.isDone() && !each.isCompletedExceptionally());
    assertHoldsExactly("f0", "f1");
  }

  @Test
  void aCloseThatStopsWaitingTellsTheSentFromTheUnsent() {
    start("chain");
    Gate swap = gate();
    backend.fates.add(after(swap::pass));
    CompletableFuture<Snapshot> sent = Mooring.submit(adding("sent"));
    swap.awaitArrival();
    CompletableFuture<Snapshot> queued = Mooring.submit(adding("queued"));

    assertThat(Caller.queue(catalog::close).interrupt()).isNull();

    assertRefused(failureOf(queued));
    assertThat(failureOf(sent)).isInstanceOf(CommitStateUnknownException.class);
    assertThat(names(stock())).doesNotContain("queued");
  }

  @Test
  void aFullQueueMakesTheCallerWait() {
    start("merge");
    Gate lane = holdLane(table);
    submit(ROOM);
    AtomicReference<CompletableFuture<Snapshot>> future = new AtomicReference<>();
    Caller interrupted = Caller.queue(() -> future.set(Mooring.submit(adding("interrupted"))));
    Caller patient = Caller.queue(() -> valueOf(Mooring.submit(adding("patient"))));
    assertThat(future).hasNullValue();

    assertThat(interrupted.interrupt()).isNull();
    lane.open();

    assertThat(failureOf(future.get())).isInstanceOf(CommitFailedException.class);
    patient.assertSucceeds();
    assertThat(live(MAIN)).hasSize(ROOM + 1).contains("patient");
  }

  @Test
  void callbacksMaySubmitMoreThanThereIsRoomFor() {
    start("merge");
    Gate lane = holdLane(table);
    List<CompletableFuture<Snapshot>> seconds = new ArrayList<>();
    for (int i = 0; i < ROOM; i++) {
      String name = "f" + i;
      seconds.add(
          Mooring.submit(adding(name))
              .thenCompose(
                  first ->
                      Mooring.submit(adding(name + "a"))
                          .thenCombine(Mooring.submit(adding(name + "b")), (one, other) -> other)));
    }

    lane.open();

    seconds.forEach(SubmitFixture::valueOf);
    assertThat(live(MAIN)).hasSize(3 * ROOM).doesNotHaveDuplicates();
  }

  @Test
  void aCallbackMayWaitForALaterFutureAndForACommit() {
    start("chain");
    Gate lane = holdLane(table);
    List<CompletableFuture<Snapshot>> futures = submit(2);
    CompletableFuture<?> callback =
        futures
            .get(0)
            .thenRun(
                () -> {
                  futures.get(1).join();
                  append(table, "nested");
                });

    lane.open();

    valueOf(callback);
    assertEndsWith("f0", "f1", "nested");
  }

  @Test
  void aSubmittedUpdateCannotBeUsedAgain() {
    start("chain");
    AppendFiles append = adding("a");
    valueOf(Mooring.submit(append));

    assertThatThrownBy(append::commit).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> Mooring.submit(append)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> append.appendFile(file("b")))
        .isInstanceOf(IllegalStateException.class);
    assertEndsWith("a");
  }

  @Test
  void anotherCatalogsUpdateAndATransactionsAreRefused() {
    start(Map.of());
    assertThatThrownBy(() -> Mooring.submit(stock().newAppend()))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Mooring.submit(table.newTransaction().newAppend()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("transaction");
  }

  private List<CompletableFuture<Snapshot>> submit(int count) {
    return new ArrayList<>(
        IntStream.range(0, count).mapToObj(i -> Mooring.submit(adding("f" + i))).toList());
  }

  private static Consumer<String> failingOnceAtAManifest() {
    Runnable fail =
        once(
            () -> {
              throw new IllegalStateException("storage is down");
            });
    return location -> {
      if (isManifest(location)) {
        fail.run();
      }
    };
  }

  @Test
  void cancellingAFutureThatItsCallerHasCompletedLeavesTheCommitAlone() {
    start("chain");
    Gate lane = holdLane(table);
    CompletableFuture<Snapshot> future = Mooring.submit(adding("a"));
    future.completeExceptionally(new TimeoutException());

    assertThat(future.cancel(false)).isFalse();

    lane.open();
    assertEndsWith("a");
  }
}
