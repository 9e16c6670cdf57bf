package dev.mooring.internal.move;

import dev.mooring.CatalogRef;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.BranchingStore;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.PointerStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** The tables and views on a source's other catalog-wide branches and tags, under any name. */
final class OtherRefs {
  private final MoveEnd source;

  /** By each UUID, and by each folder of metadata, in case its file cannot be read. */
  private final Map<String, String> refs = new HashMap<>();

  OtherRefs(MoveEnd source) {
    this.source = source;
    source.store().as(BranchingStore.class).ifPresent(this::readAll);
  }

  Optional<String> sharing(LoadedMetadata version) {
    return Optional.ofNullable(version.metadata().uuid())
        .map(refs::get)
        .or(() -> Optional.ofNullable(refs.get(folderOf(version.location()))));
  }

  private void readAll(BranchingStore branching) {
    StoreClient store = source.store();
    String own = store.call("read the ref", unused -> branching.currentRef()).name();
    Set<String> seen = new HashSet<>();
    for (CatalogRef ref : store.call("list refs", unused -> branching.listRefs())) {
      if (!ref.name().equals(own)) {
        store.call(
            "read ref " + ref.name(),
            unused -> {
              try (PointerStore other = branching.openAt(ref.name(), Optional.of(ref.commit()))) {
                read(other, Namespace.empty(), ref.name(), seen);
                return ref;
              }
            });
      }
    }
  }

  private void read(PointerStore other, Namespace namespace, String ref, Set<String> seen) {
    for (Kind kind : Kind.values()) {
      for (TableIdentifier name : other.list(namespace, kind)) {
        Pointer pointer = other.load(name, kind).orElse(null);
        if (pointer != null && seen.add(pointer.location())) {
          refs.putIfAbsent(folderOf(pointer.location()), ref);
          source
              .store()
              .tryRead(pointer)
              .map(Metadata::uuid)
              .ifPresent(id -> refs.putIfAbsent(id, ref));
        }
      }
    }
    other.listNamespaces(namespace).forEach(child -> read(other, child, ref, seen));
  }

  private static String folderOf(String file) {
    return file.substring(0, file.lastIndexOf('/') + 1);
  }
}
