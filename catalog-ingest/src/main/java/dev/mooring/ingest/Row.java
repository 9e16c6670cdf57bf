package dev.mooring.ingest;

import java.util.List;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** A checked copy of a caller's record, and roughly the heap that it takes. */
record Row(Partition partition, Record record, long bytes) {
  /** Rows of one partition may share a file. The values are in Iceberg's internal form. */
  record Partition(RowLayout layout, List<@Nullable Object> values) {
    StructLike toStruct() {
      Record struct = GenericRecord.create(layout.spec().partitionType());
      for (int i = 0; i < values.size(); i++) {
        struct.set(i, values.get(i));
      }
      return struct;
    }
  }
}
