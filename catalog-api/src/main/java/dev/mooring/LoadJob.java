package dev.mooring;

import dev.mooring.internal.batch.JobBatch;
import dev.mooring.internal.batch.JobRanges;
import dev.mooring.internal.batch.Load;
import dev.mooring.internal.batch.PositionHistory;
import dev.mooring.internal.batch.Spans;
import dev.mooring.internal.commit.JobRun;
import dev.mooring.internal.pipeline.JobSteps;
import dev.mooring.internal.table.ComputedChange;
import dev.mooring.internal.table.OperationRecorder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Loads rows into one table exactly once, however often the job is restarted and however many
 * copies of it run. It either numbers its batches, or keeps a position in each of its sources.
 *
 * <pre>{@code
 * LoadJob job = LoadJob.of(table, "orders-feed");
 * long batch = job.lastBatch().orElse(0) + 1;
 * job.commit(batch, table.newAppend().appendFile(file));
 *
 * long from = job.positions().getOrDefault("orders-0", 0L);
 * job.commit(Map.of("orders-0", new Range(from, from + 500)), table.newAppend().appendFile(next));
 * }</pre>
 */
public final class LoadJob {
  private final Table table;
  private final String name;
  private final JobRun run;

  private LoadJob(Table table, String name) {
    this.table = table;
    this.name = name;
    this.run = new JobRun(name);
  }

  /** Names a job that loads a table which a {@link MooringCatalog} loaded. */
  public static LoadJob of(Table table, String name) {
    ComputedChange.checkPossible(table);
    Load.checkJobName(name);
    return new LoadJob(table, name);
  }

  /** The jobs that have a batch or a position on main, in order, as that object shows the table. */
  public static List<String> namesIn(Table table) {
    TableMetadata now = ((HasTableOperations) table).operations().current();
    return Stream.concat(JobBatch.jobsOn(now), PositionHistory.jobsOn(now))
        .distinct()
        .sorted()
        .toList();
  }

  /** Refreshes the table, and returns the job's last batch on main. Empty if there is none. */
  public OptionalLong lastBatch() {
    return JobBatch.last(((HasTableOperations) table).operations().refresh(), name);
  }

  /** Refreshes the table, and returns how far each source is loaded on main. */
  public Map<String, Long> positions() {
    TableMetadata now = ((HasTableOperations) table).operations().refresh();
    return PositionHistory.counted(now, name).positions();
  }

  /**
   * Commits an update as a batch, in place of the update's own {@code commit()}. On a branch, the
   * batch counts for {@link #lastBatch()} only once it is published. After an unknown outcome, it
   * is safe to commit the same batch again with a new update.
   *
   * @param batch rises from one batch to the next; gaps are allowed
   * @param update begun on this job's table
   * @return true if this call committed the batch; false, with nothing changed, if this batch or a
   *     later one was committed before
   */
  public boolean commit(long batch, SnapshotUpdate<?> update) {
    return OperationRecorder.of(update).on(table).commit(new JobBatch(name, batch), run);
  }

  /**
   * Commits an update together with what was read for it, in place of the update's own {@code
   * commit()}. On a branch, the ranges count for {@link #positions()} only once they are published.
   * After an unknown outcome, it is safe to commit the same ranges again with a new update.
   *
   * @param ranges at least one. Each starts at its source's position, or anywhere if the source has
   *     none yet. If all are empty, the update must be an append of no files
   * @param update begun on this job's table
   * @return true if this call loaded the ranges; false, with nothing changed, if all of them were
   *     loaded before
   * @throws PositionConflictException if a range leaves a gap, or lies before its source's start,
   *     or if the ranges are only partly loaded; nothing is changed
   */
  public boolean commit(Map<String, Range> ranges, SnapshotUpdate<?> update) {
    return OperationRecorder.of(update).on(table).commit(load(ranges), run);
  }

  /**
   * As {@link #commit(long, SnapshotUpdate)}, without waiting: see {@link Mooring#submit}. A job's
   * submissions apply in order. Once one fails, is cancelled or ends unknown, the later ones fail
   * unapplied, and so does every further commit of this object. To go on, call {@link #of} again.
   */
  public CompletableFuture<Boolean> submit(long batch, SnapshotUpdate<?> update) {
    return OperationRecorder.of(update).on(table).submit(new JobBatch(name, batch), run);
  }

  /**
   * As {@link #commit(Map, SnapshotUpdate)}, without waiting, and in order as for {@linkplain
   * #submit(long, SnapshotUpdate) a batch}.
   */
  public CompletableFuture<Boolean> submit(Map<String, Range> ranges, SnapshotUpdate<?> update) {
    return OperationRecorder.of(update).on(table).submit(load(ranges), run);
  }

  /**
   * After a rollback or replace, sets the job's count back to the last batch whose rows main still
   * holds, so that the later ones can be loaded again. Stop the job's other copies first.
   *
   * @return what {@link #lastBatch()} is from then on
   * @throws ValidationException if the snapshots that would tell have expired; nothing is changed
   */
  public OptionalLong rewind() {
    AtomicReference<OptionalLong> held = new AtomicReference<>();
    ComputedChange.commit(table, base -> held.set(JobSteps.rewind(base, name)));
    return Objects.requireNonNull(held.get());
  }

  /**
   * Sets the job's count on your word: batches up to this one count as loaded, and no later one.
   */
  public void resetTo(long batch) {
    ComputedChange.commit(table, base -> JobSteps.reset(base, new JobBatch(name, batch)));
  }

  /**
   * After a rollback or replace, sets the job's positions back to what main still holds, so that
   * the rest can be loaded again. Stop the job's other copies first.
   *
   * @return what {@link #positions()} is from then on
   * @throws ValidationException if the snapshots that would tell have expired, or if the job has
   *     loaded on past rows that were lost; nothing is changed
   */
  public Map<String, Long> rewindPositions() {
    AtomicReference<Spans> held = new AtomicReference<>();
    ComputedChange.commit(table, base -> held.set(JobSteps.rewindPositions(base, name)));
    return Objects.requireNonNull(held.get()).positions();
  }

  /**
   * Replaces all the job's positions, on your word. A source that is left out has none from then
   * on. A range before a new position is refused, since nothing shows that it was loaded.
   */
  public void resetPositions(Map<String, Long> positions) {
    Spans spans = Spans.at(positions);
    ComputedChange.commit(table, base -> JobSteps.resetPositions(base, name, spans));
  }

  private JobRanges load(Map<String, Range> ranges) {
    if (ranges.isEmpty()) {
      throw new IllegalArgumentException("A commit of job " + name + " needs at least one range");
    }
    return new JobRanges(name, Spans.of(ranges));
  }
}
