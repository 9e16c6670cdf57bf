package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.server.Http.Answer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.iceberg.metrics.CommitReport;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;
import org.junit.jupiter.api.Test;

/** Starting, watching and stopping a server. */
class LifecycleTest extends ServerFixture {
  @Test
  void itFinishesItsCommitsBeforeItStops() throws Exception {
    startWithOrders();
    CompletableFuture<Answer> held;
    CompletableFuture<Answer> queued;
    Thread stopping = new Thread(server::close);
    try (Gate gate = Gate.atSwap()) {
      held = inBackground(() -> http.post(ORDERS, append(1, null)));
      gate.awaitArrival();
      queued = inBackground(() -> http.post(ORDERS, append(2, 1L)));
      await(() -> waitingCommits() == 2);

      stopping.start();
      await(() -> http.get("/health").status() == 503);
      http.post(ORDERS, append(3, 2L)).is(429).says("stopping");
      assertThat(stopping.isAlive()).isTrue();
    }

    held.get().is(200);
    queued.get().is(200);
    server.awaitClose();
    assertThatThrownBy(() -> Http.to(server).get("/health"))
        .hasCauseInstanceOf(ConnectException.class);
    assertThat(direct().loadTable(NAME).currentSnapshot().snapshotId()).isEqualTo(2);
  }

  @Test
  void pastTheTimeoutOnlyWhatWasSentIsFinished() throws Exception {
    startWithOrders("server.stop-timeout-ms", "1");
    CompletableFuture<Answer> held;
    CompletableFuture<Answer> queued;
    Thread stopping = new Thread(server::close);
    try (Gate gate = Gate.atSwap()) {
      held = inBackground(() -> http.post(ORDERS, append(1, null)));
      gate.awaitArrival();
      queued = inBackground(() -> http.post(ORDERS, append(2, 1L)));
      await(() -> waitingCommits() == 2);

      stopping.start();
      await(
          () ->
              Stream.of(stopping.getStackTrace())
                  .anyMatch(frame -> frame.getClassName().endsWith("SystemEnvironment")));
    }

    held.get().is(200);
    queued.get().is(500);
    server.awaitClose();
    assertThat(direct().loadTable(NAME).currentSnapshot().snapshotId()).isEqualTo(1);
  }

  @Test
  void aStoppedServerLeavesNoThread() throws InterruptedException {
    startWithOrders();
    http.post(ORDERS, append(1, null)).is(200);
    List<Thread> own =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().contains("mooring"))
            .toList();

    server.close();

    assertThat(own).isNotEmpty();
    for (Thread thread : own) {
      thread.join();
    }
  }

  @Test
  void aPortThatIsTakenIsNamed() {
    start();
    String port = String.valueOf(server.uri().getPort());

    assertThatThrownBy(() -> start("server.port", port))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("Cannot listen on http://127.0.0.1:" + port);
    assertThatThrownBy(() -> start("server.port", "65536")).hasMessageContaining("server.port");
  }

  @Test
  void theMetricsCountRequestsAndCommits() throws InterruptedException {
    startWithOrders();
    http.post(ORDERS, append(1, null)).is(200);
    http.post(ORDERS, append(2, null)).is(409);
    http.get("/made/up").is(400);
    String commits = "endpoint=\"POST /v1/namespaces/{namespace}/tables/{table}\"";

    assertThat(http.get("/metrics").is(200).body().lines())
        .anyMatch(line -> line.matches("mooring_server_active_requests [1-9].*"))
        .contains(
            "mooring_server_requests_seconds_count{" + commits + ",status=\"200\"} 1",
            "mooring_server_requests_seconds_count{" + commits + ",status=\"409\"} 1",
            "mooring_server_requests_seconds_count{endpoint=\"none\",status=\"400\"} 1",
            "mooring_snapshots{catalog=\"lake\",table=\"sales.orders\"} 1.0");
  }

  @Test
  void theOwnersReporterHearsWhatClientsReport() throws Exception {
    startWithOrders("metrics-reporter-impl", Reporter.class.getName());

    stockClient().loadTable(NAME).newAppend().appendFile(dataFile("/data/a")).commit();

    assertThat(Reporter.HEARD.take())
        .isInstanceOfSatisfying(
            CommitReport.class, report -> assertThat(report.tableName()).endsWith("sales.orders"));
  }

  @Test
  void everySettingIsInTheManual() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("mooring.root"), "docs/server.md"));

    assertThat(ServerSettings.ALL).allMatch(key -> page.contains("`" + key + "`"));
  }

  private static long waitingCommits() {
    return Thread.getAllStackTraces().values().stream()
        .map(Arrays::toString)
        .filter(stack -> stack.contains("BlockingCommits.commit") && stack.contains(".park("))
        .count();
  }

  /** Keeps what it hears. */
  public static final class Reporter implements MetricsReporter {
    static final BlockingQueue<MetricsReport> HEARD = new LinkedBlockingQueue<>();

    @Override
    public void report(MetricsReport report) {
      HEARD.add(report);
    }
  }
}
