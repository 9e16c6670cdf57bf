package dev.mooring.internal.write;

import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.files.WritableMetadata;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.CheckingStore;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.RenamingStore;
import dev.mooring.spi.Swap;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Creates, renames and drops names: the writes for which the engine makes no metadata file. */
public final class NameOperations {
  private final StoreClient store;
  private final StoreWriter writer;

  public NameOperations(StoreClient store, StoreWriter writer) {
    this.store = store;
    this.writer = writer;
  }

  /**
   * Has a store that checks itself create an empty table.
   *
   * @param draft the table as the engine would make it
   */
  public LoadedMetadata create(CheckingStore.NewTable table, Metadata draft) {
    WritableMetadata.check(table.name(), draft);
    long began = LoadedMetadata.tick();
    return writer.retry(
        "create table " + table.name(),
        () ->
            writer
                .send(new NewTableWrite(store, table), Optional.of(draft))
                .map(applied -> MetadataWrite.resultOf(applied, "", Optional.empty(), began)));
  }

  /** Spark passes the target of {@code RENAME TO lake.db.t} on with the catalog's name in it. */
  public TableIdentifier withoutCatalog(String catalog, TableIdentifier target) {
    String[] levels = target.namespace().levels();
    if (levels.length < 2
        || !levels[0].equalsIgnoreCase(catalog)
        || store.exists(target.namespace())) {
      return target;
    }
    return TableIdentifier.of(
        Namespace.of(Arrays.copyOfRange(levels, 1, levels.length)), target.name());
  }

  public void rename(Kind kind, TableIdentifier from, TableIdentifier to) {
    String what = "rename " + from + " to " + to;
    writer.reports().watch(what, List.of(from, to), () -> rename(kind, from, to, what));
  }

  private void rename(Kind kind, TableIdentifier from, TableIdentifier to, String what) {
    if (store.as(RenamingStore.class).isEmpty()) {
      throw new UnsupportedOperationException(
          "Cannot rename %s to %s: %s cannot rename".formatted(from, to, store));
    }
    Supplier<Pointer> source =
        () -> store.peek(from, kind).orElseThrow(() -> CatalogErrors.missing(kind, from));
    Optional<String> uuid = store.tryRead(source.get()).map(Metadata::uuid);
    if (from.equals(to)) {
      return;
    }
    retry(
        what,
        earlier -> {
          // Iceberg's callers expect a missing source or namespace to be reported first.
          if (!store.checksItself()) {
            store.requireNamespace(to.namespace());
          }
          NameChecks.checkValid(store, to, what);
          // Nothing comes between this read and the write, or a busy table could never be renamed.
          RenamingStore.Rename rename =
              new RenamingStore.Rename(writer.newId(), from, source.get(), to);
          return writer.send(new RenameWrite(store, rename, uuid, earlier));
        });
  }

  /** Returns false if there was nothing to drop. */
  public boolean drop(TableIdentifier name, Kind kind, boolean purge) {
    return drop(name, kind, purge, any -> true);
  }

  /**
   * Drops without a purge. Returns false, with nothing changed, if the name is not at that file.
   */
  public boolean dropIfAt(TableIdentifier name, Kind kind, String location) {
    return drop(name, kind, false, pointer -> pointer.location().equals(location));
  }

  private boolean drop(TableIdentifier name, Kind kind, boolean purge, Predicate<Pointer> wanted) {
    String what = "drop " + CatalogErrors.noun(kind) + " " + name;
    return writer.reports().watch(what, List.of(name), () -> drop(name, kind, purge, wanted, what));
  }

  private boolean drop(
      TableIdentifier name, Kind kind, boolean purge, Predicate<Pointer> wanted, String what) {
    return retry(
        what,
        earlier -> {
          Pointer pointer = store.peek(name, kind).filter(wanted).orElse(null);
          if (pointer == null) {
            return Optional.of(false);
          }
          DropWrite drop =
              new DropWrite(store, new Swap.Drop(writer.newId(), name, pointer, purge), earlier);
          if (writer.send(drop).isPresent()) {
            Throwables.runOrWarn(
                drop::purge, "{} is dropped, but not all its files could be deleted", name);
            return Optional.of(true);
          }
          if (pointer.isUnseen()) {
            // Nothing was expected, so the only conflict is with a free name.
            return Optional.of(false);
          }
          PointerChange now =
              PointerChange.of(store, pointer, Optional.empty(), store.pointer(name, kind));
          return now == PointerChange.GONE ? Optional.of(false) : Optional.empty();
        });
  }

  private <T> T retry(String what, Function<EarlierSends, Optional<T>> attempt) {
    EarlierSends earlier = new EarlierSends(what);
    return earlier.during(() -> writer.retry(what, () -> attempt.apply(earlier)));
  }
}
