package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandedAppend;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lost, late and repeated requests of appends that are handed over. */
class HandOverOutcomeTest extends HandOverFixture {
  @ParameterizedTest
  @ValueSource(strings = {"chain", "merge"})
  void aResendToAnotherReplicaAppliesOnce(String grouping) {
    start(grouping);
    Gate gate = holdRequest();
    way.fates.add(deliveredButUnanswered(() -> rivalAppends("rival")));
    way.fates.add(request -> HandingStore.deliver(rival, request));
    List<CompletableFuture<Snapshot>> futures =
        Stream.of("a", "b", "c").map(name -> Mooring.submit(adding(name))).toList();
    gate.open();

    List<Snapshot> told = futures.stream().map(SubmitFixture::valueOf).toList();

    assertThat(stock().snapshots()).containsAll(told);
    assertThat(way.sent).hasSize(3);
    assertHoldsExactly("first", "a", "b", "c", "rival");
  }

  @Test
  void anAppendIsFoundInASnapshotThatItShares() {
    start("merge");
    way.usualFate = LOST;
    HandOver request = unansweredAppend("a");
    HandedAppend first = request.appends().get(0);
    List<HandedAppend> three =
        LongStream.of(0, 1, 5)
            .mapToObj(
                step ->
                    new HandedAppend(
                        first.id() + step, MAIN, true, first.sharing(), Map.of(), List.of(), null))
            .toList();
    Gate gate = holdLane(replica.loadTable(ORDERS));
    List<Caller> sends =
        Stream.of(three, three)
            .map(
                appends ->
                    Caller.queue(() -> HandingStore.deliver(replica, with(request, appends))))
            .toList();
    gate.open();
    sends.forEach(Caller::assertSucceeds);

    Snapshot shared = stock().currentSnapshot();
    assertThat(stock().snapshots()).hasSize(1);
    assertThat(shared.summary().get("mooring.appends"))
        .isEqualTo(Long.toString(first.id(), 36) + "+1," + Long.toString(first.id() + 5, 36));
    assertThat(HandingStore.deliver(rival, with(request, three)).results())
        .containsExactly(0, 0, 0);
    assertThat(stock().currentSnapshot()).isEqualTo(shared);
  }

  @Test
  void aLostRequestIsSentAgainAndAppliesOnceIfItTurnsUp() {
    start(Map.of());
    way.fates.add(LOST);

    append(table, "a");
    HandingStore.deliver(rival, way.sent.get(0));

    assertHoldsExactly("a");
  }

