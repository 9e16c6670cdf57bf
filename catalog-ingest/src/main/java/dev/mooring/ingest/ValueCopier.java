package dev.mooring.ingest;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Checks one column's value, and copies it into the form that Iceberg's Parquet writer takes. */
interface ValueCopier {
  /** Adds up roughly how much heap a row's copy takes. */
  final class Size {
    long bytes;
  }

  /** Throws a {@link BadValueException} if the value does not fit. */
  Object copy(Object value, Size size);

  /** One column at any depth: a struct's field, a list's element, or a map's key or value. */
  record Column(String name, boolean required, ValueCopier copier) {
    /** The schemas are the table's, newest first, and the first has this field. */
    static Column of(Types.NestedField field, List<Schema> schemas) {
      String name = schemas.get(0).findColumnName(field.fieldId());
      Type type = field.type();
      ValueCopier copier =
          switch (type.typeId()) {
            case STRUCT -> StructCopier.ofColumn(name, field.fieldId(), schemas);
            case LIST -> list(name, of(type.asListType().fields().get(0), schemas));
            case MAP ->
                map(
                    name,
                    of(type.asMapType().fields().get(0), schemas),
                    of(type.asMapType().fields().get(1), schemas));
            default -> new ScalarCopier(name, type);
          };
      return new Column(name, field.isRequired(), copier);
    }

    @Nullable Object copy(@Nullable Object value, Size size) {
      if (value == null && required) {
        throw new BadValueException(name, "is required, but has no value");
      }
      return value == null ? null : copier.copy(value, size);
    }
  }

  static <T> T expect(Class<T> wanted, String column, Object value) {
    if (!wanted.isInstance(value)) {
      throw new BadValueException(
          column,
          "takes a %s, not a %s".formatted(wanted.getName(), value.getClass().getTypeName()));
    }
    return wanted.cast(value);
  }

  private static ValueCopier list(String name, Column element) {
    return (value, size) -> {
      Collection<?> elements = expect(Collection.class, name, value);
      List<@Nullable Object> copy = new ArrayList<>(elements.size());
      for (Object each : elements) {
        copy.add(element.copy(each, size));
      }
      size.bytes += 48 + 4L * copy.size();
      return copy;
    };
  }

  private static ValueCopier map(String name, Column keys, Column values) {
    return (value, size) -> {
      Map<?, ?> entries = expect(Map.class, name, value);
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      entries.forEach((key, each) -> copy.put(keys.copy(key, size), values.copy(each, size)));
      if (copy.size() != entries.size()) {
        throw new BadValueException(keys.name(), "has one key twice");
      }
      size.bytes += 136 + 48L * copy.size();
      return copy;
    };
  }
}
