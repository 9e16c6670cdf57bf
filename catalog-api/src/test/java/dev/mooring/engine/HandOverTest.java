package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.PositionConflictException;
import dev.mooring.Range;
import dev.mooring.internal.handover.HandOver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.events.CreateSnapshotEvent;
import org.apache.iceberg.events.Listeners;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.metrics.CommitReport;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users see when their appends are handed over, and nothing goes wrong on the way. */
class HandOverTest extends HandOverFixture {
  @Test
  void appendsReadAndWriteNothingAndTheHandleRefreshesWhenItIsRead() {
    start(Map.of());
    way.loads.set(0);

    append(table, "a");
    assertThat(table.spec().isUnpartitioned()).isTrue();
    append(table, "b");
    assertThat(way.loads).hasValue(0);
    assertThat(way.swaps).hasValue(0);

    assertThat(names(table)).containsExactlyInAnyOrder("a", "b");
    assertThat(table.snapshots()).hasSize(2);
    assertThat(way.loads).hasValue(1);
    assertHoldsExactly("a", "b");
  }

  @Test
  void listenersReportersAndFuturesGetTheSnapshotOnce() {
    start(Map.of());
    List<CreateSnapshotEvent> events = new CopyOnWriteArrayList<>();
    Set<String> ours = Set.of(table.name(), replica.loadTable(ORDERS).name());
    Listeners.register(
        event ->
            Optional.of(event).filter(it -> ours.contains(it.tableName())).ifPresent(events::add),
        CreateSnapshotEvent.class);

    AppendFiles append = adding("a").set("source", "feed").toBranch("side");
    Snapshot made = valueOf(Mooring.submit(append));

    assertThat(made).isEqualTo(table.snapshot("side"));
    assertThat(made.summary()).containsEntry("source", "feed").containsEntry("added-records", "3");
    assertThat(made.allManifests(table.io())).hasSize(1);
    assertThat(events).singleElement().isSameAs(append.updateEvent());
    assertThat(events.get(0).tableName()).isEqualTo(table.name());
    assertThat(events.get(0).snapshotId()).isEqualTo(made.snapshotId());
    assertThat(heard)
        .singleElement()
        .isInstanceOfSatisfying(
            CommitReport.class,
            report -> assertThat(report.snapshotId()).isEqualTo(made.snapshotId()));
    assertThat(way.swaps).hasValue(0);
  }

  @Test
  void aSnapshotOfItsOwnNamesTheClientsEngine() {
    start(Map.of());
    way.fates.add(
        sent ->
            HandingStore.deliver(
                replica,
                new HandOver(
                    sent.tableUuid(),
                    sent.layout(),
                    sent.lastSeen(),
                    sent.deadline(),
                    Map.of("engine-name", "spark", "iceberg-version", "another"),
                    sent.appends())));

    append(table, "a");

    assertThat(way.sent.get(0).environment()).isEqualTo(EnvironmentContext.get());
    assertThat(table.currentSnapshot().summary()).containsEntry("engine-name", "spark");
    assertThat(way.swaps).hasValue(0);
  }

  @Test
  void whatIsNoBlindAppendStaysWithItsCaller() {
    start(Map.of());

    adding("validated").validateWith(ancestors -> true).commit();
    adding("staged").stageOnly().commit();
    AppendFiles previewed = adding("previewed");
    previewed.apply();
    previewed.commit();
    table.newRowDelta().addRows(file("delta")).commit();
    table.newOverwrite().addFile(file("overwrite")).commit();
    Transaction transaction = table.newTransaction();
    transaction.newAppend().appendFile(file("transaction")).commit();
    transaction.commitTransaction();

    assertThat(way.sent).isEmpty();
    assertThat(way.swaps).hasValue(6);
  }

  @Test
  void anAppendThatIsTooLargeForARequestStaysWithItsCaller() {
    start(Map.of());
    AppendFiles many = table.newAppend();
    IntStream.rangeClosed(0, HandOver.MOST_FILES).forEach(i -> many.appendFile(file("f" + i)));
    many.commit();
    adding("wordy").set("note", "x".repeat(5 << 20)).commit();

    assertThat(way.sent).isEmpty();
    assertThat(names(table)).hasSize(HandOver.MOST_FILES + 2);
  }

  @Test
  void aFileWhosePartitionColumnIsGoneStaysWithItsCaller() {
    start(Map.of());
    table.updateSpec().addField("note").commit();
    DataFile file =
        DataFiles.builder(table.spec())
            .withPath("/data/a.parquet")
            .withPartitionPath("note=kept")
            .withFileSizeInBytes(1)
            .withRecordCount(1)
            .build();
    AppendFiles append = table.newAppend().appendFile(file);
    table.updateSpec().removeField("note").commit();
    table.updateSchema().deleteColumn("note").commit();

    append.commit();

    assertThat(way.sent).isEmpty();
    assertThat(table.currentSnapshot().summary()).containsEntry("added-data-files", "1");
  }

  @Test
  void aTableOfFormatOneIsCommittedToAsEver() {
    orders("format-version", "1");
    start(Map.of());

    append(table, "a");

    assertThat(way.sent).isEmpty();
    assertHoldsExactly("a");
  }