  @Test
  void aReplicaThatLosesToItsTwinKeepsItsOtherClientsAppends() {
    start(Map.of());
    way.usualFate = LOST;
    HandOver ours = unansweredAppend("a");
    HandOver other = unansweredAppend("b");
    Gate gate = holdLane(replica.loadTable(ORDERS));
    backend.fates.add(after(() -> HandingStore.deliver(rival, ours)));
    List<Caller> sends =
        Stream.of(ours, other)
            .map(
                request ->
                    Caller.queue(
                        () -> HandingStore.deliver(replica, with(request, request.appends()))))
            .toList();
    gate.open();
    sends.forEach(Caller::assertSucceeds);

    assertThat(live(MAIN)).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void aResendDoesNotUndoARollback() {
    start(Map.of());
    append(table, "a");
    long before = table.currentSnapshot().snapshotId();
    way.fates.add(
        deliveredButUnanswered(
            () -> rival.loadTable(ORDERS).manageSnapshots().rollbackTo(before).commit()));

    append(table, "b");

    assertThat(live(MAIN)).containsExactly("a");
  }

  @Test
  void afterAnExpiryTheOutcomeIsUnknownAndNothingIsDoubled() {
    start(Map.of());
    way.fates.add(
        deliveredButUnanswered(
            () -> {
              rivalAppends("rival");
              expireHistory();
            }));

    assertThatThrownBy(() -> append(table, "a")).isInstanceOf(CommitStateUnknownException.class);

    assertThat(way.sent).hasSizeGreaterThan(1);
    assertThat(live(MAIN)).containsExactlyInAnyOrder("a", "rival");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSnapshotThatRepeatsTheSequenceNumberHidesNothing(boolean oursExpires) {
    start(IMPATIENT);
    Snapshot twin = rival.loadTable(ORDERS).newAppend().appendFile(file("twin")).apply();
    way.usualFate = LOST;
    HandOver request = unansweredAppend("a");
    HandingStore.deliver(replica, with(request, request.appends()));
    TableOperations operations = ((HasTableOperations) rival.loadTable(ORDERS)).operations();
    TableMetadata base = operations.current();
    TableMetadata.Builder next = TableMetadata.buildFrom(base).setBranchSnapshot(twin, MAIN);
    if (oursExpires) {
      next.removeSnapshots(List.of(base.currentSnapshot().snapshotId()));
    }
    operations.commit(base, next.build());

    HandOverReply reply = HandingStore.deliver(replica, with(request, request.appends()));

    assertThat(reply.rest())
        .isEqualTo(oursExpires ? HandOverReply.Rest.UNTRACEABLE : HandOverReply.Rest.NONE);
    assertThat(stock().currentSnapshot().snapshotId()).isEqualTo(twin.snapshotId());
  }

  @Test
  void aLateRequestLeavesTheOthersInOneSnapshot() {
    start("merge");
    way.usualFate = LOST;
    List<HandOver> requests = Stream.of("a", "late", "b").map(this::unansweredAppend).toList();
    HandOver late = requests.get(1);
    Gate gate = holdLane(replica.loadTable(ORDERS));
    List<Caller> sends =
        requests.stream()
            .map(
                request ->
                    request == late
                        ? with(late, late.appends(), 0)
                        : with(request, request.appends()))
            .map(request -> Caller.queue(() -> HandingStore.deliver(replica, request)))
            .toList();
    gate.open();
    sends.forEach(Caller::assertSucceeds);

    assertThat(stock().snapshots()).hasSize(1);
    assertThat(live(MAIN)).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void anExpiryOfOlderSnapshotsHidesNothing() {
    start(Map.of());
    append(table, "a");
    way.fates.add(deliveredButUnanswered(this::expireHistory));

    append(table, "b");

    assertThat(stock().snapshots()).hasSize(1);
    assertThat(live(MAIN)).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void anExpiryBeforeTheFirstSendOnlyCostsAnotherOne() {
    start(Map.of());
    append(table, "a");
    rivalAppends("b");
    rivalAppends("c");
    expireHistory();

    append(table, "d");

    assertThat(way.sent).hasSize(3);
    assertThat(way.swaps).hasValue(0);
    assertThat(live(MAIN)).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @Test
  void aJobHearsThatItsOwnLostRequestLoadedTheBatch() {
    start(Map.of());
    way.fates.add(deliveredButUnanswered(() -> {}));

    assertThat(LoadJob.of(table, "feed").commit(1, adding("a"))).isTrue();

    assertHoldsExactly("a");
  }

  @Test
  void aJobHearsOfAnotherCopysBatchOnlyOnceItsLostRequestCannotApply() {
    start(Map.of());
    Table theirs = rival.loadTable(ORDERS);
    LoadJob copy = LoadJob.of(theirs, "feed");
    copy.commit(1, theirs.newAppend().appendFile(file("theirs")));
    way.fates.add(LOST);

    assertThat(LoadJob.of(table, "feed").commit(1, adding("ours"))).isFalse();

    copy.resetTo(0);
    assertFenced();
    assertThat(live(MAIN)).containsExactly("theirs");
  }

  @Test
  void afterAnUnknownOutcomeAnyCommitIsAFence() {
    start(IMPATIENT);
    way.usualFate = LOST;

    assertThatThrownBy(() -> append(table, "a")).isInstanceOf(CommitStateUnknownException.class);

    assertFenced();
    assertThat(live(MAIN)).isEmpty();
  }

  @Test
  void anInterruptedCallerHearsUnknownOnlyOnceItCanFence() {
    start(Map.of());
    Gate gate = gate();
    way.usualFate =
        request -> {
          gate.pass();
          return LOST.apply(request);
        };
    Caller caller = Caller.start(adding("a")::commit);
    gate.awaitArrival();

    assertThat(caller.interrupt()).isInstanceOf(CommitStateUnknownException.class);

    assertFenced();
    gate.open();
    Caller.await("it is sent again", () -> way.sent.size() > 1);
    assertThat(way.sent).map(HandOver::deadline).containsOnly(way.sent.get(0).deadline());
  }

  @Test
  void theDeadlineIsCheckedAgainAfterALostRace() {
    start(Map.of());
    way.usualFate = LOST;
    HandOver request = unansweredAppend("a");
    backend.fates.add(
        after(
            () -> {
              serverClock.setAhead(HandOver.LEASE);
              fence();
            }));

    HandOverReply reply = HandingStore.deliver(replica, with(request, request.appends()));

    assertThat(backend.swaps).hasValue(1);
    assertThat(reply.rest()).isEqualTo(HandOverReply.Rest.LATE);
    assertHoldsExactly();
  }

  @Test
  void aClientFollowsTheServersClockWhereverItIsSet() {
    start(Map.of());
    for (int hours : List.of(5, -5)) {
      serverClock.setAhead(Duration.ofHours(hours));
      append(table, "at" + hours);
    }

    assertThat(way.sent).hasSize(3);
    assertThat(way.swaps).hasValue(0);
    assertHoldsExactly("at5", "at-5");
  }

  @Test
  void anAppendThatKeepsComingLateGoesTheOrdinaryWay() {
    start(Map.of());
    way.usualFate =
        request -> {
          serverClock.setAhead(Duration.ofHours(way.sent.size()));
          return HandingStore.deliver(replica, request);
        };

    append(table, "a");

    assertThat(way.sent).hasSize(3);
    assertThat(way.swaps).hasValue(1);
    assertHoldsExactly("a");
  }

  @Test
  void aRefusalOfAResendSaysNothingOfTheFirstSend() {
    start(IMPATIENT);
    way.fates.add(deliveredButUnanswered(() -> {}));
    way.usualFate =
        request ->
            new HandOverReply(
                List.of(), List.of(), HandOverReply.Rest.REFUSED, 0, request.layout(), false, 0);

    assertThatThrownBy(() -> append(table, "a")).isInstanceOf(CommitStateUnknownException.class);

    assertHoldsExactly("a");
  }

  @Test
  void aReplyThatDoesNotFitCountsAsLost() {
    start(Map.of());
    for (List<Integer> results :
        List.of(List.<Integer>of(), List.of(HandOverReply.LOADED_BEFORE))) {
      way.fates.add(
          request -> {
            HandOverReply reply = HandingStore.deliver(replica, request);
            return new HandOverReply(
                results,
                List.of(),
                reply.rest(),
                reply.lastSequenceNumber(),
                reply.layout(),
                reply.maintained(),
                reply.time());
          });
      append(table, "after" + results.size());
    }

    assertThat(way.sent).hasSize(4);
    assertHoldsExactly("after0", "after1");
  }

  /** The first request of an append that ends unknown. */
  private HandOver unansweredAppend(String name) {
    int earlier = way.sent.size();
    assertThatThrownBy(() -> append(table, name)).isInstanceOf(CommitStateUnknownException.class);
    return way.sent.get(earlier);
  }

  /** The same request with these appends, and a deadline that begins now. */
  private static HandOver with(HandOver request, List<HandedAppend> appends) {
    return with(request, appends, System.currentTimeMillis() + HandOver.LEASE.toMillis());
  }

  private static HandOver with(HandOver request, List<HandedAppend> appends, long deadline) {
    return new HandOver(
        request.tableUuid(), request.layout(), request.lastSeen(), deadline, Map.of(), appends);
  }

  private void fence() {
    rival.loadTable(ORDERS).updateProperties().set("fence", "up").commit();
  }

  /** Our first request comes after a fence, to a replica whose clock is as slow as it may be. */
  private void assertFenced() {
    fence();
    serverClock.setAhead(clientClock.skipped().minus(HandOver.SKEW));
    assertThat(HandingStore.deliver(replica, way.sent.get(0)).rest())
        .isEqualTo(HandOverReply.Rest.LATE);
  }
}
