package dev.mooring.engine;

import dev.mooring.MooringCatalog;
import dev.mooring.TestClock;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Table;
import org.apache.iceberg.metrics.MetricsReporter;

/**
 * Our catalog hands its appends to a replica on a {@link FaultyStore}. The rival is a second one.
 */
abstract class HandOverFixture extends SubmitFixture {
  static final Function<HandOver, HandOverReply> LOST =
      request -> {
        throw new UncheckedIOException(new IOException("reset"));
      };

  final TestClock clientClock = new TestClock();
  final TestClock serverClock = new TestClock();
  final List<Object> heard = new CopyOnWriteArrayList<>();
  MooringCatalog replica;
  HandingStore way;

  /** Opens the replica, and our catalog with these settings. */
  @Override
  void start(Map<String, String> settings) {
    backend = new FaultyStore(store);
    replica =
        open(
            script,
            Map.of(),
            builder -> serverClock.drive(builder).backend(new FaultyBackend(backend)));
    way = new HandingStore(store, replica);
    MetricsReporter reporter = heard::add;
    catalog =
        open(
            script,
            settings,
            builder -> clientClock.drive(builder).backend(way).reporter(reporter));
    table = rival.tableExists(ORDERS) ? catalog.loadTable(ORDERS) : orders();
  }

  /** The table as a further client of the replica has it. */
  Table ofAnotherClient(Map<String, String> settings) {
    return open(script, settings, builder -> builder.backend(new HandingStore(store, replica)))
        .loadTable(ORDERS);
  }

  Function<HandOver, HandOverReply> deliveredButUnanswered(Runnable meanwhile) {
    return request -> {
      HandingStore.deliver(replica, request);
      meanwhile.run();
      return LOST.apply(request);
    };
  }

  /** Holds a request of ours on its way, so that later commits wait together. */
  Gate holdRequest() {
    Gate gate = gate();
    way.fates.add(
        request -> {
          gate.pass();
          return HandingStore.deliver(replica, request);
        });
    Caller.start(adding("first")::commit);
    gate.awaitArrival();
    return gate;
  }

  void expireHistory() {
    expiry(rival.loadTable(ORDERS)).cleanupLevel(ExpireSnapshots.CleanupLevel.NONE).commit();
  }
}
