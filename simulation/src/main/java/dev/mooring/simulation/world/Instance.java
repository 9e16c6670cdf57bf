package dev.mooring.simulation.world;

import static java.util.Objects.requireNonNull;

import dev.mooring.MaintenanceReport;
import dev.mooring.MooringCatalog;
import dev.mooring.SimulatedCatalogs;
import dev.mooring.WriteReport;
import dev.mooring.WriteReporter;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.simulation.judge.Rule;
import dev.mooring.simulation.judge.Violation;
import dev.mooring.simulation.schedule.Dice;
import dev.mooring.simulation.schedule.Node;
import dev.mooring.simulation.schedule.Scheduler;
import dev.mooring.simulation.schedule.Task;
import dev.mooring.simulation.schedule.VirtualEnvironment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.events.CreateSnapshotEvent;
import org.apache.iceberg.events.Listeners;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.metrics.MetricsReport;

/** One process with one Mooring catalog. At each step it may die, pause or be disturbed. */
public final class Instance implements Client {
  private static final Duration LONGEST_STALL = Duration.ofMinutes(2);
  private static final Duration GREATEST_SKEW = Duration.ofDays(2);

  /** Iceberg's listeners are static, and cannot be removed. */
  private static final Map<Node, Instance> BY_NODE = new ConcurrentHashMap<>();

  static {
    Listeners.register(event -> tellListener(), CreateSnapshotEvent.class);
  }

  private final Node node;
  private final World world;
  private final Scheduler scheduler;
  private final Faults faults;
  private final VirtualEnvironment environment;
  private final Map<String, String> properties;
  private final MooringCatalog catalog;
  private final List<Task> callers = new ArrayList<>();
  private boolean closing;

  Instance(Node node, World world, Map<String, String> settings, Dice dice) {
    this.node = node;
    this.world = world;
    this.scheduler = world.scheduler();
    this.faults = world.faults();
    this.environment = new VirtualEnvironment(scheduler, node, dice);
    this.properties = new HashMap<>(settings);
    properties.putAll(
        SimulatedFileIO.register(
            new StorageClient(world.storage(), world.judge(), node, faults, this::step)));
    this.catalog =
        SimulatedCatalogs.open(properties, world.backend(this), new Reporter(), environment);
    BY_NODE.put(node, this);
  }

  @Override
  public Node node() {
    return node;
  }

  @Override
  public MooringCatalog catalog() {
    return catalog;
  }

  public boolean isUp() {
    return !closing && !node.isDead();
  }

  @Override
  public void step() {
    step(Duration.ZERO);
  }

  @Override
  public void runUserCode(String what) {
    boolean blocks = faults.strikes(Fault.CALLBACK_BLOCKS, node, "in " + what);
    step(blocks ? faults.dice().upTo(LONGEST_STALL) : Duration.ZERO);
    if (faults.strikes(Fault.CALLBACK_COMMITS, node, "in " + what)) {
      world.commitFromCallback(this, faults.dice().fork());
    }
    if (faults.strikes(Fault.CALLBACK_THROWS, node, "in " + what)) {
      if (faults.dice().chance(0.7)) {
        faults.throwUndeclared();
      }
      throw new IllegalStateException("injected");
    }
  }

  @Override
  public void call(Runnable body) {
    Task caller = requireNonNull(Scheduler.current());
    callers.add(caller);
    try {
      body.run();
    } finally {
      callers.remove(caller);
    }
  }

  /** Lets others run until something holds, whatever interrupts come. */
  public void waitUntil(BooleanSupplier condition) {
    scheduler.waitUntil(condition);
  }

  /** Closes the catalog, unless that has begun. */
  public void close() {
    if (!closing) {
      closing = true;
      catalog.close();
    }
  }

  @Override
  public void forget() {
    BY_NODE.remove(node);
    SimulatedFileIO.unregister(properties);
  }

  private void step(Duration delay) {
    disturb(faults.dice());
    if (delay.isZero()) {
      scheduler.step();
    } else {
      scheduler.sleep(delay);
    }
  }

  private void disturb(Dice dice) {
    if (!callers.isEmpty() && faults.strikes(Fault.INTERRUPT, node, "of a caller")) {
      dice.pick(callers).interrupt();
    }
    if (faults.strikes(Fault.CLOCK_SKEW, node, "of the wall clock")) {
      Duration greatest = node.isReplica() ? HandOver.SKEW.dividedBy(2) : GREATEST_SKEW;
      environment.skew(dice.upTo(greatest).multipliedBy(dice.chance(0.5) ? 1 : -1));
    }
    if (!closing && faults.strikes(Fault.CLOSE, node, "of the catalog")) {
      world.closeSoon(this);
    }
    if (faults.strikes(Fault.PAUSE, node, "of the process")) {
      node.pauseUntil(scheduler.now() + dice.upTo(LONGEST_STALL).toNanos());
    }
    if (faults.strikes(Fault.DEATH, node, "of the process")) {
      node.kill();
      world.died(node);
    }
  }

  private static void tellListener() {
    Task task = Scheduler.current();
    Instance instance = task == null ? null : BY_NODE.get(task.node());
    if (instance != null) {
      instance.runUserCode("a listener");
    }
  }

  private final class Reporter implements WriteReporter {
    @Override
    public void reportWrite(WriteReport report) {
      if (report.groupSize() == 0 && report.result() == WriteReport.Result.UNKNOWN) {
        world.judge().upkeep().endedUnknown(node);
      }
      runUserCode("a write reporter");
    }

    @Override
    public void reportMaintenance(MaintenanceReport report) {
      Throwable failure = report.failure().orElse(null);
      if (failure != null && Violation.isProgrammingError(failure)) {
        world.judge().report(new Violation(Rule.SOUND, "Maintenance threw " + failure.getClass()));
      } else if (failure != null && !(failure instanceof NoSuchTableException)) {
        world.judge().upkeep().failed(node, failure);
      }
      runUserCode("a maintenance reporter");
    }

    @Override
    public void report(MetricsReport report) {
      runUserCode("a metrics reporter");
    }
  }
}
