package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.LoadJob;
import dev.mooring.PositionConflictException;
import dev.mooring.Range;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** A job whose files are named after what they hold, such as {@code a0-10}. */
abstract class PositionFixture extends SubmitFixture {
  LoadJob job;

  @BeforeEach
  void startAJob() {
    start(Map.of());
    job = LoadJob.of(table, "feed");
  }

  static Map<String, Range> range(String source, long from, long to) {
    return Map.of(source, new Range(from, to));
  }

  boolean load(String source, long from, long to) {
    return loadOn(MAIN, source, from, to);
  }

  boolean loadOn(String branch, String source, long from, long to) {
    return job.commit(range(source, from, to), adding(source + from + "-" + to).toBranch(branch));
  }

  long head() {
    table.refresh();
    return table.currentSnapshot().snapshotId();
  }

  /** As a restarted job finds them. */
  Map<String, Long> storedPositions() {
    return LoadJob.of(rival.loadTable(ORDERS), "feed").positions();
  }

  void assertConflict(Map<String, Range> ranges, Map<String, Long> resumeAt) {
    assertThatThrownBy(() -> job.commit(ranges, adding("refused")))
        .isInstanceOfSatisfying(
            PositionConflictException.class,
            conflict -> assertThat(conflict.positions()).isEqualTo(resumeAt));
  }
}
