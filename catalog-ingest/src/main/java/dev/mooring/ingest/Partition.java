package dev.mooring.ingest;

import java.util.Arrays;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Rows of one partition may share a file. Its values are in Iceberg's internal form. */
final class Partition {
  private final RowLayout layout;
  private final @Nullable Object[] values;
  private final int hash;

  Partition(RowLayout layout, @Nullable Object[] values) {
    this.layout = layout;
    this.values = values;
    this.hash = Arrays.hashCode(values);
  }

  RowLayout layout() {
    return layout;
  }

  StructLike toStruct() {
    Record struct = GenericRecord.create(layout.spec().partitionType());
    for (int i = 0; i < values.length; i++) {
      struct.set(i, values[i]);
    }
    return struct;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partition that
        && layout == that.layout
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
