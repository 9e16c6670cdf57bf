package dev.mooring.ingest;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Packs a table's small Parquet files on main into files of its target size, on the calling thread
 * and beside live writers. It applies deletes, and keeps row lineage.
 */
public final class Compaction {
  /** A commit must come while the table still keeps the history since its work began. */
  private static final Duration WORK_PER_COMMIT = Duration.ofSeconds(10);

  private final Table table;

  /** How many data files were replaced, and by how many. */
  public record Result(int filesRemoved, int filesAdded) {}

  private Compaction(Table table) {
    this.table = table;
  }

  /** For a table that a {@code MooringCatalog} loaded. */
  public static Compaction of(Table table) {
    return new Compaction(MooringTables.require(table));
  }

  /**
   * Packs the files that are small now. A long run makes several commits, and those before a
   * failure stand. No outcome changes the table's rows, so it is always safe to run again.
   *
   * @throws ValidationException if another commit has removed one of the files or deleted rows from
   *     it by position, or if the history that would tell has expired
   * @throws CancellationException if the thread is interrupted while it rewrites
   */
  public Result run() {
    return run(
        false,
        Runtime.getRuntime().maxMemory() / 8,
        Thread.currentThread()::isInterrupted,
        WORK_PER_COMMIT);
  }

  /**
   * What {@link #run()} would do now, if no group of files is wholly deleted. It writes nothing.
   */
  public Result dryRun() {
    table.refresh();
    List<List<FileScanTask>> groups = CompactionPlan.groups(table, any -> true, false);
    return new Result(groups.stream().mapToInt(List::size).sum(), groups.size());
  }

  /** For frequent runs: leaves a file alone until there is as much again to pack with it. */
  void runInTiers(long largestRowGroup, BooleanSupplier cancelled) {
    run(true, largestRowGroup, cancelled, WORK_PER_COMMIT);
  }

  Result run(
      boolean inTiers, long largestRowGroup, BooleanSupplier cancelled, Duration workPerCommit) {
    // Refuses a table whose server must plan its scans, and may hide rows from them.
    table.newScan();
    Result total = new Result(0, 0);
    Set<String> remaining = null;
    while (remaining == null || !remaining.isEmpty()) {
      CompactionRound round = new CompactionRound(table, largestRowGroup, cancelled);
      remaining =
          round.rewrite(
              remaining == null ? any -> true : remaining::contains, inTiers, workPerCommit);
      Result done = round.commit();
      total =
          new Result(total.filesRemoved + done.filesRemoved, total.filesAdded + done.filesAdded);
    }
    return total;
  }
}
