package dev.mooring.internal.write;

import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.Feature;
import dev.mooring.spi.Kind;
import dev.mooring.spi.NamespaceEntry;
import dev.mooring.spi.NamespaceSwap;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.PointerStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** Lists and changes namespaces. */
public final class NamespaceOperations {
  private static final NamespaceEntry UNSEEN = new NamespaceEntry(Map.of());

  private final StoreClient store;
  private final StoreWriter writer;

  public NamespaceOperations(StoreClient store, StoreWriter writer) {
    this.writer = writer;
    this.store = store;
  }

  public List<Namespace> children(Namespace parent) {
    return list(
        parent,
        parent.isEmpty() || store.traits().supports(Feature.NESTED_NAMESPACES),
        () -> store.call("list namespaces", pointers -> pointers.listNamespaces(parent)));
  }

  /** A namespace and all below it, each before its children, and those in order. */
  public List<Namespace> tree(Namespace top) {
    Set<Namespace> found = new LinkedHashSet<>();
    addTree(top, found);
    return List.copyOf(found);
  }

  private void addTree(Namespace top, Set<Namespace> found) {
    List<Namespace> children = children(top);
    if (found.add(top)) {
      for (Namespace child :
          children.stream().sorted(Comparator.comparing(Namespace::toString)).toList()) {
        try {
          addTree(child, found);
        } catch (NoSuchNamespaceException droppedMeanwhile) {
          // It held nothing, or it could not have been dropped.
        }
      }
    }
  }

  public List<TableIdentifier> contents(Namespace namespace, Kind kind) {
    return list(
        namespace,
        store.offers(kind),
        () -> store.call("list " + namespace, pointers -> pointers.list(namespace, kind)));
  }

  private <T> List<T> list(Namespace namespace, boolean isOffered, Supplier<List<T>> listing) {
    boolean checksFirst = !store.checksItself() || !store.mayExist(namespace);
    if (checksFirst) {
      store.requireNamespace(namespace);
    }
    List<T> names = isOffered ? listing.get() : List.of();
    if (names.isEmpty() && !checksFirst) {
      // Some servers list a missing namespace as empty.
      store.checkIfAllowed(() -> store.requireNamespace(namespace));
    }
    // Iceberg's builders ask contains(null), on which List.of would throw.
    return Collections.unmodifiableList(new ArrayList<>(names));
  }

  public void create(Namespace namespace, Map<String, String> properties) {
    Optional<String> objection = store.objection(namespace);
    if (objection.isPresent()) {
      throw new IllegalArgumentException(
          "Cannot create namespace " + namespace + ": " + objection.get());
    }
    NamespaceSwap create = new NamespaceSwap.Create(namespace, Map.copyOf(properties));
    change(
        "create",
        namespace,
        create,
        found -> {
          if (found.isPresent()) {
            throw new AlreadyExistsException("Namespace already exists: %s", namespace);
          }
          return Optional.of(create);
        });
  }

  /** Returns whether anything had to change. */
  public boolean update(Namespace namespace, Map<String, String> set, Set<String> remove) {
    return change(
        "update",
        namespace,
        new NamespaceSwap.Update(namespace, UNSEEN, Map.copyOf(set), Set.copyOf(remove)),
        found -> {
          NamespaceEntry entry = found.orElseThrow(() -> CatalogErrors.missing(namespace));
          return shows(entry, set, remove)
              ? Optional.empty()
              : Optional.of(
                  new NamespaceSwap.Update(namespace, entry, Map.copyOf(set), Set.copyOf(remove)));
        });
  }

  /** Returns false if there was nothing to drop. */
  public boolean drop(Namespace namespace) {
    try {
      return change(
          "drop",
          namespace,
          new NamespaceSwap.Drop(namespace, UNSEEN),
          found -> found.map(entry -> new NamespaceSwap.Drop(namespace, entry)));
    } catch (NoSuchNamespaceException foundByTheServer) {
      return false;
    }
  }

  /** Sends what the plan makes of the namespace, or the {@code blind} swap if it is not shown. */
  private boolean change(
      String verb,
      Namespace namespace,
      NamespaceSwap blind,
      Function<Optional<NamespaceEntry>, Optional<NamespaceSwap>> plan) {
    if (namespace.isEmpty()) {
      throw new IllegalArgumentException("Cannot " + verb + " the root namespace");
    }
    String what = verb + " namespace " + namespace;
    return writer.retryPlanned(
        what,
        () -> {
          Optional<Optional<NamespaceEntry>> shown =
              store.readIfAllowed(() -> Optional.of(store.namespace(namespace)));
          return shown
              .map(plan)
              .orElse(Optional.of(blind))
              .map(swap -> new NamespaceWrite(store, what, swap, shown.isEmpty()));
        });
  }

  private static boolean shows(NamespaceEntry entry, Map<String, String> set, Set<String> removed) {
    return entry.properties().entrySet().containsAll(set.entrySet())
        && Collections.disjoint(entry.properties().keySet(), removed);
  }

  private record NamespaceWrite(StoreClient store, String what, NamespaceSwap swap, boolean isBlind)
      implements StoreWrite {
    @Override
    public Outcome send(PointerStore pointers) {
      return pointers.swapNamespace(swap);
    }

    @Override
    public void checkRetryable(Optional<RuntimeException> reported) {
      if (isBlind && reported.isPresent()) {
        throw reported.get();
      }
    }

    /** A namespace has no identity and no history, so the state that was asked for has to do. */
    @Override
    public Optional<Outcome> evidence() {
      if (isBlind) {
        return Optional.empty();
      }
      Optional<NamespaceEntry> now = store.raw().loadNamespace(swap.namespace());
      boolean reached;
      if (swap instanceof NamespaceSwap.Create create) {
        reached = now.filter(entry -> shows(entry, create.properties(), Set.of())).isPresent();
      } else if (swap instanceof NamespaceSwap.Update update) {
        reached = now.filter(entry -> shows(entry, update.set(), update.remove())).isPresent();
      } else {
        reached = now.isEmpty();
      }
      return reached ? Optional.of(Outcome.applied()) : Optional.empty();
    }
  }
}
