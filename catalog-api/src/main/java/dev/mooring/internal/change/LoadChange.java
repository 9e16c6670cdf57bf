package dev.mooring.internal.change;

import dev.mooring.internal.batch.JobRanges;
import dev.mooring.internal.batch.Load;
import dev.mooring.internal.batch.SnapshotLoads;
import dev.mooring.internal.commit.Offer;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/** A job's update, which is left out if the base shows that it has been loaded before. */
public final class LoadChange extends GuardedUpdate {
  private final Load load;
  private final boolean inTransaction;
  private volatile @Nullable Boolean loads;

  public LoadChange(SnapshotChange update, Load load, boolean inTransaction) {
    super(update);
    if (update.lastCall("stageOnly").isPresent()) {
      throw new IllegalArgumentException("A staged snapshot cannot be a batch; use a branch");
    }
    if (load instanceof JobRanges ranges && ranges.isEmpty() && !update.isEmptyAppend()) {
      throw new IllegalArgumentException(
          "Every range is empty, so the update must be an append of no files: a second try at it could not be told from the first");
    }
    this.load = load;
    this.inTransaction = inTransaction;
  }

  /** Whether the latest attempt loaded it. */
  public boolean loads() {
    return Boolean.TRUE.equals(loads);
  }

  @Override
  boolean joins(SnapshotLoads snapshot) {
    boolean isNew = snapshot.admit(load);
    // The caller has had its answer, and the transaction's other steps may rely on that.
    ValidationException.check(
        !inTransaction || loads == null || loads == isNew,
        "Cannot commit the transaction: %s was %s meanwhile",
        load,
        isNew ? "undone" : "committed");
    loads = isNew;
    return isNew;
  }

  /** On a branch, Mooring 0.1.0 knows a batch only by the label of a snapshot of its own. */
  @Override
  boolean mayShareSnapshot() {
    return update.isPlainAppend() && update.branch().equals(SnapshotRef.MAIN_BRANCH);
  }

  @Override
  public Optional<Offer> offer() {
    return update.offer().map(plain -> new AppendOffer(update, load, made -> loads = made));
  }
}
