package dev.mooring.simulation;

import dev.mooring.simulation.judge.History;
import dev.mooring.simulation.judge.Judge;
import dev.mooring.simulation.judge.Rule;
import dev.mooring.simulation.judge.Upkeep;
import dev.mooring.simulation.judge.Violation;
import dev.mooring.simulation.schedule.Dice;
import dev.mooring.simulation.schedule.Scheduler;
import dev.mooring.simulation.schedule.Task;
import dev.mooring.simulation.workload.Operation;
import dev.mooring.simulation.workload.Workload;
import dev.mooring.simulation.world.Client;
import dev.mooring.simulation.world.Faults;
import dev.mooring.simulation.world.Instance;
import dev.mooring.simulation.world.Storage;
import dev.mooring.simulation.world.World;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Plays one plan on the real engine, and has it judged. */
final class Run {
  private static final Duration LONGEST_REST = Duration.ofMillis(300);

  private final Plan plan;
  private final Dice dice;
  private final Scheduler scheduler;
  private final History history;
  private final Judge judge;
  private final Faults faults;
  private final World world;
  private final Workload workload;
  private final List<Instance> instances = new ArrayList<>();
  private final List<User> users = new ArrayList<>();

  private boolean over;

  /** A queue of operations, and the thread that works through it. */
  private static final class User {
    final int instance;
    final Deque<Plan.Item> items = new ArrayDeque<>();
    @Nullable Task task;

    User(int instance) {
      this.instance = instance;
    }

    boolean isAway() {
      return task == null || task.hasEnded() || task.node().isDead();
    }

    boolean needsThread() {
      return isAway() && !items.isEmpty();
    }
  }

  private Run(Plan plan) {
    this.plan = plan;
    this.dice = new Dice(plan.schedule());
    this.scheduler = new Scheduler(dice.fork(), plan.shape().switchRate(), this::uncaught);
    this.history = new History(scheduler::now);
    Storage storage = new Storage();
    this.judge =
        new Judge(history, storage::read, scheduler::halt, new Upkeep(plan.maintainedSnapshots()));
    this.faults = new Faults(plan.faults(), plan.shape().faultRate(), dice.fork(), history);
    this.world =
        new World(scheduler, storage, judge, faults, plan.shape().abilities(), dice.fork());
    this.workload = new Workload(plan.mix(), judge, storage);
    world.onCallbackCommit((client, choices) -> workload.run(Operation.COMMIT, client, choices));
  }

  static Verdict of(Plan plan) {
    return new Run(plan).judged();
  }

  private Verdict judged() {
    if (!scheduler.run(this::play)) {
      judge.report(new Violation(Rule.ENDS, "Still open: " + history.openCalls()));
    }
    Optional<Violation> violation = judge.verdict(plan.isCalm());
    Verdict verdict = new Verdict(plan, violation, scheduler.digest(), faults.struck(), history);
    over = true;
    faults.stop();
    scheduler.shutDown(world::closeAll);
    world.forget();
    return verdict;
  }

  private void play() {
    if (plan.mix().handsOver()) {
      judge.expectReplicas();
      world.startReplicas(plan.settings());
    }
    for (int i = 0; i < plan.shape().instances(); i++) {
      instances.add(world.startInstance(plan.settings()));
    }
    workload.prepare(instances.get(0), dice.fork(), plan.shape().tables());
    faults.start();
    for (int i = 0; i < instances.size() * plan.shape().users(); i++) {
      users.add(new User(i % instances.size()));
    }
    User stock = new User(-1);
    for (Plan.Item item : plan.items()) {
      (item.operation() == Operation.STOCK_COMMIT ? stock : users.get(item.user())).items.add(item);
    }
    Client stockWriter = world.startStockWriter();
    Task stockTask =
        scheduler.spawn(stockWriter.node(), () -> work(stock, stockWriter, () -> true));
    superviseUsers();
    scheduler.waitUntil(stockTask::hasEnded);
    world.calmDown();
    for (Instance instance : instances) {
      if (instance.isUp() && !over) {
        Task probe = scheduler.spawn(instance.node(), () -> workload.probe(instance, dice.fork()));
        scheduler.waitUntil(probe::hasEnded);
      }
    }
    world.closeAll();
  }

  /** Starts a new instance in the place of one that died or was closed, while there is work. */
  private void superviseUsers() {
    while (!over && !users.stream().allMatch(user -> user.isAway() && user.items.isEmpty())) {
      for (User user : users) {
        if (user.needsThread()) {
          if (!instances.get(user.instance).isUp()) {
            instances.set(user.instance, world.startInstance(plan.settings()));
          }
          Instance instance = instances.get(user.instance);
          user.task = scheduler.spawn(instance.node(), () -> work(user, instance, instance::isUp));
        }
      }
      scheduler.waitUntil(this::needsSupervision);
    }
  }

  private boolean needsSupervision() {
    boolean allAway = true;
    for (User user : users) {
      if (user.needsThread()) {
        return true;
      }
      allAway &= user.isAway();
    }
    return allAway;
  }

  private void work(User user, Client client, BooleanSupplier isUp) {
    while (!over && isUp.getAsBoolean() && !user.items.isEmpty()) {
      Plan.Item item = user.items.remove();
      Dice choices = new Dice(item.seed());
      if (choices.chance(0.5)) {
        scheduler.sleep(choices.upTo(LONGEST_REST));
      }

      workload.run(item.operation(), client, choices);
      Thread.interrupted();
    }
  }

  private void uncaught(Throwable failure) {
    Violation violation =
        failure instanceof Violation found
            ? found
            : new Violation(Rule.SOUND, "A thread ended in " + failure.getClass());
    history.failed("A thread", failure);
    judge.report(violation);
  }
}
