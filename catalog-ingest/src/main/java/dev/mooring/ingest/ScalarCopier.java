package dev.mooring.ingest;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.variants.Variant;

/** Copies a value that has no columns inside. It widens a number only where nothing is lost. */
record ScalarCopier(String column, Type type) implements ValueCopier {
  /** Within this, microseconds fit a long, and the hours of a partition fit an int. */
  private static final int LAST_YEAR = 200_000;

  @Override
  public Object copy(Object value, Size size) {
    size.bytes += 24;
    return switch (type.typeId()) {
      case BOOLEAN -> as(Boolean.class, value);
      case INTEGER -> as(Integer.class, value);
      case LONG ->
          value instanceof Integer small ? (Object) small.longValue() : as(Long.class, value);
      case FLOAT -> as(Float.class, value);
      case DOUBLE ->
          value instanceof Float small ? (Object) small.doubleValue() : as(Double.class, value);
      case DECIMAL -> decimal(as(BigDecimal.class, value), size);
      case DATE -> date(as(LocalDate.class, value));
      case TIME -> as(LocalTime.class, value);
      case TIMESTAMP -> timestamp(value, ((Types.TimestampType) type).shouldAdjustToUTC(), size);
      case TIMESTAMP_NANO -> nanos(value, size);
      case STRING ->
          string(
              value instanceof String text ? text : as(CharSequence.class, value).toString(), size);
      case UUID -> as(UUID.class, value);
      case FIXED -> fixed(bytes(value, size));
      case BINARY, GEOMETRY, GEOGRAPHY -> ByteBuffer.wrap(bytes(value, size));
      case VARIANT -> variant(as(Variant.class, value), size);
      default -> throw bad("is of type " + type + ", which takes only null");
    };
  }

  private BigDecimal decimal(BigDecimal value, Size size) {
    Types.DecimalType decimal = (Types.DecimalType) type;
    size.bytes += decimal.precision() > 18 ? 96 : 16;
    // Digits are counted before rescaling, which would take for ever on 1E+999999999.
    BigDecimal least = value.scale() == decimal.scale() ? value : value.stripTrailingZeros();
    if (least.scale() > decimal.scale()) {
      throw bad("is a %s, but the value has %d decimal places".formatted(type, least.scale()));
    }
    long whole = (long) least.precision() - least.scale();
    if (least.signum() != 0 && whole > decimal.precision() - decimal.scale()) {
      throw bad("is a %s, but the value has %d digits before the point".formatted(type, whole));
    }
    return least.setScale(decimal.scale());
  }

  private LocalDate date(LocalDate value) {
    checkYear(value.getYear());
    return value;
  }

  private Object timestamp(Object value, boolean zoned, Size size) {
    size.bytes += 72;
    checkYear(
        zoned
            ? as(OffsetDateTime.class, value).getYear()
            : as(LocalDateTime.class, value).getYear());
    return value;
  }

  private Object nanos(Object value, Size size) {
    timestamp(value, ((Types.TimestampNanoType) type).shouldAdjustToUTC(), size);
    try {
      DateTimeUtil.nanosFromTimestamptz(
          value instanceof LocalDateTime local
              ? local.atOffset(ZoneOffset.UTC)
              : (OffsetDateTime) value);
      return value;
    } catch (ArithmeticException e) {
      throw bad("is a " + type + ", which reaches only from September 1677 to April 2262");
    }
  }

  private void checkYear(int year) {
    if (Math.abs(year) > LAST_YEAR) {
      throw bad("cannot hold the year " + year);
    }
  }

  /** UTF-8 has no form for half of a surrogate pair, and Java would write a question mark. */
  private String string(String value, Size size) {
    for (int i = 0; i < value.length(); i++) {
      if (Character.isSurrogate(value.charAt(i))) {
        if (Character.isBmpCodePoint(value.codePointAt(i))) {
          throw bad("is not valid Unicode: half of a surrogate pair is at index " + i);
        }
        i++;
      }
    }
    size.bytes += 16 + 2L * value.length();
    return value;
  }

  private byte[] bytes(Object value, Size size) {
    ByteBuffer source =
        value instanceof byte[] array
            ? ByteBuffer.wrap(array)
            : as(ByteBuffer.class, value).duplicate();
    byte[] copy = new byte[source.remaining()];
    source.get(copy);
    size.bytes += 48L + copy.length;
    return copy;
  }

  private byte[] fixed(byte[] value) {
    if (value.length != ((Types.FixedType) type).length()) {
      throw bad("is a %s, but the value has %d bytes".formatted(type, value.length));
    }
    return value;
  }

  private Variant variant(Variant value, Size size) {
    try {
      int head = value.metadata().sizeInBytes();
      ByteBuffer copy =
          ByteBuffer.allocate(head + value.value().sizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
      value.metadata().writeTo(copy, 0);
      value.value().writeTo(copy, head);
      size.bytes += 256L + copy.capacity();
      return Variant.from(copy);
    } catch (RuntimeException e) {
      throw bad("is a variant that cannot be encoded: " + e);
    }
  }

  private <T> T as(Class<T> wanted, Object value) {
    return ValueCopier.expect(wanted, column, value);
  }

  private BadValueException bad(String reason) {
    return new BadValueException(column, reason);
  }
}
