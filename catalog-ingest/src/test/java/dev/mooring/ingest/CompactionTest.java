package dev.mooring.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.LoadJob;
import dev.mooring.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest extends LakeTest {
  private static final Schema LINEAGE = MetadataColumns.schemaWithRowLineage(SCHEMA.select("id"));

  /** Three files in partition 0, with the ids 0 to 11. */
  private void createWithFiles(String format) {
    create(SCHEMA, BY_PART, Map.of("format-version", format));
    LongStream.of(0, 4, 8).forEach(from -> append(from, from + 4, 0));
  }

  private void append(long from, long to, int part) {
    try (RowWriter writer = RowWriter.open(rival())) {
      range(from, to).forEach(id -> writer.write(row(id, part)));
    }
  }

  private DataFile oldestFile() {
    return files().stream()
        .map(FileScanTask::file)
        .min(Comparator.comparing(DataFile::dataSequenceNumber))
        .orElseThrow();
  }

  private List<Record> lineage() {
    return list(IcebergGenerics.read(rival()).project(LINEAGE).build()).stream()
        .map(row -> record(LINEAGE, row.get(0), row.get(1), row.get(2)))
        .toList();
  }

  private Compaction.Result compact() {
    return Compaction.of(table).run();
  }

  /** The step runs after the compaction has planned, and before it reads its first file. */
  private Compaction.Result compactDuring(Runnable step) {
    AtomicBoolean once = new AtomicBoolean(true);
    HookedFileIO.beforeRead =
        () -> {
          if (once.getAndSet(false)) {
            step.run();
          }
        };
    return compact();
  }

  private void expireAllButTheLast() {
    rival().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "3"})
  void eachPartitionsSmallFilesBecomeOne(String format) {
    createWithFiles(format);
    append(12, 14, 1);
    append(14, 16, 1);
    append(16, 18, 2);
    List<Record> before = rows();

    assertThat(compact()).isEqualTo(new Compaction.Result(5, 2));
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(before);
    assertThat(files()).hasSize(3);
    assertThat(compact()).isEqualTo(new Compaction.Result(0, 0));
    assertThat(rival().snapshots()).hasSize(7);
  }

  @Test
  void anEmptyTableIsLeftAlone() {
    create();
    assertThat(compact()).isEqualTo(new Compaction.Result(0, 0));
    assertThat(rival().snapshots()).isEmpty();
  }

  @Test
  void largeFilesStayAndNoGroupExceedsTheTarget() {
    createWithFiles("2");
    append(12, 16, 0);
    long small = files().stream().mapToLong(FileScanTask::length).max().orElseThrow();
    append(16, 5_000, 0);
    table
        .updateProperties()
        .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(2 * small))
        .commit();

    assertThat(compact()).isEqualTo(new Compaction.Result(4, 2));
    assertThat(ids()).isEqualTo(range(0, 5_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void deletesAreApplied(String format) {
    createWithFiles(format);
    RivalDeletes.byPosition(rival(), oldestFile(), 0, 2);
    RivalDeletes.byEquality(rival(), "id", 5L);
    RivalDeletes.byEquality(rival(), "id", 12L);
    append(12, 13, 0);

    compact();
    assertThat(ids()).containsExactly(1L, 3L, 4L, 6L, 7L, 8L, 9L, 10L, 11L, 12L);
    assertThat(files()).singleElement().satisfies(task -> assertThat(task.deletes()).isEmpty());
    assertThat(rival().currentSnapshot().summary()).containsEntry("total-position-deletes", "0");
  }

  @Test
  void aFileWhoseRowsAreAllDeletedIsRemoved() {
    create(SCHEMA, BY_PART, Map.of("format-version", "3"));
    append(0, 2, 0);
    RivalDeletes.byPosition(rival(), oldestFile(), 0, 1);
    assertThat(compact()).isEqualTo(new Compaction.Result(1, 0));
    assertThat(files()).isEmpty();
  }

  @Test
  void anEqualityDeleteOnADroppedColumnStillApplies() {
    createWithFiles("2");
    RivalDeletes.byEquality(rival(), "note", "note 0");
    rival().updateSchema().deleteColumn("note").commit();
    compact();
    assertThat(ids()).isEqualTo(range(1, 12));
  }

  @Test
  void rowsKeepTheirIdsAndSequenceNumbersThroughTwoCompactions() {
    createWithFiles("3");
    RivalDeletes.byPosition(rival(), oldestFile(), 1);
    List<Record> before = lineage();
    assertThat(before)
        .hasSize(11)
        .contains(record(LINEAGE, 2L, 2L, 1L), record(LINEAGE, 9L, 9L, 3L));
    compact();
    assertThat(lineage()).containsExactlyInAnyOrderElementsOf(before);

    append(12, 14, 0);
    before = lineage();
    assertThat(compact()).isEqualTo(new Compaction.Result(2, 1));
    assertThat(lineage()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void rowIdsThatAnUpgradeGivesMeanwhileAreNotLost() {
    createWithFiles("2");
    Runnable upgrade =
        () -> {
          rival().updateProperties().set("format-version", "3").commit();
          append(12, 13, 0);
        };
    assertThatThrownBy(() -> compactDuring(upgrade))
        .isInstanceOf(ValidationException.class)
        .hasMessageContaining("given ids");
    List<Record> before = lineage();
    compact();
    assertThat(lineage()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void importedFilesAreReadByTheTablesNameMapping() throws IOException {
    create(
        SCHEMA,
        PartitionSpec.unpartitioned(),
        Map.of(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(SCHEMA))));
    Path imported = folder.resolve("imported.parquet");
    var type =
        MessageTypeParser.parseMessageType("message m { optional int32 part; required int64 id; }");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(imported)).withType(type).build()) {
      writer.write(new SimpleGroup(type).append("part", 7).append("id", 1L));
    }
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(imported.toString())
                .withFileSizeInBytes(Files.size(imported))
                .withRecordCount(1)
                .build())
        .commit();
    append(2, 3, 0);

    compact();
    assertThat(rows()).containsExactly(record(SCHEMA, 1L, 7), row(2, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void appendsAndEqualityDeletesMeanwhileAreKept(String format) {
    createWithFiles(format);
    Runnable rivals =
        () -> {
          append(12, 14, 0);
          RivalDeletes.byEquality(rival(), "id", 0L);
        };
    assertThat(compactDuring(rivals)).isEqualTo(new Compaction.Result(3, 1));
    assertThat(ids()).isEqualTo(range(1, 14));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void aPositionDeleteMeanwhileRefusesIt(String format) {
    createWithFiles(format);
    assertThatThrownBy(() -> compactDuring(() -> RivalDeletes.byPosition(rival(), oldestFile(), 0)))
        .isInstanceOf(ValidationException.class);
    assertThat(ids()).isEqualTo(range(1, 12));
    assertThat(stored()).hasSize(4);
  }

  @Test
  void aRivalCompactionRefusesIt() {
    createWithFiles("2");
    assertThatThrownBy(() -> compactDuring(() -> Compaction.of(rival()).run()))
        .isInstanceOf(ValidationException.class);
    assertThat(ids()).isEqualTo(range(0, 12));
    assertThat(stored()).hasSize(4);
  }

  @Test
  void wideningItsPartitionColumnMeanwhileRefusesIt() {
    createWithFiles("2");
    Runnable widen =
        () -> rival().updateSchema().updateColumn("part", Types.LongType.get()).commit();
    assertThatThrownBy(() -> compactDuring(widen)).isInstanceOf(ValidationException.class);
    assertThat(stored()).hasSize(3);
    assertThat(compact()).isEqualTo(new Compaction.Result(3, 1));
  }

  @Test
  void expiredHistoryRefusesIt() {
    createWithFiles("2");
    Runnable rivals =
        () -> {
          RivalDeletes.byPosition(rival(), oldestFile(), 0);
          append(12, 13, 0);
          expireAllButTheLast();
        };
    assertThatThrownBy(() -> compactDuring(rivals)).isInstanceOf(ValidationException.class);
    assertThat(ids()).isEqualTo(range(1, 13));
    assertThat(stored()).hasSize(5);
  }

  @Test
  void filesThatAnExpiryDeletesUnderItRefuseIt() {
    createWithFiles("2");
    Runnable rivals =
        () -> {
          Compaction.of(rival()).run();
          expireAllButTheLast();
        };
    assertThatThrownBy(() -> compactDuring(rivals))
        .isInstanceOf(ValidationException.class)
        .hasMessageContaining("has expired");
    assertThat(ids()).isEqualTo(range(0, 12));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUnknownOutcomeDeletesNoDataFile(boolean applied) {
    createWithFiles("2");
    backend.loseReply(applied);
    assertThatThrownBy(this::compact).isInstanceOf(CommitStateUnknownException.class);
    assertThat(stored()).hasSize(4);
    assertThat(files()).hasSize(applied ? 1 : 3);
    assertThat(ids()).isEqualTo(range(0, 12));
  }

  @Test
  void aFailedWriteOrACancellationChangesNothing() {
    createWithFiles("2");
    HookedFileIO.beforeClose =
        () -> {
          throw new UncheckedIOException(new IOException("Disk full"));
        };
    assertThatThrownBy(this::compact).hasRootCauseMessage("Disk full");
    HookedFileIO.reset();
    AtomicInteger asked = new AtomicInteger();
    assertThatThrownBy(
            () ->
                Compaction.of(table).run(false, 1 << 20, () -> asked.incrementAndGet() > 6, NEVER))
        .isInstanceOf(CancellationException.class);
    assertThat(stored()).hasSize(3);
    assertThat(files()).hasSize(3);
  }

  @Test
  void aLongRunCommitsInPartsThatEachStartFromAFreshSnapshot() {
    create();
    range(0, 6).forEach(id -> append(id, id + 1, (int) (id % 3)));
    backend.aroundSwap =
        swap -> {
          var outcome = swap.get();
          append(100, 101, 0);
          expireAllButTheLast();
          return outcome;
        };
    assertThat(Compaction.of(table).run(false, 1 << 20, () -> false, Duration.ZERO))
        .isEqualTo(new Compaction.Result(6, 3));
    assertThat(ids()).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 100L, 100L, 100L);
  }

  @Test
  void inTiersALargerFileIsNotRewrittenForAFewSmallOnes() {
    createWithFiles("2");
    append(12, 5_000, 0);
    Compaction.of(table).runInTiers(1 << 20, () -> false);
    assertThat(files()).hasSize(4);

    append(5_000, 5_001, 0);
    append(5_001, 5_002, 0);
    Compaction.of(table).runInTiers(1 << 20, () -> false);
    assertThat(files())
        .extracting(task -> task.file().recordCount())
        .containsExactlyInAnyOrder(14L, 4_988L);
  }

  @Test
  void aWriterCompactsAsItGoesBesideAnotherThatDoesToo() {
    create(SCHEMA, BY_PART, Map.of("format-version", "3"));
    long next = 0;
    try (RowWriter ours = writer().job("feed").compactEvery(Duration.ofMillis(1)).open();
        RowWriter theirs = RowWriter.builder(table).compactEvery(Duration.ofMillis(1)).open()) {
      for (; compactions.availablePermits() < 3; next += 2) {
        ours.write(row(next, 0), "a", new Range(next, next + 2));
        theirs.write(row(next + 1, 0));
        ours.flush();
        theirs.flush();
      }
    }
    assertThat(ids()).isEqualTo(range(0, next));
    assertThat(files()).hasSizeLessThan((int) next);
    assertThat(LoadJob.of(rival(), "feed").positions()).isEqualTo(Map.of("a", next));
  }

  @Test
  void aShortReadOfADeleteManifestBringsNoRowBack() {
    createWithFiles("2");
    RivalDeletes.byEquality(rival(), "id", 1L);
    String deletes = rival().currentSnapshot().deleteManifests(rival().io()).get(0).path();
    AtomicBoolean first = new AtomicBoolean(true);
    HookedFileIO.endsEarly = location -> location.equals(deletes) && first.getAndSet(false);

    assertThatThrownBy(this::compact).hasStackTraceContaining("Read only part");

    assertThat(ids()).hasSize(11).doesNotContain(1L);
  }
}
