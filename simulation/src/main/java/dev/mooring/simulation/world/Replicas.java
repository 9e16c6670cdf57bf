package dev.mooring.simulation.world;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.table.HandOverReceiver;
import dev.mooring.simulation.judge.Rule;
import dev.mooring.simulation.judge.Violation;
import dev.mooring.simulation.schedule.Dice;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * Two servers that take the appends which instances hand over, each on an engine of its own. A
 * request goes to either. One that has died or closed is started again.
 */
final class Replicas {
  private static final int COUNT = 2;
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final World world;
  private final Supplier<Instance> starter;
  private final Dice dice;
  private final List<Instance> running = new ArrayList<>();

  /** Kept until the run ends, so that the garbage collector has no say in what the engine does. */
  private final List<Table> kept = new ArrayList<>();

  Replicas(World world, Supplier<Instance> starter, Dice dice) {
    this.world = world;
    this.starter = starter;
    this.dice = dice;
    Stream.generate(starter).limit(COUNT).forEach(running::add);
  }

  /** Delivers a request, and waits for the reply. Empty if the request was turned down. */
  Optional<HandOverReply> ask(TableIdentifier name, HandOver request) throws IOException {
    int chosen = dice.between(0, COUNT - 1);
    if (!running.get(chosen).isUp()) {
      running.set(chosen, starter.get());
    }
    Instance replica = running.get(chosen);
    CompletableFuture<Optional<HandOverReply>> reply = new CompletableFuture<>();
    world.scheduler().spawn(replica.node(), () -> reply.complete(serve(replica, name, request)));
    world.scheduler().waitUntil(() -> reply.isDone() || replica.node().isDead(), PATIENCE);
    if (!reply.isDone()) {
      throw new IOException("injected");
    }
    return reply.join();
  }

  private Optional<HandOverReply> serve(Instance replica, TableIdentifier name, HandOver request) {
    try {
      Table table = replica.catalog().loadTable(name);
      kept.add(table);
      HandOverReply reply =
          HandOverReceiver.receive(
              table,
              request,
              (file, specs) -> ContentFileParser.fromJson(JSON.readTree(file), specs));
      if (reply.rest() == HandOverReply.Rest.UNKNOWN) {
        world.judge().upkeep().endedUnknown(replica.node());
      }
      return Optional.of(reply);
    } catch (Throwable failure) {
      if (Violation.isProgrammingError(failure) || failure instanceof CommitStateUnknownException) {
        world.judge().history().failed("A replica", failure);
        world.judge().report(new Violation(Rule.SOUND, "A replica threw " + failure.getClass()));
      }
      return Optional.empty();
    }
  }
}
