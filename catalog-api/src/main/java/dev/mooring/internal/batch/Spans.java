package dev.mooring.internal.batch;

import dev.mooring.Range;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * For each of a job's sources, one unbroken stretch that is loaded. Its end is the source's
 * position. Its start is kept too, since what lies before that must not pass for loaded.
 *
 * @param bySource in the order in which the sources came, which keeps each in its stored piece
 */
public record Spans(Map<String, Range> bySource) {
  static final Spans NONE = new Spans(Map.of());

  /** Takes a user's ranges. */
  public static Spans of(Map<String, Range> ranges) {
    Map<String, Range> sorted = new TreeMap<>(Map.copyOf(ranges));
    sorted.keySet().forEach(SpanText::checkSource);
    return new Spans(sorted);
  }

  /** Positions that are taken on the user's word, with nothing known to be loaded before them. */
  public static Spans at(Map<String, Long> positions) {
    Map<String, Range> empty = new TreeMap<>();
    positions.forEach((source, position) -> empty.put(source, new Range(position, position)));
    return of(empty);
  }

  public Map<String, Long> positions() {
    Map<String, Long> ends = new TreeMap<>();
    bySource.forEach((source, span) -> ends.put(source, span.to()));
    return Collections.unmodifiableMap(ends);
  }

  public boolean isEmpty() {
    return bySource.isEmpty();
  }

  int size() {
    return bySource.size();
  }

  @Nullable Range get(String source) {
    return bySource.get(source);
  }

  boolean covers(String source, Range range) {
    Range span = get(source);
    return span != null && span.from() <= range.from() && range.to() <= span.to();
  }

  /** A source with no position may start anywhere. */
  boolean isContinuedBy(String source, Range range) {
    Range span = get(source);
    return span == null || span.to() == range.from();
  }

  Optional<String> firstWhere(BiPredicate<String, Range> test) {
    return bySource.entrySet().stream()
        .filter(span -> test.test(span.getKey(), span.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  Spans with(Spans more) {
    Map<String, Range> all = new LinkedHashMap<>(bySource);
    more.addTo(all);
    return new Spans(all);
  }

  void addTo(Map<String, Range> all) {
    bySource.forEach((source, span) -> all.merge(source, span, Spans::join));
  }

  /** Of two stretches with a gap between them, the later one gives the position. */
  private static Range join(Range one, Range other) {
    if (one.to() < other.from() || other.to() < one.from()) {
      return one.to() < other.to() ? other : one;
    }
    return new Range(Math.min(one.from(), other.from()), Math.max(one.to(), other.to()));
  }
}
