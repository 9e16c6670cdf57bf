package dev.mooring.internal.change;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.StagedFiles;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenanceSettings;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.metrics.MetricsReporter;

/**
 * What stays the same over all attempts at one operation.
 *
 * @param start the metadata that the caller saw when beginning it
 * @param snapshotId the id of its snapshot, if it makes one
 * @param draftFiles what Iceberg's builder wrote while the caller was making its calls
 * @param sharesFiles whether pointers out of sight may use the files that an expiry frees
 */
public record OperationContext(
    Environment env,
    OperationKind<?> kind,
    String tableName,
    MetricsReporter reporter,
    TableFiles files,
    TableMetadata start,
    long snapshotId,
    StagedFiles draftFiles,
    boolean sharesFiles,
    MaintenanceSettings maintenance) {
  public OperationKind.Role role() {
    return kind.role();
  }

  /** A new one of Iceberg's builders. */
  public PendingUpdate<?> newBuilder(CapturingOperations operations) {
    return kind.start().apply(operations.asTable(tableName));
  }
}
