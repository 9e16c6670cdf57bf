package dev.mooring.internal.move;

import dev.mooring.spi.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * What a caller has asked to move.
 *
 * @param namespaces each with all that is in and below it
 */
public record Selection(List<Namespace> namespaces, List<TableIdentifier> names) {
  public static final Selection EVERYTHING = new Selection(List.of(), List.of());

  public Selection and(Namespace namespace) {
    return new Selection(Stream.concat(namespaces.stream(), Stream.of(namespace)).toList(), names);
  }

  public Selection and(TableIdentifier name) {
    return new Selection(namespaces, Stream.concat(names.stream(), Stream.of(name)).toList());
  }

  /** The namespaces that go whole, and perhaps the root. */
  Set<Namespace> wholeIn(MoveEnd source, MoveEnd target) {
    Set<Namespace> whole = new LinkedHashSet<>();
    for (Namespace top : equals(EVERYTHING) ? List.of(Namespace.empty()) : namespaces) {
      // A namespace that was never created by name goes with its last table.
      if (top.isEmpty() || source.store().exists(top) || !target.store().exists(top)) {
        source.store().requireNamespace(top);
        whole.addAll(source.tree(top));
      }
    }
    return whole;
  }

  /** The tables and views that the source has now. */
  Set<Item> itemsIn(MoveEnd source, MoveEnd target) {
    Set<Item> items = new LinkedHashSet<>();
    wholeIn(source, target).forEach(namespace -> items.addAll(source.contents(namespace)));
    for (TableIdentifier name : names) {
      Stream.of(Kind.values())
          .filter(kind -> source.store().exists(name, kind))
          .forEach(kind -> items.add(new Item(kind, name)));
    }
    return items;
  }
}
