package dev.mooring.internal;

import dev.mooring.internal.commit.BlockingCommits;
import dev.mooring.internal.commit.CommitLoop;
import dev.mooring.internal.commit.LaneRegistry;
import dev.mooring.internal.commit.Submissions;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.FileCache;
import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.inspection.Inspector;
import dev.mooring.internal.maintenance.BackgroundMaintenance;
import dev.mooring.internal.maintenance.Upkeep;
import dev.mooring.internal.request.RequestedCommits;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.store.NewLocations;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.table.TableCatalog;
import dev.mooring.internal.table.TableDefinition;
import dev.mooring.internal.view.ViewDefinition;
import dev.mooring.internal.view.ViewLookup;
import dev.mooring.internal.write.NameOperations;
import dev.mooring.internal.write.NamespaceOperations;
import dev.mooring.internal.write.Registrations;
import dev.mooring.internal.write.StoreWriter;
import dev.mooring.spi.Backend;
import dev.mooring.spi.Settings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.metrics.MetricsReporter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One open catalog's parts. It is the only class that puts them together.
 *
 * @param closers each ends one part, the last to be opened first
 */
public record Engine(
    Environment env,
    Settings settings,
    StoreClient store,
    StoreWriter writer,
    FileIOs fileIOs,
    NewLocations locations,
    NameOperations names,
    Registrations registrations,
    NamespaceOperations namespaces,
    TableCatalog tables,
    ViewLookup views,
    RequestedCommits requests,
    Upkeep upkeep,
    Inspector inspector,
    Deque<Runnable> closers)
    implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

  /**
   * Opens the parts.
   *
   * @param given stays its owner's to close
   * @param guard wraps each FileIO that the engine uses
   */
  public static Engine open(
      Environment env,
      Backend backend,
      Settings settings,
      @Nullable MetricsReporter given,
      @Nullable Object hadoopConf,
      UnaryOperator<FileIO> guard) {
    Deque<Runnable> closers = new ArrayDeque<>();
    try {
      MetricsReporter reporter =
          given != null ? given : CatalogUtil.loadMetricsReporter(settings.asMap());
      closers.push(given != null ? () -> {} : reporter::close);
      FileIOs fileIOs = new FileIOs(settings, hadoopConf, guard);
      closers.push(fileIOs::close);
      StoreClient store = new StoreClient(env, backend, settings, fileIOs);
      closers.push(store::close);
      FileCache cache = new FileCache();
      closers.push(cache::clear);
      closers.push(env::close);
      closers.push(store::refuseNewWork);
      StoreWriter writer = new StoreWriter(env, store, settings, reporter);
      LaneRegistry lanes = new LaneRegistry(env, store, cache, store.settings());
      MaintenanceSettings maintenance = new MaintenanceSettings(settings, store, writer);
      CommitLoop loop = new CommitLoop(env, store, writer, maintenance, settings);
      BlockingCommits commits = new BlockingCommits(env, loop);
      Submissions submissions = new Submissions(env, loop, commits);
      NamespaceOperations namespaces = new NamespaceOperations(store, writer);
      TableCatalog tables =
          new TableCatalog(
              env, settings, store, lanes, commits, submissions, maintenance, reporter);
      Upkeep upkeep =
          new Upkeep(env, store, maintenance, lanes, commits, tables, namespaces, reporter);
      BackgroundMaintenance background =
          new BackgroundMaintenance(env, settings, maintenance, upkeep);
      closers.push(background::close);
      closers.push(submissions::close);
      loop.observeWith(background);
      Registrations registrations = new Registrations(store, writer, fileIOs);
      return new Engine(
          env,
          settings,
          store,
          writer,
          fileIOs,
          new NewLocations(env, store, settings, fileIOs),
          new NameOperations(store, writer),
          registrations,
          namespaces,
          tables,
          new ViewLookup(settings, store, fileIOs, lanes, commits),
          new RequestedCommits(env, store, fileIOs, lanes, commits),
          upkeep,
          new Inspector(env, store, fileIOs, lanes, maintenance, namespaces, registrations),
          closers);
    } catch (Throwable failure) {
      closeAll(closers, settings);
      throw failure;
    }
  }

  public TableDefinition defineTable(TableIdentifier name, Schema schema) {
    return new TableDefinition(
        tables, names, env, store, writer.reports(), fileIOs, locations, name, schema);
  }

  public ViewDefinition defineView(TableIdentifier name) {
    return new ViewDefinition(views, env, store, writer.reports(), locations, name);
  }

  @Override
  public void close() {
    closeAll(closers, settings);
  }

  /** A second caller must not close the store while the first still waits for writes to settle. */
  private static void closeAll(Deque<Runnable> closers, Settings settings) {
    List<Runnable> mine;
    synchronized (closers) {
      mine = List.copyOf(closers);
      closers.clear();
    }
    for (Runnable closer : mine) {
      try {
        closer.run();
      } catch (Throwable e) {
        LOG.warn("Cannot close a part of catalog {}", settings.catalogName(), settings.redact(e));
      }
    }
  }
}
