package dev.mooring.internal.request;
import dev.mooring.internal.commit.Change;
import org.apache.iceberg.TableMetadata;
import dev.mooring.spi.Kind;
import java.util.List;
import org.apache.iceberg.exceptions.CommitFailedException;
import java.util.Optional;
import dev.mooring.internal.commit.StagedChange;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import dev.mooring.spi.Metadata;

/** A request in the commit loop, which checks it anew on each base. */
final class RequestedChange implements Change {
  private static final int FEW_UPDATES = 100;

  private final CommitRequest request;
  private final Kind kind;
  private final boolean alone;
  private volatile boolean wasStaged;

  /** It is not {@code alone} if other tables change in the same swap. */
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
    wasStaged = true;
    if (!alone && next.asTable().changes().isEmpty()) {
      // A swap leaves out a table that does not change, and its requirements would go unguarded.
      return StagedChange.of(
          TableMetadata.buildFrom(next.asTable())
              .removeProperties(Set.of("mooring.never-set"))
              .build());
    }
    return new StagedChange(next, List.of());
  }

  /** Whether a swap may have carried it. */
  boolean wasStaged() {
    return wasStaged;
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
