package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Logs;
import dev.mooring.WriteReport;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

/** When swaps are held back, and for how long. The pauses take no real time. */
class PacingTest extends MaintenanceFixture {
  /** Four snapshots in ten minutes, which even the longest delay cannot keep to. */
  private static final String[] FEW = {ENABLED, "true", MAX_SNAPSHOTS, "4"};

  @Test
  void aBurstUpToTheCountIsNotSlowedAndWhatFollowsWaitsASecondAtMost() {
    Table table = orders(FEW);

    assertThat(Logs.during(() -> appendMany(table, 8))).containsOnlyOnce("Pacing begins");

    assertThat(delays().subList(0, 4)).containsOnly(Duration.ZERO);
    assertThat(delays().subList(4, 8))
        .allMatch(delay -> delay.compareTo(Duration.ofSeconds(1)) <= 0)
        .anyMatch(delay -> !delay.isZero());
  }

  @Test
  void aWriterThatHasRestedDoesNotWait() {
    Table table = orders(FEW);
    appendMany(table, 4);
    clock.skip(Duration.ofSeconds(1));
    append(table, "later");
    assertThat(delays()).containsOnly(Duration.ZERO);
  }

  @Test
  void oldSnapshotsDoNotCount() {
    Table table = orders(ENABLED, "true", MAX_SNAPSHOTS, "4");
    table.newAppend().set("kafka.connect.offsets.control.group", "{}").commit();
    clock.setAhead(AN_HOUR);
    appendMany(table, 8);
    assertThat(snapshotCount()).isEqualTo(9);
    assertThat(delays()).containsOnly(Duration.ZERO);
  }

  @Test
  void pinnedSnapshotsDoNotCount() {
    appendMany(
        orders(ENABLED, "true", MAX_SNAPSHOTS, "4", "history.expire.min-snapshots-to-keep", "9"),
        12);
    assertThat(delays()).containsOnly(Duration.ZERO);
  }

  @Test
  void whereNothingCanExpireItIsOffWithOneWarning() {
    Table table = orders(ENABLED, "true", MAX_SNAPSHOTS, "4", "gc.enabled", "false");
    assertThat(Logs.during(() -> appendMany(table, 8))).containsOnlyOnce("not paced");
    assertThat(delays()).containsOnly(Duration.ZERO);
  }

  private List<Duration> delays() {
    return writes.stream().map(WriteReport::pacingDelay).toList();
  }
}
