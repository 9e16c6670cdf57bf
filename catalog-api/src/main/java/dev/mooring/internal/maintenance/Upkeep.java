package dev.mooring.internal.maintenance;

import dev.mooring.MaintenanceReport;
import dev.mooring.WriteReporter;
import dev.mooring.internal.commit.BlockingCommits;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.commit.LaneRegistry;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.table.TableCatalog;
import dev.mooring.internal.write.NamespaceOperations;
import dev.mooring.spi.Kind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.metrics.MetricsReporter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs maintenance on one catalog's tables, for a caller or for the background, and reports it. */
public final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  /** On a busy table there is always more to do, and a caller's run must end. */
  private static final int MOST_STEPS = 1000;

  private final Environment env;
  private final StoreClient store;
  private final MaintenanceSettings settings;
  private final LaneRegistry lanes;
  private final BlockingCommits commits;
  private final TableCatalog tables;
  private final DirectoryUsers users;
  private final MetricsReporter reporter;

  public Upkeep(
      Environment env,
      StoreClient store,
      MaintenanceSettings settings,
      LaneRegistry lanes,
      BlockingCommits commits,
      TableCatalog tables,
      NamespaceOperations namespaces,
      MetricsReporter reporter) {
    this.env = env;
    this.store = store;
    this.settings = settings;
    this.lanes = lanes;
    this.commits = commits;
    this.tables = tables;
    this.users = new DirectoryUsers(store, namespaces);
    this.reporter = reporter;
  }

  /** Takes each step until it has nothing left to do now. */
  public MaintenanceReport runOnce(TableIdentifier name, boolean dryRun) {
    return reporting(
        name,
        dryRun,
        tally -> {
          MaintainedTable table = load(name);
          for (Step step : newSteps(false, CompletableFuture.completedFuture(true))) {
            int taken = 0;
            while (take(step, table, tally).equals(Agenda.Next.NOW) && taken < MOST_STEPS) {
              taken++;
            }
          }
        });
  }

  public MaintenanceReport removeOrphans(TableIdentifier name, Duration age, boolean dryRun) {
    return reporting(
        name, dryRun, tally -> new OrphanRemoval(load(name), users).run(settings, age, tally));
  }

  List<Step> newSteps(boolean inBackground, CompletableFuture<?> hurry) {
    return List.of(
        new MergeStep(tables, hurry),
        new ExpiryStep(settings, inBackground),
        new MetadataFileStep());
  }

  /** A step on a version whose files another process has since expired goes again. */
  Agenda.Next take(Step step, MaintainedTable table, Tally tally) {
    TableMetadata seen = table.latest();
    try {
      return step.run(table, settings.policyOf(seen), tally);
    } catch (RuntimeException e) {
      Snapshot head = seen.currentSnapshot();
      if (Throwables.isMissingFile(e)
          && tally.isEmpty()
          && head != null
          && table.refresh().snapshot(head.snapshotId()) == null) {
        return Agenda.Next.NOW;
      }
      throw e;
    }
  }

  MaintainedTable load(TableIdentifier name) {
    LoadedMetadata version =
        store
            .load(name, Kind.TABLE, null)
            .orElseThrow(() -> CatalogErrors.missing(Kind.TABLE, name));
    Lane lane = lanes.of(name, version);
    return on(lane, lane.files(() -> store.io(version.pointer())));
  }

  MaintainedTable on(Lane lane, TableFiles files) {
    return new MaintainedTable(env, commits, lane, files);
  }

  /** Runs work, and tells the reporter what it did, also if it throws. */
  MaintenanceReport reporting(TableIdentifier name, boolean dryRun, Consumer<Tally> work) {
    Tally tally = new Tally(store.settings().catalogName(), name, dryRun);
    long began = env.nanoTime();
    try {
      work.accept(tally);
      return tally;
    } catch (Throwable failure) {
      tally.failed(store.settings().redact(failure));
      throw failure;
    } finally {
      tally.took(env.since(began));
      if (!dryRun && !tally.isEmpty()) {
        LOG.debug("{}", tally);
        if (reporter instanceof WriteReporter interested) {
          Throwables.runOrWarn(
              () -> interested.reportMaintenance(tally),
              "The reporter failed on the maintenance of {}",
              name);
        }
      }
    }
  }
}
