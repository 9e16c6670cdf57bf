package dev.mooring.ingest;

import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Iceberg refuses a file whose partition column was widened after the file was written. */
final class PartitionTypes {
  private PartitionTypes() {}

  static boolean areCurrent(DataFile file, Table table) {
    Class<?>[] classes = specOf(file, table).javaClasses();
    return IntStream.range(0, classes.length)
        .allMatch(i -> Objects.equals(value(file, i), widen(value(file, i), classes[i])));
  }

  /** The same file, with its partition in the types that the table has now. */
  static DataFile toCurrent(DataFile file, Table table) {
    PartitionSpec spec = specOf(file, table);
    if (areCurrent(file, table)) {
      return file;
    }
    Record partition = GenericRecord.create(spec.partitionType());
    for (int i = 0; i < partition.size(); i++) {
      partition.set(i, widen(value(file, i), spec.javaClasses()[i]));
    }
    return DataFiles.builder(spec)
        .withPath(file.location())
        .withFormat(file.format())
        .withFileSizeInBytes(file.fileSizeInBytes())
        .withSplitOffsets(file.splitOffsets())
        .withPartition(partition)
        .withMetrics(
            new Metrics(
                file.recordCount(),
                file.columnSizes(),
                file.valueCounts(),
                file.nullValueCounts(),
                file.nanValueCounts(),
                file.lowerBounds(),
                file.upperBounds()))
        .build();
  }

  private static PartitionSpec specOf(DataFile file, Table table) {
    return Objects.requireNonNull(
        table.specs().get(file.specId()), "The file's partition spec is gone");
  }

  private static @Nullable Object value(DataFile file, int position) {
    return file.partition().get(position, Object.class);
  }

  private static @Nullable Object widen(@Nullable Object value, Class<?> wanted) {
    if (value instanceof Integer small && wanted == Long.class) {
      return small.longValue();
    }
    if (value instanceof Float small && wanted == Double.class) {
      return small.doubleValue();
    }
    return value;
  }
}
