package dev.mooring.internal.retention;

import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.StoreWriter;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** The {@code maintenance.*} settings. A table's own properties outrank the catalog's. */
public final class MaintenanceSettings {
  public static final String ENABLED = "maintenance.enabled";
  public static final String MAX_SNAPSHOTS = "maintenance.max-snapshots";
  public static final String MIN_HISTORY = "maintenance.min-history-ms";
  public static final String AUDIT_HOLD = "maintenance.audit-hold-ms";
  public static final String SINK_HOLD = "maintenance.sink-hold-ms";

  public static final Duration USUAL_MIN_HISTORY = Duration.ofMinutes(10);

  /** With fewer, pacing would make a lone writer slower than on Iceberg's own catalogs. */
  public static final int USUAL_MAX_SNAPSHOTS = 5000;

  private static final List<String> KEYS =
      List.of(ENABLED, MAX_SNAPSHOTS, MIN_HISTORY, AUDIT_HOLD, SINK_HOLD);

  /** As good as for ever, and short enough to count in nanoseconds. */
  private static final long CENTURY = Duration.ofDays(36_500).toMillis();

  private record Values(
      boolean enabled, int maxSnapshots, long minHistory, long auditHold, long sinkHold) {
    static final Values DEFAULTS =
        new Values(
            false,
            USUAL_MAX_SNAPSHOTS,
            USUAL_MIN_HISTORY.toMillis(),
            Duration.ofHours(2).toMillis(),
            Duration.ofHours(2).toMillis());

    Values with(Settings given) {
      return new Values(
          given.flag(ENABLED, enabled),
          given.number(MAX_SNAPSHOTS, 1, maxSnapshots),
          millis(given, MIN_HISTORY, minHistory),
          millis(given, AUDIT_HOLD, auditHold),
          millis(given, SINK_HOLD, sinkHold));
    }

    private static long millis(Settings given, String key, long otherwise) {
      return Math.min(CENTURY, given.millis(key, Duration.ofMillis(otherwise)).toMillis());
    }
  }

  private final StoreClient store;
  private final StoreWriter writer;
  private final Values ofCatalog;

  public MaintenanceSettings(Settings settings, StoreClient store, StoreWriter writer) {
    this.store = store;
    this.writer = writer;
    this.ofCatalog = Values.DEFAULTS.with(settings);
  }

  /** Throws if a table property is malformed: a default in its place could delete too much. */
  public boolean isEnabled(TableMetadata table) {
    return valuesOf(table, KEYS).enabled();
  }

  /** For commits, which go on without maintenance while a table property is malformed. */
  public Optional<MaintenancePolicy> ifEnabled(Metadata metadata) {
    try {
      return metadata instanceof Metadata.OfTable of && isEnabled(of.table())
          ? Optional.of(policyOf(of.table()))
          : Optional.empty();
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  /** For a plain expiry, which no other of these settings concerns. */
  public long auditHold(TableMetadata table) {
    return valuesOf(table, List.of(AUDIT_HOLD)).auditHold();
  }

  /** The policy, whether or not maintenance is on. Throws if a table property is malformed. */
  public MaintenancePolicy policyOf(TableMetadata table) {
    Values values = valuesOf(table, KEYS);
    Metadata metadata = new Metadata.OfTable(table);
    // The search for evidence begins only when the request has timed out, so it gets twice its
    // time.
    long evidence = 2 * Math.min(CENTURY / 2, writer.settleTimeout(metadata).toMillis());
    long withEvidence = Math.max(values.minHistory(), evidence);
    boolean logIsEvidence = !store.isManaged() && !MetadataFiles.deletesOld(metadata);
    boolean collects =
        table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
    return new MaintenancePolicy(
        values.maxSnapshots(),
        logIsEvidence ? values.minHistory() : withEvidence,
        withEvidence,
        values.auditHold(),
        values.sinkHold(),
        collects,
        collects && store.ownsCommittedFiles());
  }

  private Values valuesOf(TableMetadata table, List<String> keys) {
    Map<String, String> own =
        keys.stream()
            .filter(table.properties()::containsKey)
            .collect(Collectors.toMap(key -> key, key -> table.property(key, "")));
    return own.isEmpty() ? ofCatalog : ofCatalog.with(Settings.of("table", own));
  }
}
