package dev.mooring.internal.table;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.files.WritableMetadata;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.store.NewLocations;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.NameOperations;
import dev.mooring.internal.write.WriteReports;
import dev.mooring.spi.CheckingStore;
import dev.mooring.spi.Kind;
import dev.mooring.spi.ManagedStore;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Defines a table, to create it or to replace one. */
public final class TableDefinition implements Catalog.TableBuilder {
  private static final String UNPLACED = "unplaced";

  private final TableCatalog tables;
  private final NameOperations names;
  private final Environment env;
  private final StoreClient store;
  private final WriteReports reports;
  private final Settings settings;
  private final FileIOs fileIOs;
  private final NewLocations locations;
  private final TableIdentifier name;
  private final Schema schema;
  private final Map<String, String> requested = new HashMap<>();
  private PartitionSpec spec = PartitionSpec.unpartitioned();
  private SortOrder order = SortOrder.unsorted();
  private Optional<String> directory = Optional.empty();

  public TableDefinition(
      TableCatalog tables,
      NameOperations names,
      Environment env,
      StoreClient store,
      WriteReports reports,
      FileIOs fileIOs,
      NewLocations locations,
      TableIdentifier name,
      Schema schema) {
    this.tables = tables;
    this.names = names;
    this.env = env;
    this.store = store;
    this.reports = reports;
    this.settings = store.settings();
    this.fileIOs = fileIOs;
    this.locations = locations;
    this.name = name;
    this.schema = schema;
  }

  @Override
  public TableDefinition withPartitionSpec(@Nullable PartitionSpec wanted) {
    spec = wanted != null ? wanted : PartitionSpec.unpartitioned();
    return this;
  }

  @Override
  public TableDefinition withSortOrder(@Nullable SortOrder wanted) {
    order = wanted != null ? wanted : SortOrder.unsorted();
    return this;
  }

  @Override
  public TableDefinition withLocation(@Nullable String location) {
    directory = locations.chosen(location);
    return this;
  }

  @Override
  public TableDefinition withProperties(@Nullable Map<String, String> properties) {
    if (properties != null) {
      requested.putAll(properties);
    }
    return this;
  }

  @Override
  public TableDefinition withProperty(String key, String value) {
    requested.put(key, value);
    return this;
  }

  @Override
  public Table create() {
    return reports.watch("create table " + name, List.of(name), this::createNow);
  }

  private Table createNow() {
    if (store.checksItself() && !tables.addsInitialSnapshot()) {
      NameChecks.checkNameIsFit(store, name, Kind.TABLE);
      return tables.justWritten(name, names.create(asDefined(), new Metadata.OfTable(draft())));
    }
    List<LoadedMetadata> created = new ArrayList<>();
    creating(created::add).commitTransaction();
    return tables.justWritten(name, created.get(0));
  }

  @Override
  public Transaction createTransaction() {
    return creating(version -> {});
  }

  @Override
  public Transaction replaceTransaction() {
    return replacing().orElseThrow(() -> CatalogErrors.missing(Kind.TABLE, name));
  }

  @Override
  public Transaction createOrReplaceTransaction() {
    return replacing().orElseGet(this::createTransaction);
  }

  private Optional<Transaction> replacing() {
    Optional<LiveHandle> existing = tables.find(name);
    if (existing.isEmpty()) {
      NameChecks.checkNotHeldByOtherKind(store, name, Kind.TABLE);
    }
    return existing.map(
        live ->
            tables.replacing(
                live,
                start ->
                    start.buildReplacement(
                        schema, spec, order, directory.orElse(start.location()), properties())));
  }

  private Transaction creating(Consumer<LoadedMetadata> created) {
    ManagedStore.Staged staged = stage();
    FileIO io = fileIOs.forLocation(staged.metadata().location(), staged.access());
    // A commit's reply brings no credentials, so the new table keeps those that it was staged with.
    return tables.creating(
        name,
        staged.metadata(),
        io,
        version -> created.accept(version.withAccess(staged.access())));
  }

  private ManagedStore.Staged stage() {
    String what = "create table " + name;
    if (store.checksItself()) {
      NameChecks.checkNameIsFit(store, name, Kind.TABLE);
      WritableMetadata.check(name, new Metadata.OfTable(draft()));
      return store.call(what, server -> ((CheckingStore) server).stage(asDefined()));
    }
    NameChecks.checkCreatable(store, name, Kind.TABLE);
    TableMetadata draft = draft();
    return store.isManaged()
        ? store.call(what, server -> ((ManagedStore) server).stage(name, draft, directory))
        : new ManagedStore.Staged(draft, store.raw().accessFor(name));
  }

  /** The first metadata. Making it also checks the definition. */
  private TableMetadata draft() {
    // Metadata must have a location, even a draft that the server has yet to place.
    return draftAt(directory.orElseGet(() -> store.isManaged() ? UNPLACED : locations.of(name)));
  }

  /** The same without a look at the backend, so that any failure is the definition's fault. */
  public TableMetadata unplacedDraft() {
    return draftAt(UNPLACED);
  }

  private TableMetadata draftAt(String location) {
    Map<String, String> properties = newProperties();
    if (store.checksItself()) {
      // The server's default format is not known here, and may allow more types than Iceberg's.
      properties.putIfAbsent(TableProperties.FORMAT_VERSION, "3");
    }
    return TableMetadata.newTableMetadata(schema, spec, order, location, properties);
  }

  private CheckingStore.NewTable asDefined() {
    return new CheckingStore.NewTable(
        env.newUuid(), name, schema, spec, order, directory, newProperties());
  }

  private Map<String, String> newProperties() {
    Map<String, String> properties = properties();
    if (store.traits().sharesFiles()) {
      properties.putIfAbsent(TableProperties.GC_ENABLED, "false");
      properties.putIfAbsent(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "false");
    }
    return properties;
  }

  private Map<String, String> properties() {
    Map<String, String> properties =
        new HashMap<>(settings.withPrefix(CatalogProperties.TABLE_DEFAULT_PREFIX));
    properties.putAll(requested);
    properties.putAll(settings.withPrefix(CatalogProperties.TABLE_OVERRIDE_PREFIX));
    return properties;
  }
}
