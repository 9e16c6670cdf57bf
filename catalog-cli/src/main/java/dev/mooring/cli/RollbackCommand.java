package dev.mooring.cli;

import dev.mooring.LoadJob;
import dev.mooring.MooringCatalog;
import dev.mooring.Rollback;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Set a table's main branch back, and say which commits that discards.")
final class RollbackCommand extends CatalogCommand {
  static final class Goal {
    @Option(
        names = "--to",
        paramLabel = "SNAPSHOT",
        description = "The id of the last snapshot to keep")
    @Nullable Long snapshot;

    @Option(
        names = "--to-time",
        paramLabel = "TIME",
        description = "Keep the commits up to this time, such as 2027-01-31T14:00:00Z")
    @Nullable OffsetDateTime time;
  }

  @Parameters(paramLabel = "TABLE")
  String name = "";

  @ArgGroup(multiplicity = "1")
  Goal goal = new Goal();

  @Option(
      names = "--force",
      description = "Win on a busy table: also discard what is committed meanwhile")
  boolean force;

  @Option(names = "--dry-run", description = "Only say which commits would be discarded")
  boolean dryRun;

  @Override
  Report report(MooringCatalog catalog, Console console) {
    Table table = Tables.load(catalog, name);
    long snapshot =
        goal.snapshot != null ? goal.snapshot : lastUpTo(table, Objects.requireNonNull(goal.time));
    Rollback rollback = Rollback.to(table, snapshot);
    List<Snapshot> discards = rollback.discards();
    console.progress("Rolling back " + name);
    if (!dryRun && force) {
      discards = rollback.force();
    } else if (!dryRun) {
      rollback.commit();
    }
    List<String> jobs = discards.isEmpty() ? List.of() : LoadJob.namesIn(table);
    return new Report()
        .with("table", name)
        .with("dry-run", dryRun)
        .withId("snapshot", snapshot)
        .with("discards", discards.stream().map(Tables::row).toList())
        .with(
            "warnings",
            jobs.stream()
                .map(
                    job ->
                        "Job "
                            + job
                            + " still counts what is discarded as loaded, until it rewinds")
                .toList());
  }

  private long lastUpTo(Table table, OffsetDateTime time) {
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (!Instant.ofEpochMilli(snapshot.timestampMillis()).isAfter(time.toInstant())) {
        return snapshot.snapshotId();
      }
    }
    throw new ValidationException(
        "Cannot roll back %s: its history does not reach back to %s", name, time);
  }
}
