package dev.mooring.ingest;

import java.util.Comparator;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one data file that no delete has removed. */
final class LiveRows extends DeleteFilter<Record> {
  private final Table table;
  private final FileScanTask task;
  private final InternalRecordWrapper wrapper;

  LiveRows(Table table, FileScanTask task, Schema schema) {
    super(
        task.file().location(),
        task.deletes(),
        id -> column(table, id),
        schema,
        new DeleteCounter(),
        true);
    this.table = table;
    this.task = task;
    this.wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
  }

  /** A row has the columns that were asked for, and may have more after them. */
  CloseableIterable<Record> read() {
    ReadBuilder<Record, Object> reader =
        FormatModelRegistry.readBuilder(
            FileFormat.PARQUET, Record.class, getInputFile(task.file()));
    reader
        .project(requiredSchema())
        .idToConstant(PartitionUtil.constantsMap(task, LiveRows::toGeneric));
    // Imported files have no column ids.
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (mapping != null) {
      reader.withNameMapping(NameMappingParser.fromJson(mapping));
    }
    return filter(reader.build());
  }

  @Override
  protected StructLike asStructLike(Record record) {
    return wrapper.wrap(record);
  }

  @Override
  protected InputFile getInputFile(String location) {
    return table.io().newInputFile(location);
  }

  private InputFile getInputFile(DataFile file) {
    return table.io().newInputFile(file);
  }

  /** An equality delete may name a dropped column. Iceberg can read that only at the top level. */
  private static Types.@Nullable NestedField column(Table table, int id) {
    return table.schemas().values().stream()
        .sorted(Comparator.comparingInt(Schema::schemaId).reversed())
        .map(schema -> schema.asStruct().field(id))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Object toGeneric(Type type, @Nullable Object value) {
    return value instanceof CharSequence text
        ? text.toString()
        : GenericDataUtil.internalToGeneric(type, value);
  }
}
