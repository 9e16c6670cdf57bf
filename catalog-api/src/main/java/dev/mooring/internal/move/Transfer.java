package dev.mooring.internal.move;

import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one table or view in four writes: a rename to its reserved name fences it in the source;
 * the target registers it under that name; the source drops it; and the target gives it its own.
 *
 * <p>So the two catalogs' names alone tell how far an earlier run came, in either direction, and
 * nobody can commit in the target before the source has let go.
 */
final class Transfer {
  private static final Logger LOG = LoggerFactory.getLogger(Transfer.class);

  /** The source took files with it, so nothing more may be dropped there. */
  static final class FilesDeletedException extends ValidationException {
    FilesDeletedException(String file) {
      super("the source deletes files when it drops a name: %s is gone", file);
    }
  }

  private final MoveEnd source;
  private final MoveEnd target;
  private final Kind kind;
  private final TableIdentifier name;
  private final TableIdentifier inSource;
  private final TableIdentifier inTarget;
  private boolean hasFenced;

  Transfer(MoveEnd source, MoveEnd target, Item item, TableIdentifier reserved) {
    this.source = source;
    this.target = target;
    this.kind = item.kind();
    this.name = item.name();
    this.inSource = source.renames(kind) ? reserved : name;
    this.inTarget = target.renames(kind) ? reserved : name;
  }

  void begin() {
    if (!inSource.equals(name)) {
      source.renameInTurn(kind, name, inSource);
      hasFenced = true;
    }
    LoadedMetadata last;
    LoadedMetadata arrived;
    try {
      last = source.load(inSource, kind).orElseThrow(() -> CatalogErrors.missing(kind, inSource));
      arrived = register(last, false);
    } catch (RuntimeException e) {
      liftFence(e);
      throw e;
    }
    release(last, arrived);
    open();
  }

  /** After {@link #begin} has failed: whether that has left the writers shut out. */
  boolean hasFenced() {
    return hasFenced;
  }

  /** Goes on from wherever an earlier run has left it. Its requests may still arrive. */
  void resume() {
    Optional<LoadedMetadata> arrived = target.load(inTarget, kind);
    Optional<LoadedMetadata> last = source.load(inSource, kind);
    if (inSource.equals(name)) {
      // With no fence, a namesake may have come since the source let go.
      last = last.filter(held -> arrived.filter(copy -> isSame(held, copy)).isPresent());
    }
    if (last.isPresent()) {
      LoadedMetadata held = last.get();
      source.awaitEndOfRename(kind, name);
      release(held, arrived.map(copy -> update(copy, held)).orElseGet(() -> register(held, false)));
    }
    open();
  }

  private LoadedMetadata register(LoadedMetadata last, boolean overwrite) {
    String file = needsCopy(last) ? writeCopy(last) : last.location();
    return target.registrations().register(inTarget, kind, file, overwrite);
  }

  /**
   * A store's own fields may outrank the file, and the target would not know them. And a server
   * deletes the file of a view that it drops.
   */
  @SuppressWarnings("ReferenceEquality")
  private boolean needsCopy(LoadedMetadata last) {
    return last.metadata() != last.stored() || (kind == Kind.VIEW && source.store().isManaged());
  }

  private String writeCopy(LoadedMetadata last) {
    // Iceberg logs the earlier file only with a change, though that may be of no effect.
    Metadata copy =
        kind == Kind.VIEW
            ? last.metadata()
            : new Metadata.OfTable(
                TableMetadata.buildFrom(last.table())
                    .removeProperties(Set.of(inSource.name()))
                    .build());
    return MetadataFiles.write(
        source.store().io(last.pointer()), copy, last.location(), source.env().newUuid());
  }

  /** Another engine can find a reserved name in a listing, and commit to it. */
  private LoadedMetadata update(LoadedMetadata arrived, LoadedMetadata last) {
    boolean isSameFile = arrived.location().equals(last.location());
    if ((isSameFile && !needsCopy(last)) || logs(arrived, last)) {
      return arrived;
    }
    // Only the reserved name shows that the target's entry is this move's own.
    if (!inTarget.equals(name) && (isSameFile || logs(last, arrived))) {
      return register(last, true);
    }
    boolean mayBeCopy = !inTarget.equals(name) || kind == Kind.VIEW;
    ValidationException.check(
        mayBeCopy && !isSameFile && showsSame(arrived, last),
        "the target's %s is at %s, which does not follow from the source's %s at %s. Drop one of them without a purge",
        inTarget,
        arrived.location(),
        inSource,
        last.location());
    return arrived;
  }

  private void release(LoadedMetadata last, LoadedMetadata arrived) {
    LOG.info("Moving {} at {}", name, arrived.location());
    ValidationException.check(
        source.names().dropIfAt(inSource, kind, last.location()),
        "%s has changed in the source since it was registered in the target",
        inSource);
    if (source.store().isManaged()
        && !target.store().io(arrived.pointer()).newInputFile(arrived.location()).exists()) {
      throw new FilesDeletedException(arrived.location());
    }
  }

  private void open() {
    try {
      if (!inTarget.equals(name)) {
        target.names().rename(kind, inTarget, name);
      }
    } catch (AlreadyExistsException taken) {
      throw new AlreadyExistsException(
          taken,
          "somebody has created %s in the target, so the moved one waits there as %s. Rename the newcomer, or drop it without a purge",
          name,
          inTarget);
    }
  }

  /** Lets the writers back in, on proof that the target does not have it and never will. */
  private void liftFence(RuntimeException failure) {
    try {
      if (!(failure instanceof CommitStateUnknownException)
          && !inSource.equals(name)
          && !target.store().exists(inTarget, kind)) {
        source.names().rename(kind, inSource, name);
        hasFenced = false;
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  static boolean isSame(LoadedMetadata one, LoadedMetadata other) {
    return Objects.equals(one.metadata().uuid(), other.metadata().uuid());
  }

  private boolean logs(LoadedMetadata later, LoadedMetadata earlier) {
    return kind == Kind.TABLE
        && later.table().previousFiles().stream()
            .anyMatch(entry -> entry.file().equals(earlier.location()));
  }

  /** A view has no log, and some servers register a table by writing a file that has none. */
  private boolean showsSame(LoadedMetadata one, LoadedMetadata other) {
    return isSame(one, other)
        && (kind == Kind.VIEW
            ? one.view().currentVersion().equals(other.view().currentVersion())
            : one.table().refs().equals(other.table().refs())
                && one.table().schema().sameSchema(other.table().schema()));
  }
}
