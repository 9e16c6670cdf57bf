package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.TestClock;
import dev.mooring.internal.Engine;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.request.CommitRequest;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A server's clients prepare their own snapshots, and lose to any commit that comes between. */
class RetryGapTest extends EngineFixture {
  private static final Duration RETURN = Duration.ofMillis(100);
  private static final Duration GAP = RETURN.multipliedBy(2).plusMillis(250);

  private final TestClock clock = new TestClock();
  private Engine server;
  private Table busy;
  private Lane lane;
  private int appends;

  @BeforeEach
  void openServer() {
    orders();
    clock.freeze();
    Settings settings = Settings.of("server", Map.of("warehouse", warehouse.toString()));
    server = Engine.open(clock, new ScriptedBackend(script), settings, null, null, io -> io);
    busy = server.tables().load(ORDERS);
    lane =
        server
            .requests()
            .laneOf(ORDERS, server.store().load(ORDERS, Kind.TABLE, null).orElseThrow());
  }

  @AfterEach
  void closeServer() {
    server.close();
  }

  @Test
  void aSnapshotThatLosesTwiceGoesAheadOfThoseWhoCameMeanwhile() throws InterruptedException {
    CountDownLatch gap = clock.neverTimeOut(GAP);
    lose(1);
    clock.skip(RETURN);
    lose(1);
    gap.await();

    CommitRequest third = prepare(1);
    CommitRequest another = prepare(2);
    Caller writer = Caller.queue(() -> append(busy, "late"));
    Caller stranger = Caller.queue(() -> server.requests().commit(lane, another));
    server.requests().commit(lane, third);

    writer.assertSucceeds();
    assertThat(stranger.failure()).isInstanceOf(CommitFailedException.class);
    assertThat(rival.loadTable(ORDERS).currentSnapshot().parentId()).isEqualTo(1);
  }

  @Test
  void aSenderThatMakesANewSnapshotForEachTryGetsAGapToo() throws InterruptedException {
    CountDownLatch gap = clock.neverTimeOut(GAP);
    lose(1);
    clock.skip(RETURN);
    lose(2);
    gap.await();

    CommitRequest third = prepare(3);
    Caller writer = Caller.queue(() -> append(busy, "late"));
    server.requests().commit(lane, third);

    writer.assertSucceeds();
    assertThat(rival.loadTable(ORDERS).currentSnapshot().parentId()).isEqualTo(3);
  }

  @Test
  void aSenderThatLosesToAQuietTableGetsNoGap() {
    CountDownLatch gap = clock.neverTimeOut(GAP);
    CommitRequest stale = prepare(1);
    append(busy, "first");
    assertLoses(stale);
    clock.skip(RETURN);
    assertLoses(stale);
    append(busy, "second");
    clock.skip(RETURN);
    assertLoses(stale);

    Caller.start(() -> append(busy, "after")).assertSucceeds();
    assertThat(gap.getCount()).isOne();
  }

  @Test
  void afterThreeGapsInARowTheOthersGetASwap() {
    clock.neverTimeOut(GAP);
    lose(1);
    clock.skip(RETURN);
    lose(1);
    Caller writer = Caller.queue(() -> append(busy, "waiting"));

    for (int gaps = 0; gaps < 3; gaps++) {
      CommitRequest request = prepare(1);
      append(rival.loadTable(ORDERS), "direct" + gaps);
      clock.skip(RETURN);
      assertLoses(request);
    }

    writer.assertSucceeds();
  }

  @Test
  void theGapEndsIfNobodyComes() {
    lose(1);
    lose(1);

    append(busy, "after");

    assertThat(names(rival.loadTable(ORDERS))).contains("after");
  }

  @Test
  void noGapIsLongerThanFourSeconds() throws InterruptedException {
    CountDownLatch gap = clock.neverTimeOut(Duration.ofSeconds(4));
    lose(1);
    clock.skip(Duration.ofHours(1));
    lose(1);
    gap.await();

    assertThat(server.requests().commit(lane, prepare(1)).table().currentSnapshot().snapshotId())
        .isEqualTo(1);
  }

  @Test
  void lossesFarApartOpenNoGap() {
    CountDownLatch gap = clock.neverTimeOut(Duration.ofSeconds(4));
    lose(1);
    clock.skip(Duration.ofSeconds(2));
    lose(2);

    Caller.start(() -> append(busy, "after")).assertSucceeds();
    assertThat(gap.getCount()).isOne();
  }

  @Test
  void sendersThatLoseOnceToEachOtherOpenNoGap() {
    CountDownLatch gap = clock.neverTimeOut(GAP);
    List<CommitRequest> racers = List.of(prepare(1), prepare(2), prepare(3));
    server.requests().commit(lane, racers.get(0));
    assertLoses(racers.get(1));
    clock.skip(RETURN);
    assertLoses(racers.get(2));

    Caller.start(() -> append(busy, "after")).assertSucceeds();
    assertThat(gap.getCount()).isOne();
  }

  private void lose(long snapshotId) {
    CommitRequest request = prepare(snapshotId);
    append(busy, "busy" + ++appends);
    assertLoses(request);
  }

  private void assertLoses(CommitRequest request) {
    assertThatThrownBy(() -> server.requests().commit(lane, request))
        .isInstanceOf(CommitFailedException.class);
  }

  /** An append on the current version, as Iceberg's client would send it. */
  private CommitRequest prepare(long snapshotId) {
    Table table = rival.loadTable(ORDERS);
    TableMetadata base = metadata(table);
    String json = SnapshotParser.toJson(table.newAppend().appendFile(file("sent")).apply());
    Snapshot snapshot =
        SnapshotParser.fromJson(json.replaceFirst("(\"snapshot-id\" ?: ?)\\d+", "$1" + snapshotId));
    List<MetadataUpdate> updates =
        TableMetadata.buildFrom(base).setBranchSnapshot(snapshot, "main").build().changes();
    return new CommitRequest(ORDERS, UpdateRequirements.forUpdateTable(base, updates), updates);
  }
}
