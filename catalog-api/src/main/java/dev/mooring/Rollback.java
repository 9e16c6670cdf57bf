package dev.mooring;

import dev.mooring.internal.table.ComputedChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Sets a table's main branch back to one of its ancestors, and tells which commits that discards.
 * Their snapshots stay in the table until they expire.
 *
 * <pre>{@code
 * Rollback rollback = Rollback.to(table, snapshotId);
 * List<Snapshot> discarded = rollback.discards();
 * rollback.commit();
 * }</pre>
 */
public final class Rollback {
  private final Table table;
  private final long snapshotId;
  private final List<Snapshot> discards;

  private Rollback(Table table, long snapshotId) {
    this.table = table;
    this.snapshotId = snapshotId;
    this.discards = discardsOf(table);
  }

  /**
   * Plans a rollback of a table that a {@link MooringCatalog} loaded, as that object shows it now.
   *
   * @throws ValidationException if the snapshot is not in main's history
   */
  public static Rollback to(Table table, long snapshotId) {
    ComputedChange.checkPossible(table);
    return new Rollback(table, snapshotId);
  }

  /** The commits that main had after that snapshot when this was planned, newest first. */
  public List<Snapshot> discards() {
    return discards;
  }

  /**
   * Discards exactly those commits.
   *
   * @throws CommitFailedException if main has moved since; nothing is changed
   */
  public void commit() {
    commit(false);
  }

  /**
   * Wins on a busy table: also discards whatever has been committed to main since this was planned.
   *
   * @return all the commits that it discarded, newest first
   */
  public List<Snapshot> force() {
    return commit(true);
  }

  private List<Snapshot> commit(boolean force) {
    AtomicReference<List<Snapshot>> discarded = new AtomicReference<>();
    ComputedChange.commit(
        table,
        base -> {
          List<Snapshot> now = discardsOf(base);
          if (!force && !headOf(now).equals(headOf(discards))) {
            throw new CommitFailedException(
                "Cannot roll back %s: it has been committed to meanwhile. Nothing was changed; look again, or force it",
                table.name());
          }
          discarded.set(now);
          if (!now.isEmpty()) {
            base.manageSnapshots().rollbackTo(snapshotId).commit();
          }
        });
    return Objects.requireNonNull(discarded.get());
  }

  private List<Snapshot> discardsOf(Table version) {
    List<Snapshot> later = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(version)) {
      if (snapshot.snapshotId() == snapshotId) {
        return List.copyOf(later);
      }
      later.add(snapshot);
    }
    throw new ValidationException(
        "Cannot roll back %s: snapshot %s is not in the history of its main branch",
        table.name(), snapshotId);
  }

  private static Optional<Long> headOf(List<Snapshot> newestFirst) {
    return newestFirst.stream().findFirst().map(Snapshot::snapshotId);
  }
}
