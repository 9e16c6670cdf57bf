package dev.mooring.internal.move;

import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Pointer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves an empty table or view within the mark. Nothing else tells whether a server renames, keeps
 * the files of what it drops, registers, and reaches the storage.
 */
final class Rehearsal {
  private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);
  private static final String NAME = "mooring_rehearsal";
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));

  /** A server that cannot read a file may answer as if the outcome were open. */
  private static final Map<String, String> IMPATIENT =
      Map.of(TableProperties.COMMIT_STATUS_CHECKS_TOTAL_WAIT_MS, "3000");

  private final MoveEnd source;
  private final MoveEnd target;
  private final Mark mark;

  Rehearsal(MoveEnd source, MoveEnd target, Mark mark) {
    this.source = source;
    this.target = target;
    this.mark = mark;
  }

  /** Returns what went wrong for something like this item. */
  Optional<String> obstacleLike(Item example) {
    Kind kind = example.kind();
    TableIdentifier name = TableIdentifier.of(mark.namespace(), NAME);
    try {
      create(kind, name, directoryBeside(example));
      new Transfer(source, target, new Item(kind, name), mark.reserve(name)).begin();
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(
          "an empty %s could not be moved as a trial: %s"
              .formatted(CatalogErrors.noun(kind), target.redact(source.explain(e))));
    } finally {
      clear();
    }
  }

  /** Also what a run that was killed has left. */
  void clear() {
    for (MoveEnd end : List.of(source, target)) {
      for (Item item : end.contents(mark.namespace())) {
        if (item.name().name().endsWith(NAME)) {
          end.awaitEndOfRename(item.kind(), TableIdentifier.of(mark.namespace(), NAME));
          Optional<Pointer> pointer = end.store().peek(item.name(), item.kind());
          end.names().drop(item.name(), item.kind(), false);
          pointer.filter(seen -> !seen.isUnseen()).ifPresent(seen -> deleteFile(end, seen));
        }
      }
    }
  }

  private void create(Kind kind, TableIdentifier name, @Nullable String directory) {
    if (kind == Kind.TABLE) {
      source
          .tables()
          .buildTable(name, SCHEMA)
          .withLocation(directory)
          .withProperties(IMPATIENT)
          .create();
    } else {
      source
          .views()
          .buildView(name)
          .withSchema(SCHEMA)
          .withDefaultNamespace(name.namespace())
          .withQuery("spark", "SELECT 1 AS id")
          .withLocation(directory)
          .withProperties(IMPATIENT)
          .create();
    }
  }

  /** On the storage that the real ones use, unless a server chooses. */
  private @Nullable String directoryBeside(Item example) {
    return source.store().isManaged()
        ? null
        : source
            .load(example.name(), example.kind())
            .map(now -> now.metadata().directory() + "/_" + NAME)
            .orElse(null);
  }

  private static void deleteFile(MoveEnd end, Pointer pointer) {
    try {
      end.store().io(pointer).deleteFile(pointer.location());
    } catch (RuntimeException e) {
      LOG.debug("The trial's file {} stays", pointer.location(), end.settings().redact(e));
    }
  }
}
