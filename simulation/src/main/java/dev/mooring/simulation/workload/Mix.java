package dev.mooring.simulation.workload;

import java.util.List;
import java.util.Map;

/**
 * What one run's users do.
 *
 * @param tables the names that tables may have
 * @param steps may repeat a step, to make it likelier
 * @param tableProperties what each new table is given
 * @param readsAreWhole whether no read is short, which Iceberg's own scans would not notice
 * @param alone whether there is one user, who loads the table afresh for each call
 * @param handsOver whether instances hand their blind appends over to replicas
 */
public record Mix(
    List<String> tables,
    List<Step> steps,
    Map<String, String> tableProperties,
    boolean initialSnapshot,
    boolean readsAreWhole,
    boolean alone,
    boolean handsOver) {
  public Mix handingOver() {
    return new Mix(tables, steps, tableProperties, initialSnapshot, readsAreWhole, alone, true);
  }
}
