package dev.mooring;

import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;

/**
 * A {@code metrics-reporter-impl} that also hears of each write to the backend. Any other reporter
 * gets Iceberg's own reports alone.
 */
public interface WriteReporter extends MetricsReporter {
  /**
   * Called on any thread while the write's callers wait, so be quick. What it throws is only
   * logged.
   */
  void reportWrite(WriteReport report);

  /** Called after maintenance has changed a table, deleted files or failed. */
  default void reportMaintenance(MaintenanceReport report) {}

  /** Takes Iceberg's reports of scans and commits, and by default drops them. */
  @Override
  default void report(MetricsReport report) {}
}
