package dev.mooring.internal.move;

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
    return settings.redact(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }
}
