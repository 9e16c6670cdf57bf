package dev.mooring.simulation.workload;

import static java.util.Objects.requireNonNull;

import dev.mooring.internal.table.SimulatedHandles;
import dev.mooring.simulation.judge.Rule;
import dev.mooring.simulation.judge.Versions;
import dev.mooring.simulation.judge.Violation;
import dev.mooring.simulation.model.Version;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;

/** A loaded table, which a process's threads share. It must never show an older version. */
final class Handle {
  private final Table table;
  private final Versions versions;
  private int newest;

  Handle(Table table, Versions versions) {
    this.table = table;
    this.versions = versions;
  }

  Table table() {
    return table;
  }

  /** Reads it as a user does, which after handing over is a request. Empty if that fails. */
  Optional<Version> read() {
    try {
      requireNonNull(((HasTableOperations) table).operations().current());
    } catch (Throwable failure) {
      if (failure instanceof Violation || Violation.isProgrammingError(failure)) {
        throw failure;
      }
      return Optional.empty();
    }
    return Optional.of(look());
  }

  /** What it has last read. This is no step, so nothing else happens meanwhile. */
  Version look() {
    Version shown = versionOf(table, versions);
    if (shown.number() < newest) {
      throw new Violation(Rule.FORWARD, "A handle on " + table.name() + " went back to " + shown);
    }
    newest = shown.number();
    return shown;
  }

  static Version versionOf(Table table, Versions versions) {
    return versions.at(SimulatedHandles.lastRead(table).metadataFileLocation());
  }
}
