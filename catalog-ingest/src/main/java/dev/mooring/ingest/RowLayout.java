package dev.mooring.ingest;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One schema and partitioning of a table. It turns records into rows, on any thread. */
final class RowLayout {
  private static final int ROW_OVERHEAD_BYTES = 32;
  private static final int RECENT_PARTITIONS = 251;

  private final Schema schema;
  private final PartitionSpec spec;
  private final StructCopier copier;
  private final List<Function<Record, @Nullable Object>> partitionValues;
  private final int leafColumns;
  private final @Nullable Partition[] recent = new Partition[RECENT_PARTITIONS];

  RowLayout(TableMetadata table) {
    List<Schema> newestFirst = new ArrayList<>(table.schemas());
    newestFirst.add(table.schema());
    Collections.reverse(newestFirst);
    this.schema = table.schema();
    this.spec = table.spec();
    this.copier = StructCopier.ofRows(newestFirst);
    this.partitionValues =
        spec.fields().stream().map(field -> partitionValue(schema, field)).toList();
    this.leafColumns = TypeUtil.getProjectedIds(schema).size();
  }

  Schema schema() {
    return schema;
  }

  PartitionSpec spec() {
    return spec;
  }

  int leafColumns() {
    return leafColumns;
  }

  boolean isCurrentIn(TableMetadata table) {
    return table.currentSchemaId() == schema.schemaId() && table.defaultSpecId() == spec.specId();
  }

  boolean knowsSchemaOf(Record record) {
    return copier.isVersion(record.struct());
  }

  /** Throws a {@link BadValueException} if the record does not fit. */
  Row toRow(Record record) {
    ValueCopier.Size size = new ValueCopier.Size();
    Record copy = copier.copy(record, size);
    @Nullable Object[] values = new Object[partitionValues.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = partitionValues.get(i).apply(copy);
    }
    return new Row(shared(new Partition(this, values)), copy, size.bytes + ROW_OVERHEAD_BYTES);
  }

  /** The encoding thread finds a shared instance faster. A race here only costs a second one. */
  private Partition shared(Partition partition) {
    int slot = Math.floorMod(partition.hashCode(), RECENT_PARTITIONS);
    Partition known = recent[slot];
    if (known != null && known.equals(partition)) {
      return known;
    }
    recent[slot] = partition;
    return partition;
  }

  /** Iceberg's PartitionKey would do, but for the state that its copies share between threads. */
  private static Function<Record, @Nullable Object> partitionValue(
      Schema schema, PartitionField field) {
    if (field.transform().isVoid()) {
      return row -> null;
    }
    Type type = schema.findType(field.sourceId());
    Function<Record, @Nullable Object> source = internalValue(schema.asStruct(), field.sourceId());
    Function<Object, ?> transform = bind(field.transform(), type);
    String column = schema.findColumnName(field.sourceId());
    return row -> {
      Object value = source.apply(row);
      Object result = value == null ? null : transform.apply(value);
      if (result instanceof BigDecimal truncated
          && truncated.precision() > ((Types.DecimalType) type).precision()) {
        throw new BadValueException(column, "gives a partition value that does not fit " + type);
      }
      return result;
    };
  }

  private static Function<Record, @Nullable Object> internalValue(Types.StructType struct, int id) {
    for (int i = 0; i < struct.fields().size(); i++) {
      int position = i;
      Types.NestedField field = struct.fields().get(i);
      if (field.fieldId() == id) {
        InternalRecordWrapper wrapper = new InternalRecordWrapper(struct);
        return row -> wrapper.copyFor(row).get(position, Object.class);
      }
      if (field.type() instanceof Types.StructType nested
          && TypeUtil.indexById(nested).containsKey(id)) {
        Function<Record, @Nullable Object> inner = internalValue(nested, id);
        return row -> row.get(position) instanceof Record record ? inner.apply(record) : null;
      }
    }
    throw new IllegalArgumentException(
        "The table is partitioned by column " + id + ", which it lacks");
  }

  @SuppressWarnings("unchecked") // The value has been checked against this type.
  private static Function<Object, ?> bind(Transform<?, ?> transform, Type type) {
    return ((Transform<Object, ?>) transform).bind(type);
  }
}
