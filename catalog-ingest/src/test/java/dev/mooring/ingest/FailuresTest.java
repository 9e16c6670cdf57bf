package dev.mooring.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.mooring.internal.table.HandOverReceiver;
import dev.mooring.spi.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest extends LakeTest {

  private static void failDisk() {
    throw new UncheckedIOException(new IOException("Disk full"));
  }

  private RowWriter withTwoRowsCommitted() {
    create(SCHEMA, BY_PART, Map.of(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "20000"));
    RowWriter writer = writer().memoryBytes(16 << 20).open();
    range(0, 2).forEach(id -> writer.write(row(id, 0)));
    writer.flush();
    return writer;
  }

  private RowWriterException assertEveryCallThrows(RowWriter writer) {
    RowWriterException stopped = catchThrowableOfType(RowWriterException.class, writer::flush);
    assertThatThrownBy(() -> writer.write(row(9, 0)))
        .isInstanceOf(RowWriterException.class)
        .hasCauseReference(stopped.getCause());
    // A try-with-resources statement cannot take the same exception twice.
    assertThatThrownBy(writer::close).isNotSameAs(stopped).hasCauseReference(stopped.getCause());
    assertThat(stopped.committedRows()).isEqualTo(2);
    return stopped;
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "write", "close"})
  void aStorageFailureStopsTheWriterAndLeavesNoFile(String step) {
    RowWriter writer = withTwoRowsCommitted();
    AtomicInteger filesDone = new AtomicInteger();
    Runnable failSecond =
        () -> {
          if (filesDone.get() > 0) {
            failDisk();
          }
        };
    HookedFileIO.beforeCreate = step.equals("create") ? failSecond : () -> {};
    HookedFileIO.beforeWrite = step.equals("write") ? failSecond : () -> {};
    HookedFileIO.beforeClose =
        () -> {
          if (filesDone.getAndIncrement() > 0 && step.equals("close")) {
            failDisk();
          }
        };
    range(2, 6).forEach(id -> writer.write(row(id, id.intValue())));

    RowWriterException stopped = assertEveryCallThrows(writer);
    assertThat(stopped).hasRootCauseMessage("Disk full");
    assertThat(stopped.outcomeUnknown()).isFalse();
    assertThat(ids()).isEqualTo(range(0, 2));
    assertThat(stored()).hasSize(1);
  }

  @Test
  void aFailureWhileEncodingReachesACallerWhoOnlyWrites() {
    RowWriter writer = withTwoRowsCommitted();
    HookedFileIO.beforeWrite = FailuresTest::failDisk;
    assertThatThrownBy(() -> LongStream.range(2, 1_000_000).forEach(id -> writer.write(row(id, 0))))
        .hasRootCauseMessage("Disk full");
    assertEveryCallThrows(writer);
    assertThat(stored()).hasSize(1);
  }

  @Test
  void anErrorIsNotSwallowedEither() {
    RowWriter writer = withTwoRowsCommitted();
    HookedFileIO.beforeCreate =
        () -> {
          throw new NoClassDefFoundError("a/Codec");
        };
    writer.write(row(2, 0));
    assertThat(assertEveryCallThrows(writer)).hasCauseInstanceOf(NoClassDefFoundError.class);
  }

  @Test
  void aRefusedCommitDiscardsItsRowsAndThoseWrittenMeanwhile() {
    RowWriter writer = withTwoRowsCommitted();
    Gate swap = new Gate();
    backend.aroundSwap =
        unsent -> {
          swap.run();
          return Outcome.refused(new ValidationException("No"));
        };
    writer.write(row(2, 0));
    CompletableFuture<?> flush = CompletableFuture.runAsync(writer::flush);
    swap.awaitReached();
    range(3, 30_000).forEach(id -> writer.write(row(id, 0)));
    assertThat(stored()).hasSize(3);
    swap.open();

    assertThatThrownBy(flush::join).hasCauseInstanceOf(RowWriterException.class);
    assertThat(assertEveryCallThrows(writer)).hasCauseInstanceOf(ValidationException.class);
    assertThat(ids()).isEqualTo(range(0, 2));
    assertThat(stored()).hasSize(1);
  }

  @Test
  void aCommitThatIsUnderWayWhenStorageFailsStillCounts() {
    create(SCHEMA, BY_PART, Map.of(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "20000"));
    Gate swap = new Gate();
    backend.before(swap);
    RowWriter writer = writer().commitEvery(Duration.ofMillis(1)).open();
    writer.write(row(0, 0));
    swap.awaitReached();
    HookedFileIO.beforeWrite =
        () -> {
          swap.open();
          failDisk();
        };
    RowWriterException stopped =
        catchThrowableOfType(
            RowWriterException.class,
            () -> LongStream.range(1, 1_000_000).forEach(id -> writer.write(row(id, 0))));
    assertThat(stopped.committedRows()).isEqualTo(1);
    assertThat(ids()).containsExactly(0L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUnknownOutcomeDeletesNoDataFile(boolean applied) {
    RowWriter writer = withTwoRowsCommitted();
    writer.write(row(2, 0));
    backend.loseReply(applied);

    RowWriterException stopped = assertEveryCallThrows(writer);
    assertThat(stopped)
        .hasCauseInstanceOf(CommitStateUnknownException.class)
        .hasMessageContaining("may have applied");
    assertThat(stopped.outcomeUnknown()).isTrue();
    assertThat(stored()).hasSize(2);
    assertThat(ids()).isEqualTo(range(0, applied ? 3 : 2));
  }

  @Test
  void aRefusalDeletesNoFileThatTheTableHoldsOrMayHold() {
    create();
    NewFiles files = new NewFiles(table, 1 << 20);
    NewFiles.OpenFile file =
        files.open(SCHEMA, table.spec(), record(table.spec().partitionType(), 0));
    file.write(row(1, 0));
    file.finish();
    rival().newAppend().appendFile(files.finished().get(0)).commit();
    Runnable refused =
        () -> {
          throw new ValidationException("No");
        };

    assertThatThrownBy(() -> files.commitBy(refused))
        .isInstanceOf(CommitStateUnknownException.class);
    backend.down = true;
    assertThatThrownBy(() -> files.commitBy(refused)).isInstanceOf(ValidationException.class);
    assertThat(ids()).containsExactly(1L);
  }

  @Test
  void rowsThatWereHandedOverAreCommittedEvenIfTheTableCannotBeReadAgain() {
    create();
    backend.server =
        request -> {
          backend.down = !request.appends().isEmpty();
          return HandOverReceiver.receive(
              rival(),
              request,
              (file, specs) -> ContentFileParser.fromJson(JsonUtil.mapper().readTree(file), specs));
        };

    try (RowWriter writer = writer().open()) {
      writer.write(row(1, 0));
      writer.flush();
    }

    assertThat(backend.down).isTrue();
    assertThat(ids()).containsExactly(1L);
  }

  @Test
  void aFailedCompactionStopsTheWriter() {
    create();
    try (RowWriter writer = writer().open()) {
      for (long id = 0; id < 5; id++) {
        writer.write(row(id, 0));
        writer.flush();
      }
    }
    Gate read = new Gate();
    HookedFileIO.beforeRead =
        () -> {
          read.run();
          failDisk();
        };
    RowWriter writer = writer().compactEvery(Duration.ofMillis(1)).open();
    read.awaitReached();
    read.open();
    assertThatThrownBy(writer::close)
        .hasMessageContaining("Compaction failed")
        .hasRootCauseMessage("Disk full");
    assertThat(ids()).isEqualTo(range(0, 5));
  }
}
