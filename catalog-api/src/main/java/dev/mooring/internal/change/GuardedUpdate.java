package dev.mooring.internal.change;

import dev.mooring.internal.batch.SnapshotLoads;
import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.spi.Metadata;
import java.util.Optional;

/** An update that is left out if the base shows that it has been made before. */
abstract class GuardedUpdate implements Change {
  final SnapshotChange update;

  GuardedUpdate(SnapshotChange update) {
    this.update = update;
  }

  /** Returns whether it goes into this snapshot. */
  abstract boolean joins(SnapshotLoads snapshot);

  abstract boolean mayShareSnapshot();

  @Override
  public StagedChange stage(Metadata base) {
    SnapshotLoads snapshot = new SnapshotLoads(base.asTable(), update.branch());
    return joins(snapshot)
        ? update.stageWith(base, snapshot, false)
        : StagedChange.of(base.asTable());
  }

  @Override
  public Optional<Merge> startMerge() {
    return mayShareSnapshot() ? Optional.of(new MergedAppend(this, update)) : Optional.empty();
  }

  @Override
  public Cost cost() {
    return update.cost();
  }

  @Override
  public boolean isGroupable() {
    return update.isGroupable();
  }

  @Override
  public boolean appendsToMain() {
    return update.appendsToMain();
  }

  @Override
  public void release() {
    update.release();
  }
}
