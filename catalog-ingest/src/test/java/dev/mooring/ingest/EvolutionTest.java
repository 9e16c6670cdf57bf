package dev.mooring.ingest;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another process changes the table while the writer holds uncommitted rows. */
class EvolutionTest extends LakeTest {
  @Test
  void anAddedColumnIsTakenAtOnce() {
    create();
    Schema wider = TypeUtil.join(SCHEMA, new Schema(optional(4, "extra", Types.StringType.get())));
    try (RowWriter writer = writer().open()) {
      writer.write(row(1, 0));
      assertThatThrownBy(() -> writer.write(record(wider, 2L, 0, "b", "x")))
          .hasMessage("Column extra is not in the table");
      rival().updateSchema().addColumn("extra", Types.StringType.get()).commit();
      writer.write(record(wider, 2L, 0, "b", "x"));
      writer.write(row(3, 0));
    }
    assertThat(rows())
        .containsExactlyInAnyOrder(
            record(wider, 1L, 0, "note 1"),
            record(wider, 2L, 0, "b", "x"),
            record(wider, 3L, 0, "note 3"));
  }

  @Test
  void oldRecordsFollowARenameAndAMove() {
    create();
    try (RowWriter writer = writer().open()) {
      writer.write(row(1, 0));
      rival().updateSchema().renameColumn("note", "text").commit();
      rival().updateSchema().moveFirst("text").commit();
      writer.flush();
      writer.write(row(2, 0));
    }
    Schema now = rival().schema();
    assertThat(rows())
        .containsExactlyInAnyOrder(record(now, "note 1", 1L, 0), record(now, "note 2", 2L, 0));
  }

  @Test
  void aColumnThatWasDroppedAndAddedAgainIsAnotherColumn() {
    create();
    try (RowWriter writer = writer().open()) {
      writer.write(row(1, 0));
      rival().updateSchema().deleteColumn("note").commit();
      rival().updateSchema().addColumn("note", Types.StringType.get()).commit();
      writer.write(record(rival().schema(), 2L, 0, "new"));
      writer.write(row(3, 0));
    }
    assertThat(rows())
        .containsExactlyInAnyOrder(
            record(SCHEMA, 1L, 0), record(SCHEMA, 2L, 0, "new"), record(SCHEMA, 3L, 0));
  }

  @Test
  void aPartitionColumnMayBeWidened() {
    create();
    try (RowWriter writer = writer().open()) {
      writer.write(row(1, 5));
      rival().updateSchema().updateColumn("part", Types.LongType.get()).commit();
      writer.write(record(rival().schema(), 2L, 1L << 40));
      writer.write(row(3, 5));
    }
    assertThat(Compaction.of(table).run()).isEqualTo(new Compaction.Result(2, 1));
    assertThat(rows())
        .extracting(row -> row.getField("part"))
        .containsExactlyInAnyOrder(5L, 5L, 1L << 40);
  }

  @Test
  void aPartitionColumnMayBeWidenedDuringACommit() {
    create();
    AtomicBoolean once = new AtomicBoolean(true);
    backend.before(
        () -> {
          if (once.getAndSet(false)) {
            rival().updateSchema().updateColumn("part", Types.LongType.get()).commit();
          }
        });
    try (RowWriter writer = writer().open()) {
      writer.write(row(1, 5));
    }
    assertThat(rows()).extracting(row -> row.getField("part")).containsExactly(5L);
  }

  @Test
  void aMissingColumnGetsItsDefault() {
    create(SCHEMA, BY_PART, Map.of("format-version", "3"));
    rival()
        .updateSchema()
        .addRequiredColumn("day", Types.DateType.get(), Expressions.lit(1))
        .commit();
    rival().updateSchema().updateColumnDefault("day", Expressions.lit(2)).commit();
    try (RowWriter writer = writer().open()) {
      writer.write(row(1, 0));
    }
    assertThat(rows())
        .extracting(row -> row.getField("day"))
        .containsExactly(LocalDate.ofEpochDay(2));
  }

  @Test
  void spilledRowsKeepTheirNullsAndDefaults() {
    create(SCHEMA, BY_PART, Map.of("format-version", "3"));
    rival().updateSchema().addColumn("day", Types.DateType.get(), Expressions.lit(1)).commit();
    Schema now = rival().schema();
    try (RowWriter writer = writer().memoryBytes(16 << 20).open()) {
      range(0, 60_000)
          .forEach(
              id ->
                  writer.write(
                      id % 2 == 0 ? row(id, (int) (id % 20)) : record(now, id, (int) (id % 20))));
    }
    assertThat(files()).hasSize(20);
    assertThat(ids()).isEqualTo(range(0, 60_000));
    assertThat(rows())
        .allMatch(
            row ->
                Objects.equals(
                    row.getField("day"),
                    row.get(0, Long.class) % 2 == 0 ? LocalDate.ofEpochDay(1) : null));
  }

  @Test
  void recordsWithOtherIdsAreMatchedByName() {
    create();
    Schema own =
        new Schema(
            optional(1, "note", Types.StringType.get()), optional(2, "id", Types.LongType.get()));
    try (RowWriter writer = writer().open()) {
      writer.write(record(own, "a", 1L));
    }
    assertThat(rows()).containsExactly(record(SCHEMA, 1L, null, "a"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "3"})
  void newPartitioningAppliesAfterTheNextCommit(String format) {
    create(SCHEMA, BY_PART, Map.of("format-version", format));
    try (RowWriter writer = writer().open()) {
      writer.write(row(0, 7));
      writer.flush();
      writer.write(row(1, 7));
      rival().updateSpec().removeField("part").addField(Expressions.truncate("id", 2)).commit();
      writer.flush();
      range(2, 6).forEach(id -> writer.write(row(id, 7)));
    }
    assertThat(files())
        .extracting(task -> task.spec().specId())
        .containsExactlyInAnyOrder(0, 0, 1, 1);

    assertThat(Compaction.of(table).run()).isEqualTo(new Compaction.Result(2, 1));
    assertThat(files()).extracting(task -> task.spec().specId()).containsExactlyInAnyOrder(0, 1, 1);
    assertThat(rows())
        .containsExactlyInAnyOrderElementsOf(range(0, 6).stream().map(id -> row(id, 7)).toList());
  }

  @Test
  void aFormerPartitionColumnMayBeDropped() {
    create();
    try (RowWriter writer = writer().open()) {
      writer.write(row(0, 7));
      writer.flush();
      writer.write(row(1, 7));
      rival().updateSpec().removeField("part").commit();
      rival().updateSchema().deleteColumn("part").commit();
      writer.flush();
      writer.write(row(2, 7));
    }
    Compaction.of(table).run();
    assertThat(ids()).isEqualTo(range(0, 3));
  }
}
