package dev.mooring.examples;

import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;

/** Starts a broker, and loads a topic with two copies of {@link KafkaLoader} that come and go. */
public final class Kafka {
  static final TableIdentifier NAME = TableIdentifier.of("sales", "streamed_orders");
  private static final int ROUNDS = 12;
  private static final int ORDERS_PER_ROUND = 500;

  private Kafka() {}

  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    try (MooringCatalog catalog = Mooring.open(Path.of(arguments[0]));
        LoopbackBroker broker = new LoopbackBroker()) {
      Table table = createIfMissing(catalog);
      Orders.Totals expected = Orders.read(table);
      // Each run has a new broker, whose offsets must not pass for those of the last run.
      String topic = "orders-" + UUID.randomUUID().toString().substring(0, 8);
      broker.createTopic(topic, OrderFeed.PARTITIONS);
      System.out.printf("Kafka is at %s, and %s holds %s.%n", broker.address(), NAME, expected);

      AtomicInteger round = new AtomicInteger();
      List<CompletableFuture<?>> copies = new ArrayList<>();
      try (OrderFeed feed = new OrderFeed(broker.address(), topic)) {
        copies.add(start(broker, table, topic, () -> round.get() < ROUNDS * 2 / 3));
        for (; round.get() < ROUNDS; round.incrementAndGet()) {
          if (round.get() == ROUNDS / 3) {
            copies.add(start(broker, table, topic, () -> round.get() < ROUNDS));
            feed.send(List.of("0,2026-01-01,9.999"));
          }
          List<Record> orders = Orders.sample(expected.rows() + 1, ORDERS_PER_ROUND);
          feed.send(orders.stream().map(OrderFeed::format).toList());
          expected = expected.plus(Orders.Totals.of(orders));
          while (!feed.isLoadedAt(LoadJob.of(table, KafkaLoader.JOB).positions())) {
            copies.forEach(copy -> copy.getNow(null));
            Thread.sleep(100);
          }
        }
      } finally {
        round.set(ROUNDS);
        copies.forEach(CompletableFuture::join);
      }

      Orders.Totals found = Orders.read(table);
      if (!found.equals(expected)) {
        throw new IllegalStateException("Expected " + expected + ", but read " + found);
      }
      System.out.printf("Read back %s, as expected.%n", found);
    }
  }

  static Table createIfMissing(MooringCatalog catalog) {
    if (!catalog.namespaceExists(NAME.namespace())) {
      catalog.createNamespace(NAME.namespace());
    }
    PartitionSpec spec = PartitionSpec.builderFor(Orders.SCHEMA).bucket("order_id", 3).build();
    return catalog.tableExists(NAME)
        ? catalog.loadTable(NAME)
        : catalog.createTable(NAME, Orders.SCHEMA, spec);
  }

  private static CompletableFuture<?> start(
      LoopbackBroker broker, Table table, String topic, BooleanSupplier goOn) {
    System.out.println("A copy of the loader starts.");
    return CompletableFuture.runAsync(
        () -> {
          new KafkaLoader(broker.address(), table).run(topic, goOn);
          System.out.println("A copy of the loader has stopped.");
        },
        task -> new Thread(task, "loader").start());
  }
}
