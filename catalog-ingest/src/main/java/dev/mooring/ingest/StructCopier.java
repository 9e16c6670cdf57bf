package dev.mooring.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Copies a record into the table's current form of it, whichever form it was made for. */
final class StructCopier implements ValueCopier {
  private static final int ABSENT = -1;

  /** Where each current column is in records of one form. */
  private static final class Positions {
    final Types.StructType form;
    final int[] byColumn;

    Positions(Types.StructType form, int[] byColumn) {
      this.form = form;
      this.byColumn = byColumn;
    }
  }

  private final String name;
  private final List<Types.StructType> versions;
  private final GenericRecord blank;
  private final Column[] columns;
  private final @Nullable Object[] defaults;
  private final Cache<Types.StructType, Positions> known =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();
  private volatile @Nullable Positions last;

  private StructCopier(String name, List<Types.StructType> versions, List<Schema> schemas) {
    List<Types.NestedField> fields = versions.get(0).fields();
    this.name = name;
    this.versions = versions;
    this.blank = GenericRecord.create(versions.get(0));
    this.columns = fields.stream().map(field -> Column.of(field, schemas)).toArray(Column[]::new);
    this.defaults =
        fields.stream()
            .map(field -> GenericDataUtil.internalToGeneric(field.type(), field.writeDefault()))
            .toArray();
  }

  /** The schemas are the table's, newest first. */
  static StructCopier ofRows(List<Schema> schemas) {
    return new StructCopier("", schemas.stream().map(Schema::asStruct).toList(), schemas);
  }

  static StructCopier ofColumn(String name, int id, List<Schema> schemas) {
    List<Types.StructType> versions =
        schemas.stream()
            .map(schema -> schema.findType(id))
            .filter(type -> type != null && type.isStructType())
            .map(Type::asStructType)
            .toList();
    return new StructCopier(name, versions, schemas);
  }

  /** Whether this is exactly a form that the table has or had. */
  boolean isVersion(Types.StructType form) {
    return versions.contains(form);
  }

  @Override
  public Record copy(Object value, Size size) {
    Record record = ValueCopier.expect(Record.class, name, value);
    int[] positions = positions(record.struct());
    Record copy = blank.copy();
    for (int i = 0; i < columns.length; i++) {
      Object given = positions[i] == ABSENT ? defaults[i] : record.get(positions[i]);
      copy.set(i, columns[i].copy(given, size));
    }
    size.bytes += 48 + 4L * columns.length;
    return copy;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing whole schemas for each row would be slow.
  private int[] positions(Types.StructType form) {
    Positions found = last;
    if (found == null || found.form != form) {
      found = new Positions(form, known.get(form, this::match).byColumn);
      last = found;
    }
    return found.byColumn;
  }

  /** Ids lead from the version that the record was made for to renamed and dropped columns. */
  private Positions match(Types.StructType form) {
    Types.StructType version = isVersion(form) ? form : newestWithNamesOf(form);
    Map<Integer, Integer> byId = new HashMap<>();
    for (int i = 0; i < form.fields().size(); i++) {
      byId.put(version.field(form.fields().get(i).name()).fieldId(), i);
    }
    return new Positions(
        form,
        blank.struct().fields().stream()
            .mapToInt(field -> byId.getOrDefault(field.fieldId(), ABSENT))
            .toArray());
  }

  private Types.StructType newestWithNamesOf(Types.StructType form) {
    return versions.stream()
        .filter(version -> namesMissingFrom(version, form).isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                new BadValueException(
                    (name.isEmpty() ? "" : name + ".")
                        + namesMissingFrom(blank.struct(), form).get(0),
                    "is not in the table"));
  }

  private static List<String> namesMissingFrom(Types.StructType version, Types.StructType form) {
    return form.fields().stream()
        .map(Types.NestedField::name)
        .filter(field -> version.field(field) == null)
        .toList();
  }
}
