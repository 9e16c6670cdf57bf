package dev.mooring.internal.maintenance;

import dev.mooring.internal.location.Locations;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.NamespaceOperations;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Pointer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;

/** Searches a whole catalog for the tables and views that write into a directory. */
record DirectoryUsers(StoreClient store, NamespaceOperations namespaces) {
  private static final List<String> PATH_PROPERTIES =
      List.of(
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_METADATA_LOCATION,
          "write.folder-storage.path",
          "write.object-storage.path");

  /** One whose own directory is that one, lies in it or contains it. */
  Optional<TableIdentifier> otherThan(TableIdentifier table, String directory) {
    for (Namespace namespace : namespaces.tree(Namespace.empty())) {
      try {
        for (Kind kind : Kind.values()) {
          for (TableIdentifier name : namespaces.contents(namespace, kind)) {
            if (placesOf(name, kind, table).anyMatch(place -> overlap(place, directory))
                && !isSameName(name, table)) {
              return Optional.of(name);
            }
          }
        }
      } catch (NoSuchNamespaceException droppedMeanwhile) {
        // It held nothing, or it could not have been dropped.
      }
    }
    return Optional.empty();
  }

  /** Some backends fold the case of names, and list them folded. */
  private boolean isSameName(TableIdentifier listed, TableIdentifier table) {
    return listed.equals(table)
        || (listed.toString().equalsIgnoreCase(table.toString())
            && !namespaces.contents(table.namespace(), Kind.TABLE).contains(table));
  }

  private Stream<String> placesOf(TableIdentifier name, Kind kind, TableIdentifier asker) {
    try {
      return store.load(name, kind, null).stream()
          .flatMap(
              version ->
                  Stream.concat(
                      Stream.of(version.location(), version.metadata().directory()),
                      PATH_PROPERTIES.stream()
                          .map(version.metadata().properties()::get)
                          .filter(Objects::nonNull)));
    } catch (NotFoundException lostItsMetadata) {
      return store.pointer(name, kind).map(Pointer::location).stream();
    } catch (RuntimeException e) {
      throw new ValidationException(
          store.settings().redact(e),
          "Cannot remove the orphan files of %s: %s cannot be loaded, and may use its directory too. Nothing was deleted",
          asker,
          name);
    }
  }

  private static boolean overlap(String one, String other) {
    return Locations.contains(one, other) || Locations.contains(other, one);
  }
}
