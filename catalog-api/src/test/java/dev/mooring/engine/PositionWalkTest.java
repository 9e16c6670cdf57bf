package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.AuditBranch;
import dev.mooring.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random loads, publishes, rollbacks and expiries. The rows on main judge every answer. */
class PositionWalkTest extends PositionFixture {
  private static final List<String> SOURCES = List.of("a", "b", "c");
  private static final int STEPS = 80;

  private Random random;
  private List<String> onMain = List.of();

  /** Whether main may lack rows that count as loaded. */
  private boolean rolledBack;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("mooring.walks", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noRowIsDoubledAndARewindTellsWhatMainHolds(int seed) {
    random = new Random(seed);
    // Many sources make totals rare, so that positions must be added up from single loads.
    Map<String, Range> starts = new HashMap<>();
    SOURCES.forEach(source -> starts.put(source, new Range(0, 0)));
    IntStream.range(0, seed % 2 * 40).forEach(i -> starts.put("idle" + i, new Range(0, 0)));
    job.commit(starts, table.newAppend());
    rewind();

    for (int i = 0; i < STEPS; i++) {
      try {
        step();
      } catch (ValidationException refused) {
        table.refresh();
      }
      readMain();
      for (String source : SOURCES) {
        List<Range> rows = rowsOf(source);
        for (int j = 1; j < rows.size(); j++) {
          assertThat(rows.get(j).from())
              .as("%s", rows)
              .isGreaterThanOrEqualTo(rows.get(j - 1).to());
        }
      }
      if (!rolledBack) {
        assertMainHoldsExactly(job.positions());
      }
    }
  }

  private void step() {
    AuditBranch audit = AuditBranch.of(table, AUDIT);
    switch (random.nextInt(14)) {
      case 0 -> audit.start();
      case 1, 2 -> loadNear(AUDIT);
      case 3 -> audit.publish(audit.head());
      case 4 -> table.manageSnapshots().cherrypick(anySnapshot()).commit();
      case 5 -> {
        rolledBack = true;
        stock().manageSnapshots().setCurrentSnapshot(anySnapshot()).commit();
      }
      case 6, 7 -> rewind();
      case 8 -> expire();
      default -> loadNear(MAIN);
    }
  }

  private void loadNear(String branch) {
    String source = SOURCES.get(random.nextInt(SOURCES.size()));
    long position = job.positions().getOrDefault(source, 0L);
    long from = Math.max(0, position + 2L * List.of(0, 0, 0, 0, -1, 1).get(random.nextInt(6)));
    long to = from + 2L * (1 + random.nextInt(2));
    if (!loadOn(branch, source, from, to) && branch.equals(MAIN) && !rolledBack) {
      assertThat(to).isLessThanOrEqualTo(position);
    }
  }

  /**
   * Only while nothing is lost: a job that goes on where no history is left is taken at its word.
   */
  private void expire() {
    ExpireSnapshots expiry = expiry(random.nextBoolean() ? table : stock());
    if (!rolledBack) {
      expiry
          .retainLast(1 + random.nextInt(6))
          .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
          .commit();
    }
  }

  private void rewind() {
    assertMainHoldsExactly(job.rewindPositions());
    rolledBack = false;
  }

  private void assertMainHoldsExactly(Map<String, Long> positions) {
    for (String source : SOURCES) {
      long end = 0;
      for (Range rows : rowsOf(source)) {
        assertThat(rows.from()).as("%s of %s", rowsOf(source), source).isEqualTo(end);
        end = rows.to();
      }
      assertThat(positions.get(source)).as("%s of %s", rowsOf(source), source).isEqualTo(end);
    }
  }

  private long anySnapshot() {
    table.refresh();
    List<Snapshot> all = metadata(table).snapshots();
    return all.get(all.size() - 1 - random.nextInt(Math.min(6, all.size()))).snapshotId();
  }

  /** A scan would spend most of the test waiting for Iceberg's worker pool. */
  private void readMain() {
    Table now = stock();
    List<String> names = new ArrayList<>();
    for (ManifestFile manifest : now.currentSnapshot().dataManifests(now.io())) {
      try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, now.io(), now.specs())) {
        files.forEach(file -> names.add(file.location().replaceAll(".*/|\\.parquet$", "")));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    onMain = names;
  }

  private List<Range> rowsOf(String source) {
    List<Range> rows = new ArrayList<>();
    for (String name : onMain) {
      if (name.startsWith(source)) {
        int dash = name.indexOf('-');
        rows.add(
            new Range(
                Long.parseLong(name.substring(1, dash)), Long.parseLong(name.substring(dash + 1))));
      }
    }
    rows.sort(Comparator.comparing(Range::from));
    return rows;
  }
}
