package dev.mooring.simulation;

import dev.mooring.simulation.judge.Upkeep;
import dev.mooring.simulation.schedule.Dice;
import dev.mooring.simulation.workload.Mix;
import dev.mooring.simulation.workload.Operation;
import dev.mooring.simulation.workload.Step;
import dev.mooring.simulation.world.Ability;
import dev.mooring.simulation.world.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All that a seed decides before a run begins. Each seed takes its own subset of operations and of
 * faults, since a few of them at a time meet more often than all at once.
 *
 * @param schedule seeds the order of threads and the moments of faults
 * @param settings the catalog's properties
 */
record Plan(
    long schedule,
    Shape shape,
    Map<String, String> settings,
    Mix mix,
    Set<Fault> faults,
    List<Item> items) {
  private static final int ITEMS = 40;
  private static final double CALM_SHARE = 0.07;
  private static final double MAINTAINED_SHARE = 0.3;
  private static final double SUBMITTING_SHARE = 0.4;
  private static final double HANDING_OVER_SHARE = 0.3;
  private static final String FOR_EVER = Long.toString(Long.MAX_VALUE);

  /**
   * The size and temper of a run.
   *
   * @param users threads on each instance
   */
  record Shape(
      int instances,
      int users,
      int tables,
      Set<Ability> abilities,
      double switchRate,
      double faultRate) {}

  /** One operation, by one user, with the seed of its details. */
  record Item(int user, Operation operation, long seed) {}

  /** Several users, on several instances, mostly with faults. */
  static Plan of(long seed) {
    Plan plan = draw(new Dice(seed), false);
    Dice dice = new Dice(plan.schedule() + seed);
    plan = dice.chance(MAINTAINED_SHARE) ? plan.withMaintenance(dice) : plan;
    plan = dice.chance(SUBMITTING_SHARE) ? plan.withSubmissions(dice) : plan;
    return dice.chance(HANDING_OVER_SHARE) ? plan.handingOver() : plan;
  }

  /** One user, no faults, and only what Iceberg's own catalog offers. */
  static Plan forComparison(long seed) {
    return draw(new Dice(~seed), true);
  }

  Plan with(long otherSchedule, Set<Fault> otherFaults, List<Item> otherItems) {
    return new Plan(otherSchedule, shape, settings, mix, otherFaults, otherItems);
  }

  Plan handingOver() {
    return new Plan(schedule, shape, settings, mix.handingOver(), faults, items);
  }

  /** The count down to which maintenance may expire, in the terms of {@link Upkeep}. */
  int maintainedSnapshots() {
    if (!settings.containsKey("maintenance.enabled")) {
      return Upkeep.OFF;
    }
    return FOR_EVER.equals(settings.get("maintenance.min-history-ms"))
        ? Upkeep.KEEPS_ALL
        : Integer.parseInt(settings.get("maintenance.max-snapshots"));
  }

  /** Either every snapshot is old enough to go, or none is, and then the writers are paced. */
  private Plan withMaintenance(Dice dice) {
    Map<String, String> all = new TreeMap<>(settings);
    all.put("maintenance.enabled", "true");
    all.put("maintenance.max-snapshots", Integer.toString(dice.between(1, 6)));
    all.put("maintenance.min-history-ms", dice.chance(0.8) ? "0" : FOR_EVER);
    all.put("maintenance.audit-hold-ms", dice.pick(List.of("0", "1000", FOR_EVER)));
    all.put("table-default.history.expire.max-snapshot-age-ms", FOR_EVER);
    if (dice.chance(0.5)) {
      all.remove("commit.grouping");
    }
    List<Item> some =
        items.stream()
            .map(
                item ->
                    dice.chance(0.05) ? new Item(item.user, Operation.MAINTAIN, item.seed) : item)
            .toList();
    return new Plan(schedule, shape, all, mix, faults, some);
  }

  private Plan withSubmissions(Dice dice) {
    List<Operation> more = List.of(Operation.SUBMIT, Operation.POSITIONS);
    List<Item> some =
        items.stream()
            .map(item -> dice.chance(0.3) ? new Item(item.user, dice.pick(more), item.seed) : item)
            .toList();
    return with(schedule, faults, some);
  }

  private static Plan draw(Dice dice, boolean alone) {
    Shape shape = drawShape(dice, alone);
    List<Operation> operations = drawOperations(dice, shape, alone);
    Set<Fault> faults = EnumSet.noneOf(Fault.class);
    if (!alone) {
      double share = dice.chance(CALM_SHARE) ? 0 : dice.pick(List.of(0.15, 0.25, 0.4, 0.8));
      faults.addAll(dice.subset(Fault.survivable(), share));
    }
    Map<String, String> tableProperties = drawTableProperties(dice);
    if (operations.contains(Operation.DROP)
        || operations.contains(Operation.RENAME)
        || tableProperties.containsKey("write.metadata.previous-versions-max")) {
      // The conflict is believed if the evidence against it is gone.
      faults.remove(Fault.RETRY_IN_SERVER);
    }
    Map<String, String> settings = alone ? Map.of() : drawSettings(dice);
    Mix mix =
        new Mix(
            List.of("t1", "t2", "t3").subList(0, shape.tables + 1),
            drawSteps(dice, alone),
            tableProperties,
            settings.containsKey("create.initial-snapshot"),
            !faults.contains(Fault.SHORT_READ),
            alone,
            false);
    List<Item> items =
        Stream.generate(
                () ->
                    new Item(
                        dice.between(0, shape.instances * shape.users - 1),
                        dice.pick(operations),
                        dice.nextLong()))
            .limit(ITEMS)
            .toList();
    return new Plan(dice.nextLong(), shape, settings, mix, faults, items);
  }

  private static Shape drawShape(Dice dice, boolean alone) {
    Set<Ability> abilities = EnumSet.noneOf(Ability.class);
    abilities.addAll(dice.subset(List.of(Ability.values()), 0.6));
    if (dice.chance(0.7)) {
      abilities.remove(Ability.WRITES_METADATA);
    }
    if (alone) {
      abilities.add(Ability.RENAMES);
    }
    return new Shape(
        alone ? 1 : dice.between(1, 3),
        alone ? 1 : dice.between(1, 3),
        dice.chance(0.7) ? 1 : 2,
        abilities,
        dice.pick(List.of(0.03, 0.1, 0.3)),
        dice.pick(List.of(0.008, 0.02, 0.04)));
  }

  private static List<Operation> drawOperations(Dice dice, Shape shape, boolean alone) {
    List<Operation> operations = new ArrayList<>();
    for (Operation operation : Operation.values()) {
      boolean chosen =
          switch (operation) {
            case COMMIT -> true;
            case CREATE, MAINTAIN, SUBMIT, POSITIONS -> false;
            case DROP -> dice.chance(0.2);
            case RENAME -> dice.chance(0.3) && shape.abilities.contains(Ability.RENAMES);
            case PUBLICATION -> dice.chance(0.5) && shape.abilities.contains(Ability.SWAPS_SEVERAL);
            default -> dice.chance(0.45);
          };
      if (chosen && !(alone && operation.isBeyondJdbcCatalog())) {
        operations.addAll(Collections.nCopies(operation.weight(), operation));
      }
    }
    if (operations.contains(Operation.DROP) || dice.chance(0.1)) {
      operations.addAll(Collections.nCopies(3 * Operation.CREATE.weight(), Operation.CREATE));
    }
    return operations;
  }

  private static List<Step> drawSteps(Dice dice, boolean alone) {
    List<Step> steps = new ArrayList<>(List.of(Step.APPEND));
    for (Step step : dice.subset(List.of(Step.values()), dice.pick(List.of(0.2, 0.4, 0.7)))) {
      if (!(alone && step.reach() == Step.Reach.MOORING)) {
        steps.addAll(Collections.nCopies(step.weight(), step));
      }
    }
    return steps;
  }

  private static Map<String, String> drawTableProperties(Dice dice) {
    Map<String, String> properties = new TreeMap<>();
    properties.put("format-version", Integer.toString(dice.between(1, 3)));
    properties.put("write.manifest.compression-codec", "uncompressed");
    if (dice.chance(0.5)) {
      properties.put("commit.manifest.min-count-to-merge", "2");
    }
    if (dice.chance(0.5)) {
      properties.put("write.metadata.previous-versions-max", Integer.toString(dice.between(1, 3)));
      properties.put(
          "write.metadata.delete-after-commit.enabled", Boolean.toString(dice.chance(0.5)));
    }
    return properties;
  }

  private static Map<String, String> drawSettings(Dice dice) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("commit.grouping", dice.pick(List.of("chain", "merge", "off")));
    if (dice.chance(0.6)) {
      settings.put("commit.status-check.total-timeout-ms", dice.pick(List.of("100", "2000")));
    }
    if (dice.chance(0.5)) {
      settings.put("backend.retry-timeout-ms", "3000");
    }
    if (dice.chance(0.1)) {
      settings.put("commit.min-interval-ms", "50");
    }
    if (dice.chance(0.1)) {
      settings.put("commit.retry.num-retries", "1");
    }
    if (dice.chance(0.15)) {
      settings.put("create.initial-snapshot", "true");
    }
    return settings;
  }

  /** Whether nothing but a conflict of content can make a commit fail. */
  boolean isCalm() {
    return faults.isEmpty() && !settings.containsKey("commit.retry.num-retries");
  }

  @Override
  public String toString() {
    return "store %s%s\ncatalog %s\ntables %s\nfaults %s"
        .formatted(
            shape.abilities,
            mix.handsOver() ? ", with replicas" : "",
            settings,
            mix.tableProperties(),
            faults);
  }
}
