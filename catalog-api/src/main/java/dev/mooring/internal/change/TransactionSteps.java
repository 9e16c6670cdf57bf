package dev.mooring.internal.change;

import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.env.Throwables;
import dev.mooring.spi.Metadata;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.TableMetadata;

/**
 * A transaction's changes. Each is staged as it is added. That first run is committed if the table
 * has not moved since; otherwise they all run again (rule 9).
 */
public final class TransactionSteps implements Change {
  private final TableMetadata start;
  private final BooleanSupplier isOutdated;
  private final List<Change> changes = new CopyOnWriteArrayList<>();
  private volatile StagedChange firstRun;
  private volatile boolean firstRunIsSpent;

  /** {@code isOutdated} says whether they must run again, even if the table has not moved. */
  public TransactionSteps(TableMetadata start, BooleanSupplier isOutdated) {
    this.start = start;
    this.isOutdated = isOutdated;
    this.firstRun = StagedChange.of(start);
  }

  /** Stages a change and makes its files durable, so that the transaction can read them. */
  public void add(Change change) {
    try {
      StagedChange next = change.stage(firstRun.metadata());
      next.awaitFiles();
      firstRun = firstRun.then(next);
      changes.add(change);
    } catch (Throwable failure) {
      change.release();
      throw Throwables.unchecked(failure);
    }
  }

  public TableMetadata result() {
    return firstRun.table();
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  @Override
  public StagedChange stage(Metadata base) {
    boolean fits =
        !firstRunIsSpent
            && !isOutdated.getAsBoolean()
            && StagedChange.isSameVersion(start, base.asTable());
    firstRunIsSpent = true;
    if (fits) {
      return firstRun;
    }
    StagedChange rerun = StagedChange.of(base.asTable());
    for (Change change : changes) {
      rerun = rerun.then(change.stage(rerun.metadata()));
    }
    return rerun;
  }

  @Override
  public Cost cost() {
    return changes.stream().map(Change::cost).max(Comparator.naturalOrder()).orElse(Cost.SMALL);
  }

  @Override
  public boolean appendsToMain() {
    return !changes.isEmpty() && changes.stream().allMatch(Change::appendsToMain);
  }

  @Override
  public void release() {
    firstRunIsSpent = true;
    changes.forEach(Change::release);
  }
}
