package dev.mooring.internal.table;

import dev.mooring.internal.change.OperationKind;
import dev.mooring.internal.change.OperationKind.Role;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.IncrementalAppendScan;
import org.apache.iceberg.IncrementalChangelogScan;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateLocation;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdatePartitionStatistics;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.UpdateStatistics;
import org.apache.iceberg.metrics.MetricsReporter;

/** A table whose operations are recorded, and committed by the engine. */
final class MooringTable extends BaseTable {
  private final transient TableHandle handle;

  MooringTable(TableHandle handle, String name, MetricsReporter reporter) {
    super(handle, name, reporter);
    this.handle = handle;
  }

  static MooringTable from(Table table) {
    if (table instanceof MooringTable ours) {
      return ours;
    }
    throw new IllegalArgumentException(
        table.name() + " is not a table that a MooringCatalog loaded");
  }

  TableHandle handle() {
    return handle;
  }

  @Override
  public Schema schema() {
    return handle.withCurrentLayout().schema();
  }

  @Override
  public PartitionSpec spec() {
    return handle.withCurrentLayout().spec();
  }

  @Override
  public SortOrder sortOrder() {
    return handle.withCurrentLayout().sortOrder();
  }

  @Override
  public String location() {
    return handle.withCurrentLayout().location();
  }

  @Override
  public TableScan newScan() {
    checkMayPlan();
    return super.newScan();
  }

  @Override
  public IncrementalAppendScan newIncrementalAppendScan() {
    checkMayPlan();
    return super.newIncrementalAppendScan();
  }

  @Override
  public IncrementalChangelogScan newIncrementalChangelogScan() {
    checkMayPlan();
    return super.newIncrementalChangelogScan();
  }

  /** Spark would otherwise read the manifests itself, past {@link #newScan}. */
  @Override
  public boolean allowDistributedPlanning() {
    return !plansOnServer() && super.allowDistributedPlanning();
  }

  @Override
  public Transaction newTransaction() {
    if (!(handle instanceof LiveHandle live)) {
      throw new UnsupportedOperationException("Cannot create a transaction within a transaction");
    }
    TransactionHandle staged = new TransactionHandle(live.target, live.refresh(), new CommitOnce());
    return new MooringTransaction(
        new MooringTable(staged, name(), reporter()),
        () -> staged.commitBy(() -> live.commitSteps(staged.steps())));
  }

  @Override
  public UpdateSchema updateSchema() {
    return begin(UpdateSchema.class, Table::updateSchema, Role.SCHEMA);
  }

  @Override
  public UpdatePartitionSpec updateSpec() {
    return begin(UpdatePartitionSpec.class, Table::updateSpec, Role.PARTITIONING);
  }

  @Override
  public UpdateProperties updateProperties() {
    return begin(UpdateProperties.class, Table::updateProperties, Role.SETTING);
  }

  @Override
  public ReplaceSortOrder replaceSortOrder() {
    return begin(ReplaceSortOrder.class, Table::replaceSortOrder, Role.SORT_ORDER);
  }

  @Override
  public UpdateLocation updateLocation() {
    return begin(UpdateLocation.class, Table::updateLocation, Role.SETTING);
  }

  @Override
  public AppendFiles newAppend() {
    return begin(AppendFiles.class, Table::newAppend, Role.APPEND);
  }

  @Override
  public AppendFiles newFastAppend() {
    return begin(AppendFiles.class, Table::newFastAppend, Role.FAST_APPEND);
  }

  @Override
  public RewriteFiles newRewrite() {
    return begin(RewriteFiles.class, Table::newRewrite, Role.REWRITE);
  }

  @Override
  public RewriteManifests rewriteManifests() {
    return begin(RewriteManifests.class, Table::rewriteManifests, Role.REWRITE);
  }

  @Override
  public OverwriteFiles newOverwrite() {
    return begin(OverwriteFiles.class, Table::newOverwrite, Role.ROW_CHANGE);
  }

  @Override
  public RowDelta newRowDelta() {
    return begin(RowDelta.class, Table::newRowDelta, Role.ROW_CHANGE);
  }

  @Override
  public ReplacePartitions newReplacePartitions() {
    return begin(ReplacePartitions.class, Table::newReplacePartitions, Role.ROW_CHANGE);
  }

  @Override
  public DeleteFiles newDelete() {
    return begin(DeleteFiles.class, Table::newDelete, Role.ROW_CHANGE);
  }

  @Override
  public UpdateStatistics updateStatistics() {
    return begin(UpdateStatistics.class, Table::updateStatistics, Role.SETTING);
  }

  @Override
  public UpdatePartitionStatistics updatePartitionStatistics() {
    return begin(UpdatePartitionStatistics.class, Table::updatePartitionStatistics, Role.SETTING);
  }

  @Override
  public ExpireSnapshots expireSnapshots() {
    return begin(ExpireSnapshots.class, Table::expireSnapshots, Role.EXPIRY);
  }

  @Override
  public ManageSnapshots manageSnapshots() {
    return begin(ManageSnapshots.class, Table::manageSnapshots, Role.REFS);
  }

  private boolean plansOnServer() {
    return handle.target.lane().latest().pointer().plansOnServer();
  }

  /** A server that plans scans may filter them, and a plan made here would skip that. */
  private void checkMayPlan() {
    if (plansOnServer()) {
      throw new UnsupportedOperationException(
          ("Cannot scan %s: its scan-planning-mode is server, and Mooring plans only in the"
                  + " client. Read it with Iceberg's RESTCatalog")
              .formatted(name()));
    }
  }

  private <T extends PendingUpdate<?>> T begin(Class<T> type, Function<Table, T> start, Role role) {
    return OperationRecorder.record(this, handle, new OperationKind<>(type, start, role));
  }

  /** Iceberg's own is package-private, so a subclass does not inherit it. */
  private Object writeReplace() {
    return SerializableTable.copyOf(this);
  }
}