  @Test
  void maintenanceThatOnlyTheClientHasOnKeepsAppendsThere() {
    start(Map.of("maintenance.enabled", "true"));
    append(table, "a");
    assertThat(way.sent).isEmpty();

    table.updateProperties().set("maintenance.enabled", "true").commit();
    clientClock.skip(Duration.ofMinutes(1));
    append(table, "b");
    assertThat(way.sent).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"merge, 1", "chain, 3"})
  void theAppendsOfSeveralClientsShareOneSwap(String grouping, int snapshots) {
    start(Map.of());
    List<Table> clients =
        Stream.generate(() -> ofAnotherClient(Map.of(GROUPING, grouping))).limit(3).toList();
    Gate gate = holdLane(replica.loadTable(ORDERS));
    List<Caller> callers = new ArrayList<>();
    for (Table client : clients) {
      String name = "c" + callers.size();
      callers.add(Caller.start(() -> append(client, name)));
    }
    Caller.await("the replica has them all", () -> waitingForReplica() == clients.size());
    gate.open();
    callers.forEach(Caller::assertSucceeds);

    assertThat(backend.swaps).hasValue(2);
    assertThat(stock().snapshots()).hasSize(snapshots);
    assertThat(live(MAIN)).containsExactlyInAnyOrder("c0", "c1", "c2");
  }

  @Test
  void aThreadsSubmissionsTravelTogetherAndApplyInOrder() {
    start("chain");
    Gate gate = holdRequest();
    List<CompletableFuture<Snapshot>> futures =
        Stream.of("a", "b", "c").map(name -> Mooring.submit(adding(name))).toList();
    CompletableFuture<Snapshot> cancelled = Mooring.submit(adding("cancelled"));
    assertThat(cancelled.cancel(true)).isTrue();
    gate.open();

    assertThat(futures.stream().map(future -> valueOf(future).sequenceNumber()))
        .containsExactly(2L, 3L, 4L);
    assertThat(way.sent).map(request -> request.appends().size()).containsExactly(1, 3);
    assertThat(inCommitOrder()).containsExactly("first", "a", "b", "c");
  }

  @Test
  void aJobLoadsEachBatchAndRangeOnce() {
    start(Map.of());
    LoadJob job = LoadJob.of(table, "feed");

    assertThat(job.commit(1, adding("a"))).isTrue();
    assertThat(job.commit(1, adding("again"))).isFalse();
    assertThat(job.commit(Map.of("p", new Range(0, 5)), adding("b"))).isTrue();
    assertThat(job.commit(Map.of("p", new Range(0, 5)), adding("again"))).isFalse();

    assertThat(way.sent).hasSize(4);
    assertThat(way.swaps).hasValue(0);
    assertThat(job.lastBatch()).hasValue(1);
    assertThat(job.positions()).isEqualTo(Map.of("p", 5L));
    assertHoldsExactly("a", "b");
  }

  @Test
  void aRefusedLoadStopsItsJobAndNobodyElse() {
    start(Map.of());
    LoadJob job = LoadJob.of(table, "feed");
    Gate gate = holdRequest();
    CompletableFuture<Boolean> good = job.submit(Map.of("p", new Range(0, 5)), adding("good"));
    CompletableFuture<Boolean> gap = job.submit(Map.of("p", new Range(7, 9)), adding("gap"));
    CompletableFuture<Boolean> later = job.submit(Map.of("p", new Range(5, 7)), adding("later"));
    CompletableFuture<Snapshot> plain = Mooring.submit(adding("plain"));
    gate.open();

    assertThat(valueOf(good)).isTrue();
    assertThat(failureOf(gap))
        .isInstanceOfSatisfying(
            PositionConflictException.class,
            conflict -> assertThat(conflict.positions()).isEqualTo(Map.of("p", 5L)));
    assertThat(failureOf(later)).isInstanceOf(CommitFailedException.class);
    valueOf(plain);
    assertThat(inCommitOrder()).containsExactly("first", "good", "plain");
  }

  @Test
  void aLaterTableOfTheNameIsNeverTouched() {
    start(Map.of());
    append(table, "a");
    rival.dropTable(ORDERS, false);
    orders();

    assertThatThrownBy(() -> append(table, "b"))
        .isInstanceOf(CommitFailedException.class)
        .hasMessageContaining("UUID does not match");
    assertThat(names(rival.loadTable(ORDERS))).isEmpty();
  }

  @Test
  void aChangeOfLayoutReachesTheHandleWithItsNextAppend() {
    start(Map.of());
    append(table, "a");
    rival.loadTable(ORDERS).updateSpec().addField("note").commit();

    append(table, "b");

    assertThat(table.spec().isPartitioned()).isTrue();
    assertThat(way.swaps).hasValue(0);
    assertHoldsExactly("a", "b");
  }

  /** Read as a double, the text of 0.1f would be another partition than the rows have. */
  @Test
  void aPartitionValueIsNeverReadAsAnotherType() {
    Schema floats = new Schema(Types.NestedField.required(1, "x", Types.FloatType.get()));
    rival.createTable(ORDERS, floats, PartitionSpec.builderFor(floats).identity("x").build());
    start(Map.of());
    DataFile file =
        DataFiles.builder(table.spec())
            .withPath("/data/a.parquet")
            .withPartitionPath("x=0.1")
            .withFileSizeInBytes(1)
            .withRecordCount(1)
            .build();
    way.fates.add(
        request -> {
          rival.loadTable(ORDERS).updateSchema().updateColumn("x", Types.DoubleType.get()).commit();
          return HandingStore.deliver(replica, request);
        });

    assertThatThrownBy(table.newAppend().appendFile(file)::commit)
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(dataFiles(rival.loadTable(ORDERS))).isEmpty();
  }

  /** The threads that wait in a replica for their request's outcome. */
  private static long waitingForReplica() {
    return Thread.getAllStackTraces().values().stream()
        .map(Arrays::toString)
        .filter(stack -> stack.matches(".*awaitUninterruptibly.*HandOverReceiver.commit.*"))
        .count();
  }
}
