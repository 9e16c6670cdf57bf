package dev.mooring.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.TrinoServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("all")
@Timeout(900)
class KafkaTest {
  private static final String TOPIC = "orders";
  private static final int KILLS = 20;

  @TempDir Path folder;
  private final List<LoaderProcess> copies = new ArrayList<>();
  private final Set<Long> snapshotsSeen = new HashSet<>();
  private final Set<Long> compactionsSeen = new HashSet<>();
  private OrderFeed feed;
  private Table table;
  private int sent;

  @Test
  void theExampleCanRunTwice() throws Exception {
    String file = SharedCatalog.onPostgres(folder).file().toString();
    Kafka.main(new String[] {file});
    Kafka.main(new String[] {file});
    try (MooringCatalog catalog = Mooring.open(Path.of(file))) {
      assertThat(Orders.read(catalog.loadTable(Kafka.NAME)))
          .isEqualTo(Orders.Totals.of(Orders.sample(1, 12_000)));
    }
  }

  @Test
  void twoCopiesThatAreKilledTwentyTimesLoadEachMessageOnce() throws Exception {
    Path file = SharedCatalog.onPostgres(folder).file();
    try (MooringCatalog catalog = Mooring.open(file);
        LoopbackBroker broker = new LoopbackBroker()) {
      table = Kafka.createIfMissing(catalog);
      broker.createTopic(TOPIC, OrderFeed.PARTITIONS);
      try (OrderFeed opened = new OrderFeed(broker.address(), TOPIC)) {
        feed = opened;
        killAndRestart(() -> new LoaderProcess(file, broker.address(), TOPIC));
        while (!feed.isLoadedAt(positions())) {
          copies.forEach(LoaderProcess::checkAlive);
          Thread.sleep(100);
        }
      } finally {
        copies.forEach(LoaderProcess::kill);
      }

      table.refresh();
      List<Record> rows = new ArrayList<>();
      try (CloseableIterable<Record> all = IcebergGenerics.read(table).build()) {
        all.forEach(rows::add);
      }
      rows.sort(Comparator.comparing(row -> row.get(0, Long.class)));
      assertThat(rows).isEqualTo(Orders.sample(1, sent));
      assertThat(compactionsSeen).as("compactions").isNotEmpty();
      assertThat(snapshotsSeen)
          .as("an expired snapshot")
          .anyMatch(id -> table.snapshot(id) == null);
      System.out.printf(
          "%d messages, %d snapshots, %d compactions%n",
          sent, snapshotsSeen.size(), compactionsSeen.size());
    }
    try (TrinoServer trino = TrinoServer.start(file)) {
      assertThat(
              trino.run(
                  "SELECT format('%s %s %s', count(*), count(DISTINCT order_id), max(order_id)) FROM "
                      + Kafka.NAME))
          .containsExactly(sent + " " + sent + " " + sent);
    }
  }

  private void killAndRestart(Callable<LoaderProcess> start) throws Exception {
    Random random = new Random(17);
    copies.add(start.call());
    copies.add(start.call());
    feedUntil(copies.get(0)::wasAssigned);
    for (int kill = 0; kill < KILLS; kill++) {
      // The newest copy has joined, and rows are being committed.
      feedUntil(copies.get(1)::wasAssigned);
      Map<String, Long> before = positions();
      feedUntil(() -> !positions().equals(before));
      if (kill % 7 == 3) {
        makeAZombie();
      }
      int goal = sent + 20 * random.nextInt(8);
      feedUntil(() -> sent >= goal);
      copies.remove(random.nextInt(2)).kill();
      copies.add(start.call());
    }
  }

  /** Freezes a copy with rows in hand, until the other has taken over and loaded past them. */
  private void makeAZombie() throws Exception {
    copies.get(0).signal("STOP");
    Map<String, Long> frozenAt = positions();
    feedUntil(
        () ->
            positions().entrySet().stream()
                .allMatch(at -> at.getValue() > frozenAt.getOrDefault(at.getKey(), 0L) + 100));
    copies.get(0).wasAssigned();
    copies.get(0).signal("CONT");
    feedUntil(copies.get(0)::wasAssigned);
  }

  /** Messages keep coming, with aborted and bad ones among them. The pause sets only their rate. */
  private void feedUntil(BooleanSupplier done) throws InterruptedException {
    while (!done.getAsBoolean()) {
      copies.forEach(LoaderProcess::checkAlive);
      List<String> orders = Orders.sample(sent + 1, 20).stream().map(OrderFeed::format).toList();
      if (sent % 500 == 0) {
        feed.sendAndAbort(orders);
        feed.send(List.of("0,2026-01-01,9.999", "not an order"));
      }
      feed.send(orders);
      sent += orders.size();
      Thread.sleep(100);
    }
  }

  private Map<String, Long> positions() {
    Map<String, Long> positions = LoadJob.of(table, KafkaLoader.JOB).positions();
    for (Snapshot snapshot : table.snapshots()) {
      snapshotsSeen.add(snapshot.snapshotId());
      if (snapshot.summary().containsKey(SnapshotSummary.DELETED_FILES_PROP)) {
        compactionsSeen.add(snapshot.snapshotId());
      }
    }
    return positions;
  }
}
