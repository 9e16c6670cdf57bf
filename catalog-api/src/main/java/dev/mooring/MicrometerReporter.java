package dev.mooring;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Records writes and maintenance as Micrometer's meters, tagged by catalog and table. It needs
 * {@code io.micrometer:micrometer-core}, which Mooring does not bring.
 */
public final class MicrometerReporter implements WriteReporter {
  private record Gauge(String name, Tags tags) {}

  private final MeterRegistry registry;

  /** A registry holds a gauge's value only weakly. */
  private final Map<Gauge, AtomicLong> gauges = new ConcurrentHashMap<>();

  /** For {@code metrics-reporter-impl}. It uses Micrometer's global registry. */
  public MicrometerReporter() {
    this(Metrics.globalRegistry);
  }

  public MicrometerReporter(MeterRegistry registry) {
    this.registry = registry;
  }

  @Override
  public void reportWrite(WriteReport write) {
    String table =
        write.names().stream().map(TableIdentifier::toString).collect(Collectors.joining(","));
    Tags tags = Tags.of("catalog", write.catalog(), "table", table);
    Tags withResult = tags.and("result", write.result().name().toLowerCase(Locale.ROOT));
    registry.timer("mooring.writes", withResult).record(write.duration());
    registry.counter("mooring.operations", withResult).increment(write.groupSize());
    if (write.wasInDoubt()) {
      registry.counter("mooring.writes.in.doubt", tags).increment();
    }
    // After a conflict the callers go on waiting.
    if (write.result() != WriteReport.Result.CONFLICT) {
      write.waits().forEach(registry.timer("mooring.commit.wait", withResult)::record);
    }
    if (!write.pacingDelay().isZero()) {
      registry.timer("mooring.pacing", tags).record(write.pacingDelay());
    }
    if (!write.waits().isEmpty()) {
      set("mooring.queue.length", tags, write.queueLength());
    }
    if (write.result() == WriteReport.Result.APPLIED) {
      write.snapshotCount().ifPresent(count -> set("mooring.snapshots", tags, count));
      write.metadataBytes().ifPresent(bytes -> set("mooring.metadata.bytes", tags, bytes));
    }
  }

  @Override
  public void reportMaintenance(MaintenanceReport work) {
    Tags tags = Tags.of("catalog", work.catalog(), "table", work.table().toString());
    registry
        .timer(
            "mooring.maintenance.runs",
            tags.and("result", work.failure().isEmpty() ? "done" : "failed"))
        .record(work.duration());
    Map.of(
            "snapshots.expired", work.expiredSnapshots(),
            "manifests.merged", work.mergedManifests(),
            "files.deleted", work.files().size() - work.failedDeletes(),
            "deletes.failed", work.failedDeletes())
        .forEach(
            (name, count) ->
                registry.counter("mooring.maintenance." + name, tags).increment(count));
  }

  private void set(String name, Tags tags, long value) {
    gauges
        .computeIfAbsent(new Gauge(name, tags), key -> registry.gauge(name, tags, new AtomicLong()))
        .set(value);
  }
}
