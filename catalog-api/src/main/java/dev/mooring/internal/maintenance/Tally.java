package dev.mooring.internal.maintenance;

import dev.mooring.MaintenanceReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Adds up what the steps of one run do. For one thread, until it is handed on as the report. */
final class Tally implements MaintenanceReport {
  private final String catalog;
  private final TableIdentifier table;
  private final boolean dryRun;
  private final List<String> files = new ArrayList<>();
  private int expiredSnapshots;
  private int mergedManifests;
  private int failedDeletes;
  private Duration duration = Duration.ZERO;
  private @Nullable Throwable failure;

  Tally(String catalog, TableIdentifier table, boolean dryRun) {
    this.catalog = catalog;
    this.table = table;
    this.dryRun = dryRun;
  }

  void expired(int snapshots) {
    expiredSnapshots += snapshots;
  }

  void merged(int manifests) {
    mergedManifests += manifests;
  }

  void deleted(Collection<String> locations, int failed) {
    files.addAll(locations);
    failedDeletes += failed;
  }

  void failed(Throwable cause) {
    failure = cause;
  }

  void took(Duration time) {
    duration = time;
  }

  boolean isEmpty() {
    return expiredSnapshots == 0 && mergedManifests == 0 && files.isEmpty() && failure == null;
  }

  @Override
  public String catalog() {
    return catalog;
  }

  @Override
  public TableIdentifier table() {
    return table;
  }

  @Override
  public boolean isDryRun() {
    return dryRun;
  }

  @Override
  public int expiredSnapshots() {
    return expiredSnapshots;
  }

  @Override
  public int mergedManifests() {
    return mergedManifests;
  }

  @Override
  public List<String> files() {
    return Collections.unmodifiableList(files);
  }

  @Override
  public int failedDeletes() {
    return failedDeletes;
  }

  @Override
  public Duration duration() {
    return duration;
  }

  @Override
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public String toString() {
    return "%s of %s: %d snapshots expired, %d manifests merged, %d of %d files deleted"
        .formatted(
            dryRun ? "Dry run" : "Maintenance",
            table,
            expiredSnapshots,
            mergedManifests,
            files.size() - failedDeletes,
            files.size());
  }
}
