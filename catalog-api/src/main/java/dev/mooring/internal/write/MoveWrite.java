package dev.mooring.internal.write;

import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.Swap;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;

/** Moves a table or view from one version to the next. */
public final class MoveWrite implements MetadataWrite {
  private final StoreClient store;
  private final Swap.Move swap;
  private final long began = LoadedMetadata.tick();
  private LoadedMetadata latest;
  private boolean leftItsName;
  private Optional<RuntimeException> reported = Optional.empty();

  public MoveWrite(StoreClient store, Swap.Move swap, LoadedMetadata base) {
    this.store = store;
    this.swap = swap;
    this.latest = base;
  }

  /** The newest version seen while settling, which saves the next attempt a read. */
  public LoadedMetadata latest() {
    return latest;
  }

  /**
   * After a conflict of the moves in one swap: whether a rename may hide that a server applied it.
   * One table that still has its name would have shown that.
   */
  public static boolean renameMayHideSuccess(List<MoveWrite> moves) {
    return moves.stream().allMatch(move -> move.leftItsName)
        && moves.stream().anyMatch(MoveWrite::mayLiveOn);
  }

  /** Only a purge, which takes the base's file, rules out that the table has another name. */
  private boolean mayLiveOn() {
    try {
      return store.io(swap.expected()).newInputFile(swap.expected().location()).exists();
    } catch (Throwable unreadable) {
      return true;
    }
  }

  /** After a conflict that no rival's commit explains: what the server said against it. */
  public Optional<RuntimeException> objection() {
    return reported.filter(
        said -> !leftItsName && latest.location().equals(swap.expected().location()));
  }

  public boolean addsSeveralSnapshots() {
    return swap.changes().stream().filter(MetadataUpdate.AddSnapshot.class::isInstance).count() > 1;
  }

  Swap.Move swap() {
    return swap;
  }

  @Override
  public LoadedMetadata result(Outcome.Applied applied) {
    return MetadataWrite.resultOf(applied, swap.location(), Optional.of(swap.metadata()), began);
  }

  @Override
  public String what() {
    return "commit to " + CatalogErrors.noun(swap.kind()) + " " + swap.name();
  }

  @Override
  public List<TableIdentifier> names() {
    return List.of(swap.name());
  }

  @Override
  public Outcome send(PointerStore pointers) {
    return pointers.swap(swap);
  }

  @Override
  public boolean isSafeToResend() {
    return store.comparesAndSwaps();
  }

  @Override
  public boolean hasUniqueEvidence() {
    return true;
  }

  @Override
  public Optional<Outcome> evidence() {
    Optional<LoadedMetadata> now = store.loadOnce(swap.name(), swap.kind(), latest);
    leftItsName = now.filter(found -> found.isOf(swap.base().uuid())).isEmpty();
    return now.flatMap(this::judge);
  }

  @Override
  public void checkRetryable(Optional<RuntimeException> reported) {
    this.reported = reported;
  }

  private Optional<Outcome> judge(LoadedMetadata now) {
    latest = now;
    MoveEvidence evidence =
        new MoveEvidence(swap, file -> TableMetadataParser.read(store.io(now.pointer()), file));
    return switch (evidence.in(now)) {
      case APPLIED -> Optional.of(MetadataWrite.seenIn(now));
      // Without a true compare-and-swap, another's commit does not shut ours out.
      case OVERTAKEN -> isSafeToResend() ? Optional.of(Outcome.conflict()) : Optional.empty();
      case NOTHING -> Optional.empty();
    };
  }
}
