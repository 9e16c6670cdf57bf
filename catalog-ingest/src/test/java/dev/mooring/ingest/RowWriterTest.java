package dev.mooring.ingest;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowWriterTest extends LakeTest {
  @Test
  void rowsFromManyThreadsArriveOnceEachInItsPartition() {
    create();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (RowWriter writer = writer().commitAtBytes(1_000_000).open()) {
      IntStream.range(0, 4)
          .mapToObj(
              thread ->
                  CompletableFuture.runAsync(
                      () ->
                          range(thread * 10_000, (thread + 1) * 10_000)
                              .forEach(id -> writer.write(row(id, (int) (id % 3)))),
                      threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
    assertThat(ids()).isEqualTo(range(0, 40_000));
    assertThat(rows()).allMatch(row -> row.get(1, Integer.class) == row.get(0, Long.class) % 3);
    assertThat(rival().snapshots()).as("commits by size").hasSizeGreaterThan(2);
  }

  @Test
  void partitionValuesAreThoseThatIcebergComputes() {
    Types.StructType inner = Types.StructType.of(optional(4, "at", Types.TimestampType.withZone()));
    Schema schema =
        new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "note", Types.StringType.get()),
            optional(3, "event", inner));
    create(
        schema,
        PartitionSpec.builderFor(schema)
            .bucket("id", 4)
            .truncate("note", 2)
            .hour("event.at")
            .build(),
        Map.of());
    Record record =
        record(
            schema, 34L, "😀bc", record(inner, OffsetDateTime.parse("1969-12-31T23:30:00+02:00")));
    try (RowWriter writer = writer().open()) {
      writer.write(record);
      writer.write(record(schema, 34L));
    }
    PartitionKey key = new PartitionKey(table.spec(), schema);
    key.partition(new InternalRecordWrapper(schema.asStruct()).wrap(record));
    assertThat(files())
        .extracting(task -> table.spec().partitionToPath(task.partition()))
        .containsExactlyInAnyOrder(key.toPath(), "id_bucket=3/note_trunc=null/event.at_hour=null");
  }

  @Test
  void filesRollAtTheTablesTargetSize() {
    create(
        SCHEMA,
        BY_PART,
        Map.of(
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            "100000",
            TableProperties.PARQUET_COMPRESSION,
            "uncompressed"));
    try (RowWriter writer = writer().open()) {
      range(0, 30_000).forEach(id -> writer.write(row(id, 0)));
    }
    assertThat(rival().snapshots()).hasSize(1);
    assertThat(files()).hasSizeBetween(5, 9).allMatch(task -> task.length() < 120_000);
    assertThat(ids()).isEqualTo(range(0, 30_000));
  }

  @Test
  void timeCommitsWithNoFurtherCallAndWritingGoesOnMeanwhile() {
    create(SCHEMA, BY_PART, Map.of(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "50000"));
    Gate swap = new Gate();
    backend.before(swap);
    try (RowWriter writer =
        writer().commitEvery(Duration.ofMillis(1)).memoryBytes(16 << 20).open()) {
      writer.write(row(0, 0));
      swap.awaitReached();
      // Far more than the queue holds, so these calls return only if files are being written.
      range(1, 30_000).forEach(id -> writer.write(row(id, 0)));
      assertThat(stored()).hasSizeGreaterThan(2);
      assertThat(ids()).isEmpty();
      swap.open();
    }
    assertThat(ids()).isEqualTo(range(0, 30_000));
  }

  @Test
  void aFullWriterMakesTheCallerWaitAndAnInterruptAcceptsNothing() {
    create();
    Gate swap = new Gate();
    backend.before(swap);
    AtomicLong accepted = new AtomicLong();
    try (RowWriter writer = writer().commitAtBytes(1).open()) {
      writer.write(row(accepted.getAndIncrement(), 0));
      swap.awaitReached();
      Thread.currentThread().interrupt();
      assertThatThrownBy(
              () -> {
                for (; accepted.get() < 1_000; accepted.incrementAndGet()) {
                  writer.write(row(accepted.get(), 0));
                }
              })
          .hasMessageContaining("not accepted");
      assertThatThrownBy(writer::flush).hasCauseInstanceOf(InterruptedIOException.class);
      swap.open();
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(ids()).isEqualTo(range(0, accepted.get()));
  }

  @Test
  void flushCommitsAndAnIdleWriterCommitsNothing() {
    create();
    try (RowWriter writer = writer().open()) {
      writer.flush();
      writer.write(row(1, 0));
      writer.flush();
      assertThat(ids()).containsExactly(1L);
      writer.flush();
    }
    assertThat(rival().snapshots()).hasSize(1);
  }

  @Test
  void aClosedWriterTakesNoRowAndLeavesNoThread() throws InterruptedException {
    create();
    RowWriter writer = writer().compactEvery(Duration.ofMillis(1)).open();
    writer.write(row(1, 0));
    writer.close();
    writer.close();
    assertThatThrownBy(() -> writer.write(row(2, 0))).hasMessage("The writer is closed");
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("mooring-rows")) {
        thread.join();
      }
    }
    assertThat(ids()).containsExactly(1L);
  }

  @Test
  void badSettingsAreRefused() {
    create();
    assertThatThrownBy(() -> writer().commitEvery(Duration.ZERO)).hasMessageContaining("positive");
    assertThatThrownBy(() -> writer().compactEvery(Duration.ofDays(-1)))
        .hasMessageContaining("positive");
    assertThatThrownBy(() -> writer().commitAtBytes(0)).hasMessageContaining("at least 1");
    assertThatThrownBy(() -> writer().memoryBytes(1_000)).hasMessageContaining("at least 16777216");
    assertThatThrownBy(() -> RowWriter.open(SerializableTable.copyOf(table)))
        .hasMessageContaining("MooringCatalog");
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "gzip", "lz4", "lz4_raw", "zstd"})
  void eachIncludedCodecWritesAndReads(String codec) throws IOException {
    create(
        SCHEMA,
        BY_PART,
        Map.of(
            TableProperties.PARQUET_COMPRESSION,
            codec,
            TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + "id",
            "true"));
    try (RowWriter writer = writer().open()) {
      range(0, 2_000).forEach(id -> writer.write(row(id, 0)));
    }
    assertThat(ids()).isEqualTo(range(0, 2_000));
    assertThat(list(IcebergGenerics.read(table).where(Expressions.equal("id", 7L)).build()))
        .containsExactly(row(7, 0));
    try (var file = ParquetFileReader.open(new LocalInputFile(stored().get(0)))) {
      assertThat(file.getRowGroups().get(0).getColumns().get(0).getCodec().name())
          .isEqualToIgnoringCase(codec);
    }
  }

  @ParameterizedTest
  @CsvSource({"brotli, brotli-codec", "lzo, hadoop-lzo"})
  void anotherCodecNamesItsArtifact(String codec, String artifact) {
    create(SCHEMA, BY_PART, Map.of(TableProperties.PARQUET_COMPRESSION, codec));
    assertThatThrownBy(() -> writer().open())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(artifact);
  }

  @Test
  void largeRowsAfterSmallOnesStillEndTheirRowGroups() {
    create();
    Random random = new Random(1);
    try (RowWriter writer = writer().memoryBytes(16 << 20).open()) {
      range(0, 200).forEach(id -> writer.write(row(id, 0)));
      for (long id = 200; id < 500; id++) {
        byte[] noise = new byte[75_000];
        random.nextBytes(noise);
        writer.write(record(SCHEMA, id, 0, Base64.getEncoder().encodeToString(noise)));
      }
    }
    assertThat(files().stream().flatMap(task -> task.file().splitOffsets().stream()))
        .hasSizeGreaterThan(8);
  }
}
