package dev.mooring.ingest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Deletes rows as another engine would. */
final class RivalDeletes {
  private RivalDeletes() {}

  /** With a deletion vector in format 3, and a file of positions before it. */
  static void byPosition(Table table, DataFile file, long... positions) {
    OutputFileFactory names = OutputFileFactory.builderFor(table, 0, 0).build();
    try {
      if (TableUtil.formatVersion(table) >= 3) {
        BaseDVFileWriter vector =
            new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
                any -> null);
        try (vector) {
          LongStream.of(positions)
              .forEach(at -> vector.delete(file.location(), at, table.spec(), file.partition()));
        }
        commit(table, vector.result().deleteFiles().get(0));
        return;
      }
      PositionDeleteWriter<Record> writer =
          new GenericFileWriterFactory.Builder(table)
              .build()
              .newPositionDeleteWriter(names.newOutputFile(), table.spec(), file.partition());
      try (writer) {
        LongStream.of(positions)
            .forEach(at -> writer.write(PositionDelete.<Record>create().set(file.location(), at)));
      }
      commit(table, writer.toDeleteFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** In partition 0. */
  static void byEquality(Table table, String column, Object value) {
    Schema key = table.schema().select(column);
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {key.findField(column).fieldId()})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                table.spec(),
                LakeTest.record(table.spec().partitionType(), 0));
    try (writer) {
      writer.write(LakeTest.record(key, value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    commit(table, writer.toDeleteFile());
  }

  private static void commit(Table table, DeleteFile deletes) {
    table
        .newRowDelta()
        .validateFromSnapshot(table.currentSnapshot().snapshotId())
        .addDeletes(deletes)
        .commit();
  }
}
