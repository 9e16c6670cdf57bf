package dev.mooring.engine;

import static dev.mooring.WriteReport.Result.APPLIED;
import static dev.mooring.WriteReport.Result.CONFLICT;
import static dev.mooring.WriteReport.Result.FAILED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mooring.Maintenance;
import dev.mooring.MicrometerReporter;
import dev.mooring.TestClock;
import dev.mooring.WriteReport;
import dev.mooring.WriteReporter;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.UnavailableException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reports show what callers see: failures before a send, and whole waits. */
class CallersReportsTest extends FaultFixture {
  private final List<WriteReport> writes = new CopyOnWriteArrayList<>();
  private final TestClock clock = new TestClock();
  private Table table;

  @BeforeEach
  void listen() {
    orders();
    reportTo(writes::add);
  }

  private void reportTo(WriteReporter reporter) {
    catalog =
        open(
            new ScriptedBackend.Script(store),
            Map.of("backend.retry-timeout-ms", "0"),
            builder -> clock.drive(builder).backend(new FaultyBackend(backend)).reporter(reporter));
    table = catalog.loadTable(ORDERS);
  }

  @Test
  void aFailedValidationIsReported() {
    assertReportedUnsent(table.newDelete().deleteFile(file("absent")).validateFilesExist()::commit);
    assertThat(writes.get(0).waits()).hasSize(1);
  }

  @Test
  void aFailedUploadIsReported() {
    WatchedFileIO.beforeWrite =
        location -> {
          throw new IllegalStateException("full");
        };
    assertReportedUnsent(() -> append(table, "a"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "create", "view", "drop", "register"})
  void anOutageThatAReadMeetsIsReported(String call) {
    String file = metadata(table).metadataFileLocation();
    backend.beforeLoad =
        () -> {
          throw new UnavailableException("down", new IOException());
        };
    assertReportedUnsent(
        switch (call) {
          case "append" -> () -> append(table, "a");
          case "create" -> () -> catalog.createTable(ORDERS, SCHEMA);
          case "view" -> view(catalog, ORDERS)::createOrReplace;
          case "drop" -> () -> catalog.dropTable(ORDERS);
          default -> () -> catalog.registerTable(ORDERS, file);
        });
  }

  @Test
  void aRefusedCreateIsReportedOnce() {
    backend.fates.add(delivery -> Outcome.refused(new ForbiddenException("read only")));
    assertThatThrownBy(() -> catalog.createTable(RENAMED, SCHEMA))
        .isInstanceOf(ForbiddenException.class);
    assertThat(writes).extracting(WriteReport::result).containsExactly(FAILED);
  }

  @Test
  void aSpentRetryLimitFollowsItsConflict() {
    rival.loadTable(ORDERS).updateProperties().set("commit.retry.num-retries", "0").commit();
    backend.fates.add(after(() -> rivalAppends("b")));
    assertThatThrownBy(() -> append(table, "a")).isInstanceOf(CommitFailedException.class);
    assertThat(writes).extracting(WriteReport::result).containsExactly(CONFLICT, FAILED);
  }

  @Test
  void aWaitCountsTheQueueAndADurationDoesNot() throws IOException {
    Gate gate = holdLane(table);
    Caller first = Caller.queue(() -> append(table, "a"));
    Caller second = Caller.queue(table.updateProperties().set("k", "v")::commit);
    clock.skip(Duration.ofHours(1));
    gate.open();
    Stream.of(first, second).forEach(Caller::assertSucceeds);

    WriteReport append =
        writes.stream().filter(write -> write.queueLength() == 1).findFirst().orElseThrow();
    assertThat(append.result()).isEqualTo(APPLIED);
    assertThat(append.waits()).hasSize(1).allMatch(wait -> wait.toHours() == 1);
    assertThat(append.duration()).isLessThan(Duration.ofHours(1));
    assertThat(append.snapshotCount()).hasValue(1);
    String file = metadata(table).previousFiles().get(2).file();
    assertThat(append.metadataBytes()).hasValue(Files.size(MaintenanceFixture.path(file)));
  }

  @Test
  void micrometerGetsWritesAndMaintenance() {
    MeterRegistry meters = new SimpleMeterRegistry();
    reportTo(new MicrometerReporter(meters));
    MaintenanceFixture.appendMany(table, 16);
    assertThatThrownBy(table.newDelete().deleteFile(file("absent")).validateFilesExist()::commit)
        .isInstanceOf(ValidationException.class);
    Maintenance.of(catalog, ORDERS).run();

    assertThat(meters.get("mooring.commit.wait").tag("result", "applied").timer().count())
        .isEqualTo(16);
    assertThat(meters.get("mooring.operations").tag("result", "failed").counter().count()).isOne();
    assertThat(meters.get("mooring.snapshots").tag("table", "sales.orders").gauge().value())
        .isEqualTo(17);
    assertThat(meters.get("mooring.maintenance.manifests.merged").counter().count()).isEqualTo(16);
  }

  private void assertReportedUnsent(Runnable call) {
    assertRefused(catchThrowable(call::run));
    assertThat(writes)
        .singleElement()
        .satisfies(
            write -> {
              assertThat(write.result()).isEqualTo(FAILED);
              assertThat(write.names()).containsExactly(ORDERS);
              assertThat(write.groupSize()).isOne();
              assertThat(write.duration()).isZero();
            });
  }
}
