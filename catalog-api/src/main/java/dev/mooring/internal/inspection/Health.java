package dev.mooring.internal.inspection;

import dev.mooring.internal.maintenance.GrowthWarnings;
import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.internal.retention.MaintenanceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;

/** Judges one version of a table by its metadata file and its current manifest list. */
record Health(TableMetadata table, FileIO io, MaintenanceSettings maintenance) {
  private static final int MANY_MANIFESTS = 500;
  private static final int MANY_FILES = 1000;
  private static final long SMALL_FILE_BYTES = 8 << 20;

  List<String> advice() {
    List<String> advice = new ArrayList<>();
    ofSnapshots().ifPresent(advice::add);
    Snapshot current = table.currentSnapshot();
    if (current == null) {
      return advice;
    }
    try {
      int manifests = current.allManifests(io).size();
      if (manifests >= MANY_MANIFESTS) {
        advice.add(manifests + " manifests slow down each scan and commit. Run maintenance");
      }
    } catch (NotFoundException e) {
      advice.add("Its current manifest list is missing. Check its files, and roll it back");
    }
    long files = total(current, SnapshotSummary.TOTAL_DATA_FILES_PROP);
    long bytes = total(current, SnapshotSummary.TOTAL_FILE_SIZE_PROP);
    if (files >= MANY_FILES && bytes / files < SMALL_FILE_BYTES) {
      advice.add("Its " + files + " data files are small. Compact them");
    }
    long deletes = total(current, SnapshotSummary.TOTAL_DELETE_FILES_PROP);
    if (deletes >= MANY_FILES) {
      advice.add(deletes + " delete files slow down each scan. Compact the table");
    }
    return advice;
  }

  private Optional<String> ofSnapshots() {
    MaintenancePolicy policy;
    try {
      policy = maintenance.policyOf(table);
    } catch (IllegalArgumentException malformed) {
      return Optional.of(
          "Maintenance is off until a property is mended. " + malformed.getMessage());
    }
    int count = table.snapshots().size();
    String cure;
    if (count < GrowthWarnings.MANY_SNAPSHOTS) {
      return Optional.empty();
    } else if (!policy.mayExpire()) {
      cure = "None can expire while " + TableProperties.GC_ENABLED + " is false";
    } else if (!maintenance.isEnabled(table)) {
      cure = "Set " + MaintenanceSettings.ENABLED + "=true for its writers, or run maintenance";
    } else if (count > 2L * policy.maxSnapshots()) {
      cure = "A ref or a sink holds them, or its writers do not maintain it";
    } else {
      return Optional.empty();
    }
    return Optional.of(count + " snapshots slow down each commit. " + cure);
  }

  private static long total(Snapshot snapshot, String key) {
    return PropertyUtil.propertyAsLong(
        Objects.requireNonNullElse(snapshot.summary(), Map.of()), key, 0);
  }
}
