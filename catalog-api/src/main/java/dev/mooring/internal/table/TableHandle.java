package dev.mooring.internal.table;

import dev.mooring.internal.change.MetadataOperations;
import dev.mooring.internal.change.OperationContext;
import dev.mooring.internal.change.OperationKind;
import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenanceSettings;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.metrics.MetricsReporter;

/** Where a table's changes go: to the store, or into a transaction. */
abstract class TableHandle extends MetadataOperations {
  /** What a live table and the transactions on it have in common. */
  record Target(
      Environment env,
      Lane lane,
      TableFiles files,
      boolean sharesFiles,
      MaintenanceSettings maintenance) {
    TableIdentifier name() {
      return lane.name();
    }

    /** It leaves room for the few ids that an operation counts up from it. */
    long newSnapshotId() {
      UUID random = env.newUuid();
      return ((random.getMostSignificantBits() ^ random.getLeastSignificantBits()) >>> 2) + 1;
    }

    OperationContext begin(
        OperationKind<?> kind, String tableName, MetricsReporter reporter, TableMetadata start) {
      return new OperationContext(
          env,
          kind,
          tableName,
          reporter,
          files,
          start,
          newSnapshotId(),
          files.newStagedFiles(),
          sharesFiles,
          maintenance);
    }
  }

  final Target target;

  TableHandle(Target target) {
    this.target = target;
  }

  abstract void submit(Change change);

  /** A version that has the current one's schema, specs, sort orders and location. */
  TableMetadata withCurrentLayout() {
    return current();
  }

  /** Called when an operation is begun. */
  void begin(OperationKind<?> operation) {}

  @Override
  public final FileIO io() {
    return target.files().storage();
  }

  @Override
  public final long newSnapshotId() {
    return target.newSnapshotId();
  }

  @Override
  public final void commit(TableMetadata base, TableMetadata metadata) {
    Objects.requireNonNull(base, "The table exists, so a commit needs a base");
    if (base.uuid() != null && !base.uuid().equals(metadata.uuid())) {
      throw new IllegalArgumentException(
          "Cannot commit to " + target.name() + ": the UUID differs");
    }
    if (base == metadata) {
      return;
    }
    submit(new FinishedMetadata(target.name(), base, metadata));
  }
}
