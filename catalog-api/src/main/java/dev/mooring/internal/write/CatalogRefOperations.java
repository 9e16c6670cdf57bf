package dev.mooring.internal.write;

import dev.mooring.CatalogCommit;
import dev.mooring.CatalogDifference;
import dev.mooring.CatalogRef;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.BranchingStore;
import dev.mooring.spi.PointerStore;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;

/** Reads and changes the branches and tags of a whole catalog. */
public final class CatalogRefOperations {
  private final StoreClient store;
  private final StoreWriter writer;

  public CatalogRefOperations(StoreClient store, StoreWriter writer, String catalogName) {
    if (store.as(BranchingStore.class).isEmpty()) {
      throw new UnsupportedOperationException(
          "Catalog %s has no catalog-wide branches: %s does not keep them. Use a table's own branches"
              .formatted(catalogName, store));
    }
    this.store = store;
    this.writer = writer;
  }

  public CatalogRef current() {
    return call("read the catalog's ref", BranchingStore::currentRef);
  }

  public List<CatalogRef> list() {
    return call("list refs", BranchingStore::listRefs).stream()
        .sorted(Comparator.comparing(CatalogRef::name))
        .toList();
  }

  public CatalogRef require(String name) {
    return find(name)
        .orElseThrow(() -> new NotFoundException("Ref %s does not exist in %s", name, store));
  }

  public PointerStore open(String name, Optional<String> commit) {
    return call("open ref " + name, refs -> refs.openAt(name, commit));
  }

  public List<CatalogCommit> log(CatalogRef ref, int limit) {
    if (limit < 1) {
      throw new IllegalArgumentException("The limit of a log must be at least 1, not " + limit);
    }
    return call("read the log of " + ref.name(), refs -> refs.log(ref, limit));
  }

  public List<CatalogDifference> diff(CatalogRef from, CatalogRef to) {
    return call("compare " + from.name() + " with " + to.name(), refs -> refs.diff(from, to));
  }

  public CatalogRef create(String name, CatalogRef.Type type, CatalogRef from) {
    CatalogRefWrites.Create write =
        new CatalogRefWrites.Create(store, new BranchingStore.NewRef(name, type, from));
    return writer.retryWatched(
        write.what(),
        () -> {
          // Also before the first send: an older, equal ref would pass for evidence of this one.
          if (find(name).isPresent()) {
            throw new AlreadyExistsException("Ref %s already exists in %s", name, store);
          }
          return writer.send(write).map(applied -> write.result());
        });
  }

  public boolean delete(String name) {
    return writer.retryPlanned(
        "delete ref " + name, () -> find(name).map(ref -> new CatalogRefWrites.Delete(store, ref)));
  }

  public void merge(CatalogRef source) {
    writer.retryWatched(
        "merge " + source.name(),
        () ->
            writer.send(
                new CatalogRefWrites.Merge(
                    new BranchingStore.Merge(writer.newId(), source, current()))));
  }

  private Optional<CatalogRef> find(String name) {
    return call("read ref " + name, refs -> refs.loadRef(name));
  }

  private <T> T call(String what, Function<BranchingStore, T> call) {
    return store.call(what, pointers -> call.apply((BranchingStore) pointers));
  }
}
