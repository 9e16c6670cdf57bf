package dev.mooring.simulation.workload;

import static java.util.Objects.requireNonNull;

import dev.mooring.simulation.judge.Call;
import dev.mooring.simulation.judge.Judge;
import dev.mooring.simulation.judge.Rule;
import dev.mooring.simulation.judge.Violation;
import dev.mooring.simulation.model.Commit;
import dev.mooring.simulation.model.Entry;
import dev.mooring.simulation.schedule.Dice;
import dev.mooring.simulation.schedule.Scheduler;
import dev.mooring.simulation.world.Client;
import dev.mooring.simulation.world.Server;
import dev.mooring.simulation.world.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a run's users share. */
public final class Workload {
  /** A snapshot that somebody has tried to publish. */
  record Audit(String subject, String branch, Commit snapshot) {}

  final Mix mix;
  final Judge judge;
  final DataFileFactory files;
  final List<Audit> audits = new ArrayList<>();

  /** Metadata files that somebody has set out to register. Two tables must not share files. */
  final Set<String> registered = new HashSet<>();

  /** The threads that are in a submission's validator, where the manual forbids a job's commit. */
  final Set<Thread> validating = new HashSet<>();

  private final Map<Object, Map<String, Handle>> handles = new HashMap<>();

  /** Kept until the run ends, so that the garbage collector has no say in what the engine does. */
  private final List<Object> kept = new ArrayList<>();

  private int serial;

  public Workload(Mix mix, Judge judge, Storage storage) {
    this.mix = mix;
    this.judge = judge;
    this.files = new DataFileFactory(storage);
  }

  public void run(Operation operation, Client client, Dice dice) {
    operation.run(new Session(this, client, dice));
  }

  /** Creates the namespace and the first tables. */
  public void prepare(Client client, Dice dice, int tables) {
    Session session = new Session(this, client, dice);
    NamespaceOperations.create(session, Server.NAMESPACE);
    mix.tables().stream().limit(tables).forEach(name -> LifecycleOperations.create(session, name));
    if (judge.upkeep().isOn()) {
      MaintenanceOperations.gatherManifests(session, mix.tables().get(0));
    }
  }

  /** Checks that each table still takes an append from this client. */
  public void probe(Client client, Dice dice) {
    for (Entry entry : judge.history().catalog().values()) {
      String name = entry.name();
      if (name != null && !entry.isView() && mix.tables().contains(name)) {
        Session session = new Session(this, client, dice);
        Call.End end =
            session
                .cached(name)
                .filter(handle -> handle.look().subject().equals(entry.version().subject()))
                .or(() -> session.load(name))
                .map(handle -> Commits.single(session, handle, DataSteps::probe))
                .orElse(Call.End.REFUSED);
        if (end != Call.End.ACKNOWLEDGED) {
          judge.report(new Violation(Rule.USABLE, client.node() + " cannot append to " + name));
        }
      }
    }
  }

  /**
   * Threads share a process's handles, unless they hand over: one's append would then refresh the
   * handle in the midst of another's call, and the model could not tell what that one saw.
   */
  Map<String, Handle> handlesOf(Client client) {
    Object owner = mix.handsOver() ? List.of(client, requireNonNull(Scheduler.current())) : client;
    return handles.computeIfAbsent(owner, key -> new HashMap<>());
  }

  <T> T keep(T object) {
    kept.add(object);
    return object;
  }

  /** A number that the run has not used yet. */
  int next() {
    return ++serial;
  }
}
