package dev.mooring.internal.request;

import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;

/** A request in the commit loop, which checks it anew on each base. */
final class RequestedChange implements Change {
  private static final int FEW_UPDATES = 100;

  private final CommitRequest request;
  private final Kind kind;
  private final boolean alone;
  private volatile boolean mayHaveApplied;

  /** {@code alone} is false for one table's part of a transaction. */
  RequestedChange(CommitRequest request, Kind kind, boolean alone) {
    this.request = request;
    this.kind = kind;
    this.alone = alone;
  }

  @Override
  public StagedChange stage(Metadata base) {
    if (request.isIn(base)) {
      if (!alone) {
        throw new CommitFailedException("The snapshot is in %s already", request.name());
      }
      // Told of a conflict, Iceberg's client would move the branch back to its snapshot.
      return new StagedChange(base, List.of());
    }
    Metadata next = request.applyTo(base);
    if (!alone && next.asTable().changes().isEmpty()) {
      // A swap leaves out a table that does not change, and its requirements would go unguarded.
      return StagedChange.of(
          TableMetadata.buildFrom(next.asTable())
              .removeProperties(Set.of("mooring.never-set"))
              .build());
    }
    return new StagedChange(next, List.of());
  }

  @Override
  public void lostSightOfTable() {
    mayHaveApplied = true;
  }

  /** Whether it may have applied, although its commit has failed. */
  boolean mayHaveApplied() {
    return mayHaveApplied;
  }

  @Override
  public Cost cost() {
    return kind == Kind.TABLE && request.updates().size() > FEW_UPDATES
        ? Cost.MODERATE
        : Cost.SMALL;
  }

  @Override
  public Optional<Long> senderSnapshotId() {
    return request.snapshots().stream().map(Snapshot::snapshotId).findFirst();
  }
}
