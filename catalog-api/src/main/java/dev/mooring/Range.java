package dev.mooring;

/**
 * A stretch of one source, such as the offsets of a Kafka partition.
 *
 * @param from the first position in it, at least 0
 * @param to the first position after it. A range that ends where it starts is empty
 */
public record Range(long from, long to) {
  public Range {
    if (from < 0 || to < from) {
      throw new IllegalArgumentException(
          "A range needs 0 <= from <= to, but is from " + from + " to " + to);
    }
  }

  @Override
  public String toString() {
    return "[" + from + ", " + to + ")";
  }
}
