package dev.mooring.simulation.world;

import dev.mooring.internal.handover.HandOver;
import dev.mooring.simulation.judge.Judge;
import dev.mooring.simulation.schedule.Dice;
import dev.mooring.simulation.schedule.Node;
import dev.mooring.simulation.schedule.Scheduler;
import dev.mooring.simulation.schedule.Task;
import dev.mooring.spi.Backend;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One run's store, storage and processes. */
public final class World {
  private final Scheduler scheduler;
  private final Storage storage;
  private final Judge judge;
  private final Faults faults;
  private final Set<Ability> abilities;
  private final Dice dice;
  private final Server server;
  private final Network network;
  private final Turns turns;
  private final List<Instance> instances = new ArrayList<>();
  private final List<Task> closers = new ArrayList<>();
  private final List<Client> others = new ArrayList<>();
  private @Nullable Replicas replicas;
  private BiConsumer<Client, Dice> callbackCommit = (client, choices) -> {};

  public World(
      Scheduler scheduler,
      Storage storage,
      Judge judge,
      Faults faults,
      Set<Ability> abilities,
      Dice dice) {
    this.scheduler = scheduler;
    this.storage = storage;
    this.judge = judge;
    this.faults = faults;
    this.abilities = abilities;
    this.dice = dice;
    this.server = new Server(storage, judge);
    this.network = new Network(scheduler, faults);
    this.turns = new Turns(scheduler);
  }

  /** Says what a callback does when it commits. */
  public void onCallbackCommit(BiConsumer<Client, Dice> commit) {
    callbackCommit = commit;
  }

  public Instance startInstance(Map<String, String> settings) {
    return start(new Node("node" + (instances.size() + 1)), settings);
  }

  /** Instances that start from now on hand their appends over. */
  public void startReplicas(Map<String, String> settings) {
    replicas =
        new Replicas(
            this,
            () -> start(new Node("rep" + (instances.size() + 1), true), settings),
            dice.fork());
  }

  private Instance start(Node node, Map<String, String> settings) {
    Instance instance = new Instance(node, this, settings, dice.fork());
    instances.add(instance);
    return instance;
  }

  public Client startStockWriter() {
    Client writer = new StockWriter(this, server, dice.fork());
    others.add(writer);
    return writer;
  }

  public Client startJdbcCatalog() {
    Client catalog = new JdbcClient(this);
    others.add(catalog);
    return catalog;
  }

  /** Stops the faults, and waits out those that have struck. */
  public void calmDown() {
    faults.stop();
    network.settle();
  }

  /** Closes every catalog, and waits for that on the nodes that live. */
  public void closeAll() {
    instances.forEach(this::closeSoon);
    scheduler.waitUntil(
        () -> closers.stream().allMatch(task -> task.hasEnded() || task.node().isDead()));
  }

  /** Removes the run from the static registries. */
  public void forget() {
    instances.forEach(Instance::forget);
    others.forEach(Client::forget);
  }

  void closeSoon(Instance instance) {
    closers.add(scheduler.spawn(instance.node(), instance::close));
  }

  void commitFromCallback(Instance instance, Dice choices) {
    callbackCommit.accept(instance, choices);
  }

  Backend backend(Instance instance) {
    return new StoreClient(
        instance, server, network, turns, abilities, instance.node().isReplica() ? null : replicas);
  }

  /** What a dead process has handed over is fenced only once its deadline has passed. */
  void died(Node node) {
    if (replicas == null || node.isReplica()) {
      judge.history().died(node);
    } else {
      network.after(HandOver.FENCE, () -> judge.history().died(node));
    }
  }

  Scheduler scheduler() {
    return scheduler;
  }

  Storage storage() {
    return storage;
  }

  Judge judge() {
    return judge;
  }

  Faults faults() {
    return faults;
  }
}
