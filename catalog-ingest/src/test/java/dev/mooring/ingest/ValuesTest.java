package dev.mooring.ingest;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest extends LakeTest {
  private static final Types.StructType POINT =
      Types.StructType.of(required(3, "x", Types.IntegerType.get()));
  private static final Type TAGS = Types.ListType.ofRequired(3, Types.StringType.get());
  private static final Type COUNTS =
      Types.MapType.ofRequired(3, 4, Types.LongType.get(), Types.IntegerType.get());
  private static final Type MONEY = Types.DecimalType.of(12, 2);
  private static final LocalDateTime NOON = LocalDateTime.of(2026, 3, 4, 12, 0, 0, 123_456_000);
  private static final OffsetDateTime NOON_UTC = NOON.atOffset(ZoneOffset.UTC);
  private static final Map<String, String> FORMAT_3 = Map.of("format-version", "3");

  /** A type, a good value, a bad one, and the start of the refusal after the column's name. */
  static Stream<Arguments> scalars() {
    return Stream.of(
        arguments(
            Types.BooleanType.get(),
            true,
            "true",
            " takes a java.lang.Boolean, not a java.lang.String"),
        arguments(Types.IntegerType.get(), 7, 7L, " takes a java.lang.Integer"),
        arguments(Types.LongType.get(), 7L, null, " is required"),
        arguments(Types.FloatType.get(), 1.5f, 1.5, " takes a java.lang.Float"),
        arguments(Types.DoubleType.get(), Double.NaN, 1, " takes a java.lang.Double"),
        arguments(
            MONEY,
            new BigDecimal("2.50"),
            new BigDecimal("2.501"),
            " is a decimal(12, 2), but the value has 3 decimal places"),
        arguments(
            Types.DecimalType.of(30, 2),
            new BigDecimal("0.00"),
            new BigDecimal("1E+999999999"),
            " is a decimal(30, 2), but the value has 1000000000 digits"),
        arguments(Types.DateType.get(), NOON.toLocalDate(), LocalDate.MAX, " cannot hold the year"),
        arguments(Types.TimeType.get(), NOON.toLocalTime(), 5L, " takes a java.time.LocalTime"),
        arguments(
            Types.TimestampType.withoutZone(), NOON, LocalDateTime.MIN, " cannot hold the year"),
        arguments(
            Types.TimestampType.withZone(), NOON_UTC, NOON, " takes a java.time.OffsetDateTime"),
        arguments(
            Types.TimestampNanoType.withoutZone(),
            NOON.plusNanos(7),
            NOON.withYear(2263),
            " is a timestamp_ns"),
        arguments(
            Types.TimestampNanoType.withZone(),
            NOON_UTC.plusNanos(7),
            NOON_UTC.withYear(1600),
            " is a timestamptz_ns"),
        arguments(
            Types.StringType.get(), "Zürich 😀", "cut " + (char) 0xD83D, " is not valid Unicode"),
        arguments(Types.UUIDType.get(), new UUID(1, 2), "1-2", " takes a java.util.UUID"),
        arguments(
            Types.FixedType.ofLength(2),
            new byte[] {1, 2},
            new byte[3],
            " is a fixed[2], but the value has 3 bytes"),
        arguments(
            Types.BinaryType.get(),
            ByteBuffer.wrap(new byte[] {1}),
            "1",
            " takes a java.nio.ByteBuffer"));
  }

  static Stream<Arguments> others() {
    Types.StructType wider = Types.StructType.of(optional(9, "z", Types.IntegerType.get()));
    ByteBuffer point =
        ByteBuffer.allocate(21).put((byte) 0).putInt(1).putDouble(1).putDouble(2).flip();
    return Stream.of(
        arguments(Types.GeometryType.crs84(), point, "POINT (1 2)", " takes a java.nio.ByteBuffer"),
        arguments(
            Types.GeographyType.crs84(), point, "POINT (1 2)", " takes a java.nio.ByteBuffer"),
        arguments(POINT, record(POINT, 1), record(POINT, "1"), ".x takes a java.lang.Integer"),
        arguments(POINT, record(POINT, 1), record(POINT), ".x is required"),
        arguments(POINT, record(POINT, 1), record(wider, 1), ".z is not in the table"),
        arguments(
            POINT, record(POINT, 1), Map.of("x", 1), " takes a org.apache.iceberg.data.Record"),
        arguments(TAGS, List.of("a"), Arrays.asList("a", null), ".element is required"),
        arguments(
            TAGS,
            List.of(),
            new String[] {"a"},
            " takes a java.util.Collection, not a java.lang.String[]"),
        arguments(
            Types.ListType.ofOptional(4, POINT),
            List.of(record(POINT, 1)),
            List.of(record(POINT, 1), record(POINT, 2L)),
            ".element.x takes"),
        arguments(COUNTS, Map.of(1L, 2), Collections.singletonMap(null, 2), ".key is required"),
        arguments(COUNTS, Map.of(1L, 2), Map.of(1L, "2"), ".value takes a java.lang.Integer"),
        arguments(COUNTS, Map.of(1L, 2), Map.of(1L, 2, 1, 3), ".key has one key twice"));
  }

  @ParameterizedTest
  @MethodSource({"scalars", "others"})
  void aBadValueIsRefusedAndHarmsNoOtherRow(Type type, Object good, Object bad, String reason) {
    Schema schema = schemaOf(type);
    create(schema, PartitionSpec.unpartitioned(), FORMAT_3);
    try (RowWriter writer = writer().open()) {
      writer.write(record(schema, 1L, good));
      BadValueException refusal =
          catchThrowableOfType(
              BadValueException.class, () -> writer.write(record(schema, 2L, bad)));
      assertThat(refusal).hasMessageStartingWith("Column value" + reason);
      assertThat(refusal.column()).isEqualTo("value" + reason.substring(0, reason.indexOf(' ')));
      writer.write(record(schema, 3L, good));
    }
    assertThat(rows()).containsExactly(record(schema, 1L, good), record(schema, 3L, good));
  }

  @ParameterizedTest
  @MethodSource("scalars")
  void eachTypeCanPartitionATableAndBeCompacted(Type type, Object good) {
    Schema schema = schemaOf(type);
    create(schema, PartitionSpec.builderFor(schema).identity("value").build(), FORMAT_3);
    try (RowWriter writer = writer().open()) {
      writer.write(record(schema, 1L, good));
      writer.write(record(schema, 2L, good));
      writer.flush();
      writer.write(record(schema, 3L, good));
    }
    assertThat(Compaction.of(table).run()).isEqualTo(new Compaction.Result(2, 1));

    // Read from the file itself, since a scan would take the value from the manifest.
    InputFile file = table.io().newInputFile(files().get(0).file());
    assertThat(
            list(
                FormatModelRegistry.<Record, Object>readBuilder(
                        FileFormat.PARQUET, Record.class, file)
                    .project(schema)
                    .build()))
        .containsExactly(
            record(schema, 1L, good), record(schema, 2L, good), record(schema, 3L, good));
  }

  @ParameterizedTest
  @MethodSource({"scalars", "others"})
  void eachTypeSurvivesBeingSpilled(Type type, Object good) {
    Schema schema = schemaOf(type);
    create(schema, PartitionSpec.unpartitioned(), FORMAT_3);
    Record[] records = {
      record(schema, 1L, good), record(schema, 2L, good), record(schema, 3L, good)
    };
    appendThroughTheSpillFile(records);
    assertThat(rows()).containsExactly(records);
  }

  private void appendThroughTheSpillFile(Record... records) {
    NewFiles files = new NewFiles(table, 1 << 20);
    Fanout withoutMemory = new Fanout(files, 1 << 20, 0, Runnable::run);
    Stream.of(records).map(new RowChecker(table)::check).forEach(withoutMemory::add);
    withoutMemory.finishAll();
    table.newAppend().appendFile(files.finished().get(0)).commit();
  }

  static Stream<Arguments> conversions() {
    return Stream.of(
        arguments(Types.LongType.get(), 7, 7L),
        arguments(Types.DoubleType.get(), 1.5f, 1.5),
        arguments(MONEY, new BigDecimal("250"), new BigDecimal("250.00")),
        arguments(MONEY, new BigDecimal("2.5000"), new BigDecimal("2.50")),
        arguments(Types.StringType.get(), new StringBuilder("a"), "a"),
        arguments(Types.BinaryType.get(), new byte[] {1}, ByteBuffer.wrap(new byte[] {1})),
        arguments(Types.TimestampType.withoutZone(), NOON.plusNanos(999), NOON));
  }

  @ParameterizedTest
  @MethodSource("conversions")
  void someValuesAreConverted(Type type, Object given, Object stored) {
    Schema schema = schemaOf(type);
    create(schema, PartitionSpec.unpartitioned(), Map.of());
    try (RowWriter writer = writer().open()) {
      writer.write(record(schema, 1L, given));
    }
    assertThat(rows()).containsExactly(record(schema, 1L, stored));
  }

  @Test
  void variantsAreWrittenAndAnUnknownColumnTakesOnlyNull() {
    Schema schema =
        new Schema(
            optional(1, "later", Types.UnknownType.get()),
            optional(2, "json", Types.VariantType.get()),
            optional(3, "1 odd.näme", Types.StringType.get()));
    create(schema, PartitionSpec.unpartitioned(), FORMAT_3);
    VariantMetadata names = Variants.metadata("a");
    ShreddedObject object = Variants.object(names);
    object.put("a", Variants.of(7));
    try (RowWriter writer = writer().open()) {
      writer.write(record(schema, null, Variant.of(names, object)));
      appendThroughTheSpillFile(record(schema, null, Variant.of(names, object)));
      assertThatThrownBy(() -> writer.write(record(schema, null, "{}")))
          .hasMessageStartingWith("Column json takes");
      assertThatThrownBy(() -> writer.write(record(schema, 1))).hasMessageEndingWith("only null");
    }
    Compaction.of(table).run();
    assertThat(rows())
        .extracting(
            row ->
                ((Variant) row.getField("json"))
                    .value()
                    .asObject()
                    .get("a")
                    .asPrimitive()
                    .get()
                    .toString())
        .containsExactly("7", "7");
  }

  @Test
  void aDecimalWhosePartitionValueIsTooWideIsRefused() {
    Schema schema = schemaOf(Types.DecimalType.of(4, 2));
    create(schema, PartitionSpec.builderFor(schema).truncate("value", 10).build(), Map.of());
    try (RowWriter writer = writer().open()) {
      assertThatThrownBy(() -> writer.write(record(schema, 1L, new BigDecimal("-99.99"))))
          .isInstanceOf(BadValueException.class);
      writer.write(record(schema, 2L, new BigDecimal("-99.89")));
    }
    assertThat(ids()).containsExactly(2L);
  }

  @Test
  void theCallerMayReuseARecordAndWhatItHolds() {
    Schema schema = schemaOf(Types.ListType.ofRequired(3, Types.BinaryType.get()));
    create(schema, PartitionSpec.unpartitioned(), Map.of());
    byte[] bytes = {1};
    List<ByteBuffer> list = new ArrayList<>(List.of(ByteBuffer.wrap(bytes)));
    Record record = record(schema, 1L, list);
    try (RowWriter writer = writer().open()) {
      writer.write(record);
      bytes[0] = 9;
      list.clear();
      record.setField("id", 2L);
    }
    assertThat(rows())
        .containsExactly(record(schema, 1L, List.of(ByteBuffer.wrap(new byte[] {1}))));
  }

  @Test
  void textStaysTextInAPartitionsPath() {
    create(SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("note").build(), Map.of());
    List<String> notes =
        Arrays.asList(
            "../../../out", "..", "a/b", "a%2Fb", "", "null", null, "é\0?#", "é".repeat(300));
    try (RowWriter writer = writer().open()) {
      notes.forEach(note -> writer.write(record(SCHEMA, 1L, 1, note)));
    }
    assertThat(rows())
        .extracting(row -> row.getField("note"))
        .containsExactlyInAnyOrderElementsOf(notes);
    assertThat(stored())
        .hasSameSizeAs(notes)
        .allSatisfy(
            file ->
                assertThat(folder.relativize(file).toString())
                    .matches("shop/events[^/]*/data/(note=[^/]*/)?[^/]+"));
  }

  private static Schema schemaOf(Type type) {
    return new Schema(required(1, "id", Types.LongType.get()), required(2, "value", type));
  }
}
