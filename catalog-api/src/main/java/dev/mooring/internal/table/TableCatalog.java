package dev.mooring.internal.table;

import dev.mooring.internal.change.OperationContext;
import dev.mooring.internal.change.OperationKind;
import dev.mooring.internal.change.Replacement;
import dev.mooring.internal.commit.BlockingCommits;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.commit.LaneRegistry;
import dev.mooring.internal.commit.Submissions;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.ConsistentRead;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Settings;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.metrics.MetricsReporter;

/** Finds, creates and replaces a catalog's tables. */
public final class TableCatalog {
  private final Environment env;
  private final Settings settings;
  private final StoreClient store;
  private final LaneRegistry lanes;
  private final BlockingCommits commits;
  private final Submissions submissions;
  private final MaintenanceSettings maintenance;
  private final MetricsReporter reporter;
  private final boolean initialSnapshot;

  public TableCatalog(
      Environment env,
      Settings settings,
      StoreClient store,
      LaneRegistry lanes,
      BlockingCommits commits,
      Submissions submissions,
      MaintenanceSettings maintenance,
      MetricsReporter reporter) {
    this.env = env;
    this.settings = settings;
    this.store = store;
    this.lanes = lanes;
    this.commits = commits;
    this.submissions = submissions;
    this.maintenance = maintenance;
    this.reporter = reporter;
    this.initialSnapshot = settings.flag("create.initial-snapshot", false);
  }

  /** Loads a table, or a metadata table such as {@code sales.orders.snapshots}. */
  public Table load(TableIdentifier name) {
    return find(name)
        .<Table>map(this::table)
        .or(() -> findMetadataTable(name))
        .orElseThrow(() -> CatalogErrors.missingTable(store, name));
  }

  public Map<TableIdentifier, Table> loadAll(Collection<TableIdentifier> names) {
    Map<TableIdentifier, Table> all = new LinkedHashMap<>();
    ConsistentRead.of(store, new LinkedHashSet<>(names))
        .forEach((name, version) -> all.put(name, table(handle(name, version))));
    return Collections.unmodifiableMap(all);
  }

  public MultiTableTransaction newMultiTableTransaction() {
    return new MultiTableTransaction(store, commits, this);
  }

  /** Reads no file. */
  public boolean exists(TableIdentifier name) {
    return store.exists(name, Kind.TABLE)
        || describedBy(name).filter(base -> store.exists(base, Kind.TABLE)).isPresent();
  }

  /** The table that this is a version of, without a read. */
  public Table at(TableIdentifier name, LoadedMetadata version) {
    return table(handle(name, version));
  }

  /** A table that was just created or registered. That stands, even if its FileIO cannot be had. */
  public Table justWritten(TableIdentifier name, LoadedMetadata version) {
    try {
      return at(name, version);
    } catch (Throwable meetsItAgainOnFirstUse) {
      return table(
          new LiveHandle(
              target(lanes.of(name, version), () -> store.io(version.pointer())),
              commits,
              submissions,
              version));
    }
  }

  /** For an operation of the engine's own, which no handle has begun. */
  public OperationContext contextOf(
      Lane lane, TableFiles files, OperationKind<?> kind, TableMetadata start) {
    return target(lane, files::storage).begin(kind, fullName(lane.name()), reporter, start);
  }

  /** Always reads the metadata file, so that a fresh load notices one that is missing. */
  Optional<LiveHandle> find(TableIdentifier name) {
    return store.load(name, Kind.TABLE, null).map(version -> handle(name, version));
  }

  boolean addsInitialSnapshot() {
    return initialSnapshot;
  }

  MooringTable table(TableHandle handle) {
    return new MooringTable(handle, fullName(handle.target.name()), reporter);
  }

  private String fullName(TableIdentifier name) {
    return CatalogUtil.fullTableName(settings.catalogName(), name);
  }

  /** A transaction that creates a table. Its commit tells the consumer of the first version. */
  Transaction creating(
      TableIdentifier name, TableMetadata first, FileIO io, Consumer<LoadedMetadata> created) {
    TableHandle.Target target = target(lanes.forNew(name, new Metadata.OfTable(first)), () -> io);
    TransactionHandle handle = new TransactionHandle(target, first, new CommitOnce());
    return defining(
        handle,
        () -> {
          LoadedMetadata version = commits.commit(target.lane(), handle.steps(), target.files());
          created.accept(version);
          return version.table();
        });
  }

  Transaction replacing(LiveHandle live, UnaryOperator<TableMetadata> redefine) {
    TableMetadata start = live.current();
    TransactionHandle handle = new TransactionHandle(live.target, start, new CommitOnce());
    handle.submit(new Replacement(start, redefine.apply(start)));
    return defining(handle, () -> live.commitSteps(handle.steps()));
  }

  private Transaction defining(TransactionHandle handle, Supplier<TableMetadata> committer) {
    MooringTable table = table(handle);
    return new MooringTransaction(
        table,
        () ->
            handle.commitBy(
                () -> {
                  if (initialSnapshot) {
                    addInitialSnapshot(handle, table);
                  }
                  return committer.get();
                }));
  }

  private static void addInitialSnapshot(TransactionHandle handle, MooringTable table) {
    try {
      handle.steps().add(new ComputedChange(table, ComputedChange::ensureSnapshot));
    } catch (Throwable failure) {
      // The commit that would have deleted the earlier steps' files never begins.
      handle.steps().release();
      throw failure;
    }
  }

  private LiveHandle handle(TableIdentifier name, LoadedMetadata version) {
    FileIO io = store.io(version.pointer());
    return new LiveHandle(target(lanes.of(name, version), () -> io), commits, submissions, version);
  }

  private TableHandle.Target target(Lane lane, Supplier<FileIO> io) {
    return new TableHandle.Target(
        env, lane, lane.files(io), store.traits().sharesFiles(), maintenance);
  }

  private Optional<Table> findMetadataTable(TableIdentifier name) {
    return describedBy(name)
        .flatMap(this::find)
        .map(
            base ->
                MetadataTableUtils.createMetadataTableInstance(
                    table(base), MetadataTableType.from(name.name())));
  }

  /** The table that a name describes, if it has the form of a metadata table's. */
  private static Optional<TableIdentifier> describedBy(TableIdentifier name) {
    return name.hasNamespace() && MetadataTableType.from(name.name()) != null
        ? Optional.of(TableIdentifier.of(name.namespace().levels()))
        : Optional.empty();
  }
}
