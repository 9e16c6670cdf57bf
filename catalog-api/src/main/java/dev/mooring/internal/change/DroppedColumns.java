package dev.mooring.internal.change;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Once a former partition column is dropped, Iceberg no longer knows its type, and writes null for
 * it whenever it rewrites a manifest. A delete file then stops matching its data file, and deleted
 * rows come back. So builders are shown a schema that still has the column.
 */
public final class DroppedColumns {
  private DroppedColumns() {}

  /**
   * Whether Iceberg can keep the partitions of this spec's files. No schema may be left to tell.
   */
  public static boolean canRewrite(TableMetadata table, PartitionSpec spec) {
    return droppedBy(table, spec).allMatch(id -> lastTypeOf(table, id).isPresent());
  }

  /** If so, the table's old schemas must stay. */
  static boolean anyIn(TableMetadata table, List<PartitionSpec> specs) {
    return specs.stream().anyMatch(spec -> droppedBy(table, spec).findAny().isPresent());
  }

  static TableMetadata restore(TableMetadata table) {
    List<Types.NestedField> columns = new ArrayList<>(table.schema().columns());
    table.specs().stream()
        .flatMap(spec -> droppedBy(table, spec))
        .distinct()
        .forEach(
            id ->
                lastTypeOf(table, id)
                    .ifPresent(
                        type ->
                            columns.add(Types.NestedField.optional(id, "_dropped_" + id, type))));
    if (columns.size() == table.schema().columns().size()) {
      return table;
    }
    Schema whole = new Schema(columns, table.schema().identifierFieldIds());
    return TableMetadata.buildFrom(table).setCurrentSchema(whole, table.lastColumnId()).build();
  }

  /** A snapshot that a builder made there, naming the schema that the table really has. */
  static Snapshot withSchemaOf(TableMetadata table, Snapshot made) {
    if (Objects.equals(made.schemaId(), table.currentSchemaId())) {
      return made;
    }
    // The last one is the snapshot's own: its summary comes first, and may have such a key.
    return SnapshotParser.fromJson(
        SnapshotParser.toJson(made, false)
            .replaceFirst("(?s)(.*\"schema-id\":)\\d+", "$1" + table.currentSchemaId()));
  }

  private static Stream<Integer> droppedBy(TableMetadata table, PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(PartitionField::sourceId)
        .filter(id -> table.schema().findType(id) == null);
  }

  private static Optional<Type> lastTypeOf(TableMetadata table, int id) {
    return table.schemas().stream()
        .filter(schema -> schema.findType(id) != null)
        .max(Comparator.comparingInt(Schema::schemaId))
        .map(schema -> schema.findType(id));
  }
}
