package dev.mooring.internal.move;

import dev.mooring.spi.Kind;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/**
 * What one run has to do. Making it only reads.
 *
 * @param namespaces those that the target needs, parents first
 * @param unfinished what earlier runs have left under a reserved name, with that name
 * @param fresh what no run has touched
 * @param done what was asked for by name, and is in the target alone
 */
record MovePlan(
    List<Namespace> namespaces,
    Map<Item, TableIdentifier> unfinished,
    List<Item> fresh,
    List<Item> done) {

  static MovePlan of(MoveEnd source, MoveEnd target, Mark mark, Selection selection) {
    // Whatever was selected, since nobody can use a table until its move has ended.
    Map<Item, TableIdentifier> unfinished = mark.wasInPlace() ? mark.reserved() : Map.of();
    Set<TableIdentifier> known = new HashSet<>(unfinished.values());
    unfinished.keySet().forEach(item -> known.add(item.name()));
    List<Item> fresh =
        selection.itemsIn(source, target).stream()
            .filter(item -> !known.contains(item.name()))
            .toList();
    fresh.forEach(item -> known.add(item.name()));
    List<Item> done =
        selection.names().stream().filter(known::add).map(name -> alreadyIn(target, name)).toList();

    Set<Namespace> needed = new LinkedHashSet<>();
    Stream.concat(
            selection.wholeIn(source, target).stream(),
            fresh.stream().map(item -> item.name().namespace()))
        .forEach(namespace -> needed.addAll(pathTo(namespace)));
    return new MovePlan(List.copyOf(needed), unfinished, fresh, done);
  }

  /** A namespace's parents but the root, outermost first, and then itself. */
  static List<Namespace> pathTo(Namespace namespace) {
    return IntStream.rangeClosed(1, namespace.length())
        .mapToObj(depth -> Namespace.of(Arrays.copyOf(namespace.levels(), depth)))
        .toList();
  }

  private static Item alreadyIn(MoveEnd target, TableIdentifier name) {
    return Stream.of(Kind.values())
        .filter(kind -> target.store().exists(name, kind))
        .map(kind -> new Item(kind, name))
        .findFirst()
        .orElseThrow(
            () ->
                new NoSuchTableException(
                    "Cannot move %s: neither catalog has that name. Nothing was moved", name));
  }
}
