package dev.mooring.simulation.workload;

import dev.mooring.MooringCatalog;
import dev.mooring.simulation.judge.Call;
import dev.mooring.simulation.judge.History;
import dev.mooring.simulation.judge.Rule;
import dev.mooring.simulation.judge.Versions;
import dev.mooring.simulation.judge.Violation;
import dev.mooring.simulation.model.Entry;
import dev.mooring.simulation.model.Version;
import dev.mooring.simulation.schedule.Dice;
import dev.mooring.simulation.world.Client;
import dev.mooring.simulation.world.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** One user, for the length of one operation. */
final class Session {
  final Workload workload;
  final Client client;
  final Dice dice;
  final SuppliedManifests manifests;

  Session(Workload workload, Client client, Dice dice) {
    this.workload = workload;
    this.client = client;
    this.dice = dice;
    this.manifests = new SuppliedManifests(workload.files);
  }

  static TableIdentifier identifier(String name) {
    return TableIdentifier.of(Server.NAMESPACE, name);
  }

  Catalog catalog() {
    return client.catalog();
  }

  boolean isMooring() {
    return catalog() instanceof MooringCatalog;
  }

  Versions versions() {
    return workload.judge.versions();
  }

  String anyName() {
    return dice.pick(workload.mix.tables());
  }

  /** Mostly a name that holds a table, as a user would know from a recent listing. */
  String likelyName() {
    List<String> held =
        workload.judge.history().catalog().values().stream()
            .flatMap(entry -> Stream.ofNullable(entry.name()))
            .filter(workload.mix.tables()::contains)
            .toList();
    return workload.mix.alone() || held.isEmpty() || dice.chance(0.05)
        ? anyName()
        : dice.pick(held);
  }

  /** Makes one call and records how it ended. */
  Call.End call(Consumer<Call> body) {
    History history = workload.judge.history();
    Call call = history.begin(client.node());
    // Iceberg's own builders do not promise to tidy up after every failure.
    call.mayLeaveFiles(!isMooring());
    try {
      client.call(() -> body.accept(call));
      end(call, null);
    } catch (Throwable failure) {
      end(call, failure);
    }
    manifests.release(call.end());
    checkHandles();
    return call.end();
  }

  void end(Call call, @Nullable Throwable failure) {
    History history = workload.judge.history();
    if (failure == null) {
      history.returned(call);
    } else if (failure instanceof Violation violation) {
      workload.judge.report(violation);
    } else {
      history.threw(call, failure, failure instanceof CommitStateUnknownException);
      if (Violation.isProgrammingError(failure)) {
        workload.judge.report(new Violation(Rule.SOUND, call + " threw " + failure.getClass()));
      }
    }
  }

  /** A handle on some table: mostly one that this process has loaded before, however stale. */
  Optional<Handle> handle() {
    String name = likelyName();
    boolean afresh = dice.chance(0.1) || workload.mix.alone() || !isMooring();
    return cached(name)
        .filter(handle -> !afresh && isWorthKeeping(name, handle) && handle.read().isPresent())
        .or(() -> load(name));
  }

  Optional<Handle> cached(String name) {
    return Optional.ofNullable(workload.handlesOf(client).get(name));
  }

  Optional<Handle> load(String name) {
    workload.handlesOf(client).remove(name);
    List<Handle> loaded = new ArrayList<>();
    call(
        call -> {
          call.describe("load " + name);
          try {
            loaded.add(adopt(name, catalog().loadTable(identifier(name))));
          } catch (NoSuchTableException e) {
            call.answer("no such table", state -> !Reads.hasTable(state, name));
            throw e;
          }
          Reads.expectShown(call, Map.of(name, loaded.get(0).look()));
        });
    return loaded.stream().findFirst();
  }

  Handle adopt(String name, Table table) {
    Handle handle = workload.keep(new Handle(table, versions()));
    if (isMooring()) {
      workload.handlesOf(client).put(name, handle);
    }
    return handle;
  }

  /** The last metadata file of a table that was dropped, unless another user has taken it. */
  Optional<String> remainsOf(Version seen) {
    Optional<String> file =
        workload.mix.alone()
            ? Optional.of(seen.location())
            : workload.judge.remainsOf(seen.subject());
    return file.filter(workload.registered::add);
  }

  /** A user soon gives up a handle whose table has gone. */
  private boolean isWorthKeeping(String name, Handle handle) {
    Entry entry = workload.judge.history().catalog().get(handle.look().subject());
    return (entry != null && name.equals(entry.name())) || dice.chance(0.3);
  }

  private void checkHandles() {
    try {
      workload.handlesOf(client).values().forEach(Handle::look);
    } catch (Violation violation) {
      workload.judge.report(violation);
    }
  }
}
