package dev.mooring.internal.maintenance;

import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.internal.retention.MaintenanceSettings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says, once for each table, why its metadata will go on growing. */
public final class GrowthWarnings {
  private static final Logger LOG = LoggerFactory.getLogger(GrowthWarnings.class);
  public static final int MANY_SNAPSHOTS = 1000;
  private static final long LARGE_BYTES = 1 << 20;

  private final Set<List<Object>> given = ConcurrentHashMap.newKeySet();

  void unmaintained(TableIdentifier name, TableMetadata table, long metadataBytes) {
    int snapshots = table.snapshots().size();
    if ((snapshots >= MANY_SNAPSHOTS || metadataBytes >= LARGE_BYTES) && isFirst(name, "off")) {
      LOG.warn(
          "The metadata of {} has grown large, with {} snapshots, and each commit writes all of it again. Set {}=true, or expire snapshots yourself",
          name,
          snapshots,
          MaintenanceSettings.ENABLED);
    }
  }

  void maintained(TableIdentifier name, TableMetadata table, MaintenancePolicy policy) {
    if (!policy.mayExpire()
        && table.snapshots().size() > Math.min(MANY_SNAPSHOTS, policy.maxSnapshots())
        && isFirst(name, "gc")) {
      LOG.warn(
          "Nothing can expire from {}, since its {} is false. Its metadata will go on growing, and its commits are not paced",
          name,
          TableProperties.GC_ENABLED);
    }
  }

  void malformed(TableIdentifier name, IllegalArgumentException problem) {
    if (isFirst(name, "malformed")) {
      LOG.warn(
          "Maintenance of {} is off until its property is mended. {}", name, problem.getMessage());
    }
  }

  private boolean isFirst(TableIdentifier name, String warning) {
    return given.add(List.of(name, warning));
  }
}
