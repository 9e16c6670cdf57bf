package dev.mooring.server;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.mooring.MicrometerReporter;
import dev.mooring.WriteReporter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The catalog's meters for the tables in use. Names come and go for as long as a server runs. */
final class TableMeters {
  private static final int MOST_TABLES = 1000;
  private static final int LONGEST_NAMES = 2000;
  private static final Duration KEPT_IDLE = Duration.ofDays(1);

  /** A registry of their own tells which meters belong to these names. */
  private record Meters(MeterRegistry own, WriteReporter reporter) {}

  private final MeterRegistry registry;
  private final Cache<List<TableIdentifier>, Meters> byNames;

  TableMeters(MeterRegistry registry) {
    this.registry = registry;
    this.byNames =
        Caffeine.newBuilder()
            .maximumSize(MOST_TABLES)
            .expireAfterAccess(KEPT_IDLE)
            .executor(Runnable::run)
            .evictionListener(
                (@Nullable List<TableIdentifier> names,
                    @Nullable Meters gone,
                    RemovalCause cause) -> {
                  if (gone != null) {
                    gone.own().forEachMeter(meter -> registry.remove(meter.getId()));
                  }
                })
            .build();
  }

  void record(List<TableIdentifier> names, Consumer<WriteReporter> report) {
    if (names.toString().length() > LONGEST_NAMES) {
      return;
    }
    // Inside compute, so that no meter is added to an entry that has been evicted.
    byNames
        .asMap()
        .compute(
            names,
            (same, known) -> {
              Meters meters = known == null ? newMeters() : known;
              report.accept(meters.reporter());
              return meters;
            });
  }

  private Meters newMeters() {
    MeterRegistry own = new CompositeMeterRegistry().add(registry);
    return new Meters(own, new MicrometerReporter(own));
  }
}
