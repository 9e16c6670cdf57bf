package dev.mooring.internal.move;

import dev.mooring.internal.env.Backoff;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.NameOperations;
import dev.mooring.internal.write.NamespaceOperations;
import dev.mooring.internal.write.Registrations;
import dev.mooring.spi.Gap;
import dev.mooring.spi.Kind;
import dev.mooring.spi.RenamingStore;
import dev.mooring.spi.Settings;
import dev.mooring.spi.TurnStore;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;

/** One of the two catalogs of a move. */
public record MoveEnd(
    Catalog tables,
    ViewCatalog views,
    Environment env,
    Settings settings,
    StoreClient store,
    FileIOs fileIOs,
    NameOperations names,
    Registrations registrations,
    NamespaceOperations namespaces) {

  private static final Duration TURN_PATIENCE = Duration.ofSeconds(10);

  Optional<LoadedMetadata> load(TableIdentifier name, Kind kind) {
    return store.load(name, kind, null);
  }

  boolean renames(Kind kind) {
    return store.as(RenamingStore.class).filter(renaming -> renaming.renames(kind)).isPresent();
  }

  /** Whether a rename shuts out every commit that has not applied yet, however late it arrives. */
  boolean fences(Kind kind) {
    return renames(kind) && !store.has(Gap.UNCONDITIONAL_MOVE);
  }

  /**
   * Without a turn, writers that queue for a lock would each time commit after the rename's read.
   */
  void renameInTurn(Kind kind, TableIdentifier from, TableIdentifier to) {
    Optional<TurnStore.Turn> turn =
        store
            .as(TurnStore.class)
            .flatMap(
                turns -> store.call("take a turn", unused -> turns.takeTurn(from, TURN_PATIENCE)));
    try {
      names.rename(kind, from, to);
    } finally {
      turn.ifPresent(TurnStore.Turn::close);
    }
  }

  /**
   * A rename in steps that was cut off can leave something under the old name. A read clears that
   * in time, but only while the new name holds the table.
   */
  void awaitEndOfRename(Kind kind, TableIdentifier from) {
    Backoff backoff = store.backoff();
    boolean isLeft = store.has(Gap.NON_ATOMIC_RENAME);
    while (isLeft) {
      isLeft =
          !store.exists(from, kind)
              && store.call("load " + from, pointers -> pointers.foreignHolder(from)).isPresent()
              && backoff.pause();
    }
  }

  /** The tables, then the views, that are directly in a namespace. */
  List<Item> contents(Namespace namespace) {
    return Stream.of(Kind.values())
        .flatMap(
            kind ->
                namespaces.contents(namespace, kind).stream()
                    .sorted(Comparator.comparing(TableIdentifier::name))
                    .map(name -> new Item(kind, name)))
        .toList();
  }

  /** A namespace and all below it, parents first, but no mark. */
  List<Namespace> tree(Namespace top) {
    return namespaces.tree(top).stream().filter(namespace -> !Mark.isOne(namespace)).toList();
  }

  String explain(RuntimeException failure) {
    return redact(Throwables.briefly(failure));
  }

  /** The store's settings include the secrets that a server has handed out. */
  String redact(String text) {
    return store.settings().redact(text);
  }
}
