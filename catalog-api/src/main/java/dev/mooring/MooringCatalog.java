package dev.mooring;

import dev.mooring.internal.Engine;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.SystemEnvironment;
import dev.mooring.internal.inspection.Inspector;
import dev.mooring.internal.maintenance.Upkeep;
import dev.mooring.internal.move.MoveEnd;
import dev.mooring.internal.settings.Backends;
import dev.mooring.internal.settings.HadoopValues;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.write.CatalogRefOperations;
import dev.mooring.spi.Backend;
import dev.mooring.spi.Kind;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.Settings;
import java.io.Closeable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.hadoop.Configurable;
import org.apache.iceberg.metrics.MetricsReporter;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg catalog on the backend that its {@code backend} property names. Get one from {@code
 * Mooring.open}, or name this class as an engine's {@code catalog-impl}.
 *
 * <p>It is safe to share between threads, and writers that share it commit faster together. A call
 * that changes anything either returns, throws {@code CommitStateUnknownException}, or throws
 * something else and has changed nothing.
 */
public final class MooringCatalog
    implements Catalog, ViewCatalog, SupportsNamespaces, Configurable<Object>, Closeable {
  private @Nullable Object hadoopConf;
  private volatile @Nullable MetricsReporter reporter;
  private volatile @Nullable Engine engine;

  /** For engines, which call {@link #initialize(String, Map)} next. */
  public MooringCatalog() {}

  /** Takes an engine's Hadoop configuration, before {@code initialize}, for backend and FileIO. */
  @Override
  public void setConf(Object conf) {
    hadoopConf = conf;
  }

  @Override
  public void initialize(String name, Map<String, String> properties) {
    initialize(Backends.select(name, properties), null, null);
  }

  synchronized void initialize(
      Backends.Selection selection,
      @Nullable MetricsReporter givenReporter,
      @Nullable Environment given) {
    if (engine != null) {
      throw new IllegalStateException("Catalog " + name() + " is already initialized");
    }
    Settings settings =
        hadoopConf == null
            ? selection.settings()
            : selection.backend().fromHadoop(selection.settings(), new HadoopValues(hadoopConf));
    Environment env = given != null ? given : new SystemEnvironment(settings.catalogName());
    reporter = givenReporter;
    engine = Engine.open(env, selection.backend(), settings, reporter, hadoopConf, io -> io);
  }

  @Override
  public String name() {
    return engine().settings().catalogName();
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return engine().namespaces().contents(namespace, Kind.TABLE);
  }

  @Override
  public boolean tableExists(TableIdentifier identifier) {
    return engine().tables().exists(identifier);
  }

  @Override
  public Table loadTable(TableIdentifier identifier) {
    return engine().tables().load(identifier);
  }

  /**
   * Loads tables as they all were at one instant, so that none shows a {@link Publication} that
   * another lacks. That lasts until one of them is refreshed or committed to.
   *
   * @return the tables, in the order asked
   */
  public Map<TableIdentifier, Table> loadTables(Collection<TableIdentifier> identifiers) {
    return engine().tables().loadAll(identifiers);
  }

  /**
   * Begins changes to several tables that are published in one atomic step.
   *
   * @throws UnsupportedOperationException if the backend cannot do that
   */
  public Publication newPublication() {
    return new Publication(engine().tables().newMultiTableTransaction());
  }

  @Override
  public TableBuilder buildTable(TableIdentifier identifier, Schema schema) {
    return engine().defineTable(identifier, schema);
  }

  /**
   * Registers a metadata file or, given a table's directory, the file there that follows all the
   * others. If that is in doubt it names the candidates and registers none.
   */
  @Override
  public Table registerTable(TableIdentifier identifier, String metadataFileLocation) {
    return registerTable(identifier, metadataFileLocation, false);
  }

  /**
   * With {@code overwrite}, it also takes the place of a table that has the name, in one step and
   * even if that table cannot be loaded. No file is deleted. Tables loaded earlier go on working
   * only if the file has their UUID.
   */
  @Override
  public Table registerTable(
      TableIdentifier identifier, String metadataFileLocation, boolean overwrite) {
    Engine open = engine();
    return open.tables()
        .justWritten(
            identifier,
            open.registrations().register(identifier, Kind.TABLE, metadataFileLocation, overwrite));
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    engine().names().rename(Kind.TABLE, from, engine().names().withoutCatalog(name(), to));
  }

  @Override
  public boolean dropTable(TableIdentifier identifier, boolean purge) {
    return engine().names().drop(identifier, Kind.TABLE, purge);
  }

  @Override
  public List<TableIdentifier> listViews(Namespace namespace) {
    return engine().namespaces().contents(namespace, Kind.VIEW);
  }

  @Override
  public boolean viewExists(TableIdentifier identifier) {
    return engine().store().exists(identifier, Kind.VIEW);
  }

  @Override
  public View loadView(TableIdentifier identifier) {
    return engine().views().load(identifier);
  }

  @Override
  public ViewBuilder buildView(TableIdentifier identifier) {
    return engine().defineView(identifier);
  }

  @Override
  public View registerView(TableIdentifier identifier, String metadataFileLocation) {
    NameChecks.checkNotHeldByOtherKind(engine().store(), identifier, Kind.VIEW);
    return engine()
        .views()
        .view(
            identifier,
            engine().registrations().register(identifier, Kind.VIEW, metadataFileLocation, false));
  }

  @Override
  public void renameView(TableIdentifier from, TableIdentifier to) {
    engine().names().rename(Kind.VIEW, from, engine().names().withoutCatalog(name(), to));
  }

  @Override
  public boolean dropView(TableIdentifier identifier) {
    return engine().names().drop(identifier, Kind.VIEW, true);
  }

  @Override
  public List<Namespace> listNamespaces(Namespace namespace) {
    return engine().namespaces().children(namespace);
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
    return engine()
        .store()
        .namespace(namespace)
        .orElseThrow(() -> CatalogErrors.missing(namespace))
        .properties();
  }

  @Override
  public boolean namespaceExists(Namespace namespace) {
    return engine().store().exists(namespace);
  }

  @Override
  public void createNamespace(Namespace namespace, Map<String, String> metadata) {
    engine().namespaces().create(namespace, metadata);
  }

  @Override
  public boolean setProperties(Namespace namespace, Map<String, String> properties) {
    return engine().namespaces().update(namespace, properties, Set.of());
  }

  @Override
  public boolean removeProperties(Namespace namespace, Set<String> properties) {
    return engine().namespaces().update(namespace, Map.of(), properties);
  }

  @Override
  public boolean dropNamespace(Namespace namespace) {
    return engine().namespaces().drop(namespace);
  }

  /**
   * The branches and tags of the whole catalog, as opposed to those of one table.
   *
   * @throws UnsupportedOperationException if the backend keeps none
   */
  public CatalogBranches catalogBranches() {
    Engine open = engine();
    return new CatalogBranches(
        new CatalogRefOperations(open.store(), open.writer(), name()),
        pointers -> {
          MooringCatalog other = new MooringCatalog();
          other.hadoopConf = hadoopConf;
          other.initialize(
              new Backends.Selection(
                  new OpenedStore(open.settings().require("backend"), pointers), open.settings()),
              reporter,
              null);
          return other;
        });
  }

  /**
   * Gives maintenance that is under way 30 s to end, and writes that were sent 10 s to settle. Then
   * it fails those that wait, and releases every resource.
   */
  @Override
  public void close() {
    Engine open = engine;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public String toString() {
    Engine open = engine;
    return open == null ? "MooringCatalog" : "MooringCatalog " + name() + " on " + open.store();
  }

  /** A backend whose store comes from elsewhere, such as another ref. */
  private record OpenedStore(String name, Supplier<PointerStore> store) implements Backend {
    @Override
    public PointerStore open(Settings settings) {
      return store.get();
    }
  }

  Upkeep upkeep() {
    return engine().upkeep();
  }

  Inspector inspector() {
    return engine().inspector();
  }

  MoveEnd moveEnd() {
    Engine open = engine();
    return new MoveEnd(
        this,
        this,
        open.env(),
        open.settings(),
        open.store(),
        open.fileIOs(),
        open.names(),
        open.registrations(),
        open.namespaces());
  }

  private Engine engine() {
    Engine open = engine;
    if (open == null) {
      throw new IllegalStateException("Call initialize first, or use Mooring.open");
    }
    return open;
  }
}
