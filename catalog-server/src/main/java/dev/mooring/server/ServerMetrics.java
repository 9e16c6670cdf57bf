package dev.mooring.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mooring.MaintenanceReport;
import dev.mooring.WriteReport;
import dev.mooring.WriteReporter;
import dev.mooring.internal.env.Throwables;
import dev.mooring.spi.Settings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the meters of the server and its catalog for Prometheus. The reporter that the settings
 * name hears of everything too, and of what clients report.
 */
final class ServerMetrics implements WriteReporter {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final TableMeters tables = new TableMeters(registry);
  private final MetricsReporter owners;

  ServerMetrics(Settings settings, Admission admission) {
    this.owners =
        settings.get(CatalogProperties.METRICS_REPORTER_IMPL).isPresent()
            ? CatalogUtil.loadMetricsReporter(settings.asMap())
            : report -> {};
    Gauge.builder("mooring.server.active.requests", admission::requests).register(registry);
  }

  void addTo(Router router) {
    router.read(Endpoint.create("GET", "/metrics"), call -> this::scrape);
    router.read(Endpoint.V1_REPORT_METRICS, this::takeReport);
  }

  /** There is no route if the request matched none. */
  void answered(Router.@Nullable Route route, int status, Duration time) {
    String endpoint = route == null ? "none" : route.endpoint().toString().replace("/{prefix}", "");
    registry
        .timer("mooring.server.requests", "endpoint", endpoint, "status", String.valueOf(status))
        .record(time);
  }

  @Override
  public void reportWrite(WriteReport report) {
    tables.record(report.names(), meters -> meters.reportWrite(report));
    if (owners instanceof WriteReporter interested) {
      interested.reportWrite(report);
    }
  }

  @Override
  public void reportMaintenance(MaintenanceReport report) {
    tables.record(List.of(report.table()), meters -> meters.reportMaintenance(report));
    if (owners instanceof WriteReporter interested) {
      interested.reportMaintenance(report);
    }
  }

  @Override
  public void report(MetricsReport report) {
    owners.report(report);
  }

  @Override
  public void close() {
    registry.close();
    owners.close();
  }

  private Reply takeReport(Call call) {
    MetricsReport report = call.body(ReportMetricsRequest.class).report();
    Throwables.runOrWarn(
        () -> report(report), "The reporter failed on a client's report of {}", call.name());
    return Reply.noContent();
  }

  private Reply.Rendered scrape() {
    return new Reply.Rendered(
        200,
        Map.of("Content-Type", "text/plain; version=0.0.4; charset=utf-8"),
        ByteBuffer.wrap(registry.scrape().getBytes(UTF_8)));
  }
}
