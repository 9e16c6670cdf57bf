package dev.mooring.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That the benchmark counts rightly and notices a wrong table. No speed is asserted. */
class BenchTest {
  private Site site;
  private Table table;
  private final Ledger ledger = new Ledger();

  @BeforeEach
  void appendOnce(@TempDir Path storage) throws IOException {
    site = new Site("sqlite", storage, false, 3);
    table = site.admin().loadTable(site.newTable());
    ledger.append(table.newAppend());
    ledger.check(table);
  }

  @AfterEach
  void close() {
    site.close();
  }

  private DataFile appended() {
    return SnapshotChanges.builderFor(table).build().addedDataFiles().iterator().next();
  }

  @Test
  void aLostAppendIsNoticed() {
    table.newDelete().deleteFile(appended()).commit();
    assertThatThrownBy(() -> ledger.check(table)).hasMessageContaining("lost");
  }

  @Test
  void aDoubledAppendIsNoticed() {
    table.newAppend().appendFile(appended()).commit();
    assertThatThrownBy(() -> ledger.check(table)).hasMessageContaining("twice");
  }

  @Test
  void anAppendThatNobodyAcknowledgedIsNoticed() {
    assertThatThrownBy(() -> new Ledger().check(table)).hasMessageContaining("not acknowledged");
  }

  @Test
  void aLoneFastAppendCostsThreeRequestsAndAtMostOneLookForRivals() {
    Round round = new Round(site, Workload.SINGLE, Duration.ofMillis(500), Duration.ZERO);
    Map<String, String> withoutTurnFile = Map.of("commit.turn-file", "false");
    assertThat(round.run(() -> site.mooring(withoutTurnFile)).requests()).isEqualTo(3);
    assertThat(round.run(() -> site.mooring(Map.of())).requests()).isBetween(3.0, 4.0);
  }

  @Test
  void submissionsAndBatchesAreCountedAndShareTheirRequests() {
    for (Workload workload : List.of(Workload.SUBMIT, Workload.JOBS)) {
      Round round = new Round(site, workload, Duration.ofMillis(500), Duration.ofMillis(10));
      assertThat(round.run(() -> site.mooring(workload.settings())).requests())
          .isStrictlyBetween(0.0, 3.0);
    }
  }

  @Test
  void instancesShareTheirRequestsThroughAServer() {
    Workload workload = Workload.SERVED_MERGE;
    Round round = new Round(site, workload, Duration.ofMillis(500), Duration.ofMillis(10));
    Sample sample = round.run(() -> workload.open(site));
    assertThat(sample.refused()).isZero();
    assertThat(sample.requests()).isStrictlyBetween(0.0, 3.0);
  }

  @Test
  @Tag("all")
  void bothServersLoadTheSameTables(@TempDir Path storage) throws IOException {
    assertThat(ServedLoads.measure(storage, 3, 0, 1)).hasLineCount(4).doesNotContain("NaN");
  }

  @Test
  void aReportBecomesARowWithEachBrokenRuleOnce() {
    String report =
        """
        Broken rules: 7, 10. Scenarios: holds 60, broken 3, gap 1, left out 9.
        ## Broken: rule 10: a crowd
        ## Broken: rule 7: an append
        ## Broken: rule 7: a drop
        """;
    assertThat(Guarantees.row("hive", "Stock", report))
        .isEqualTo("| hive | Stock | 60 | 3 | 1 | 9 | 7, 10 |");
  }

  @Test
  void bothRowWritersRunAndAWrongCountIsNoticed() {
    assertThat(new RowRates(site, Duration.ofMillis(20), Duration.ZERO).measure(2, 0, 1))
        .startsWith("| 2 | ");
    assertThatThrownBy(() -> SampleRows.check(table, -1)).hasMessageContaining("but the table has");
  }

  @Test
  void percentilesAreNearestRanks() {
    double[] values = IntStream.rangeClosed(1, 200).asDoubleStream().toArray();
    assertThat(Sample.percentile(values, 50)).isEqualTo(100);
    assertThat(Sample.percentile(values, 99)).isEqualTo(198);
    assertThat(Sample.percentile(new double[] {7}, 99)).isEqualTo(7);
  }
}
