package dev.mooring.cli;

import dev.mooring.Maintenance;
import dev.mooring.MaintenanceReport;
import dev.mooring.MooringCatalog;
import dev.mooring.ingest.Compaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Compact tables, expire their snapshots and remove their orphan files, once.")
final class MaintainCommand extends CatalogCommand {
  /** In the order in which they run. */
  enum Step {
    COMPACTION,
    EXPIRY,
    ORPHANS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(arity = "1..*", paramLabel = "TABLE")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "STEP",
      description = "Some of: ${COMPLETION-CANDIDATES}")
  List<Step> only = new ArrayList<>();

  @Option(
      names = "--orphan-hours",
      paramLabel = "N",
      description = "The least age of an orphan file (default: ${DEFAULT-VALUE})")
  int orphanHours = 72;

  @Option(names = "--dry-run", description = "Only say what would be done, and which files deleted")
  boolean dryRun;

  private final List<String> doomed = new ArrayList<>();
  private boolean hasFailed;

  @Override
  Report report(MooringCatalog catalog, Console console) {
    if (orphanHours < 1) {
      throw new Failures.BadInputException("--orphan-hours must be at least 1");
    }
    // A misspelt name must stop it before anything is deleted.
    names.forEach(name -> Tables.load(catalog, name));
    List<Report> rows = new ArrayList<>();
    for (String name : names) {
      for (Step step : only.isEmpty() ? EnumSet.allOf(Step.class) : EnumSet.copyOf(only)) {
        console.progress(name + ": " + step);
        Report row = new Report().with("table", name).with("step", step.toString());
        Stream.of("snapshots", "manifests", "files", "new-files", "problem")
            .forEach(key -> row.with(key, null));
        try {
          take(step, catalog, name, row);
        } catch (CommitStateUnknownException unknown) {
          throw unknown;
        } catch (RuntimeException e) {
          fail(row, console.masked(Failures.explain(e)));
        }
        rows.add(row);
      }
    }
    return new Report()
        .with("dry-run", dryRun)
        .with("steps", rows)
        .with("would-delete", doomed)
        .failingIf(hasFailed);
  }

  private void take(Step step, MooringCatalog catalog, String name, Report row) {
    if (step == Step.COMPACTION) {
      Compaction compaction = Compaction.of(Tables.load(catalog, name));
      Compaction.Result result = dryRun ? compaction.dryRun() : compaction.run();
      row.with("files", result.filesRemoved()).with("new-files", result.filesAdded());
      return;
    }
    Maintenance real = Maintenance.of(catalog, Names.table(name));
    Maintenance maintenance = dryRun ? real.dryRun() : real;
    MaintenanceReport done =
        step == Step.EXPIRY
            ? maintenance.run()
            : maintenance.removeOrphans(Duration.ofHours(orphanHours));
    row.with("files", done.files().size());
    if (step == Step.EXPIRY) {
      row.with("snapshots", done.expiredSnapshots()).with("manifests", done.mergedManifests());
    }
    if (dryRun) {
      doomed.addAll(done.files());
    }
    if (done.failedDeletes() > 0) {
      fail(row, done.failedDeletes() + " files could not be deleted");
    }
  }

  private void fail(Report row, String problem) {
    row.with("problem", problem);
    hasFailed = true;
  }
}
