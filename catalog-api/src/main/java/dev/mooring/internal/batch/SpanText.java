package dev.mooring.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mooring.Range;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * The three places where spans are stored, as {@code orders-0=0..1500,orders-1=200..900}. The text
 * is ASCII, in numbered pieces that any Hive Metastore can hold.
 */
enum SpanText {
  /** In a snapshot's summary: what it loaded. */
  RANGES("mooring.ranges."),
  /** In a snapshot's summary: what it and all its ancestors loaded. */
  HELD("mooring.held."),
  /** In the table's properties: what counts as loaded on main. */
  POSITIONS("mooring.positions.");

  private static final int LONGEST_PIECE = 4000;

  /** A character takes up to nine when it is encoded, and a source must fit in one piece. */
  private static final int LONGEST_SOURCE = 400;

  /** Room for the largest numbers, so that a commit rewrites only the pieces of its own sources. */
  private static final int AFTER_SOURCE =
      ("=" + Long.MAX_VALUE + ".." + Long.MAX_VALUE + ",").length();

  private final String prefix;

  SpanText(String prefix) {
    this.prefix = prefix;
  }

  static void checkSource(String source) {
    if (source.isEmpty()
        || source.length() > LONGEST_SOURCE
        || !UTF_8.newEncoder().canEncode(source)) {
      throw new IllegalArgumentException(
          "A source's name has 1 to %d characters of valid Unicode, unlike \"%.100s\""
              .formatted(LONGEST_SOURCE, source));
    }
  }

  Stream<String> jobsIn(Map<String, String> stored) {
    return Labels.jobs(stored, key(0, ""));
  }

  boolean isIn(Map<String, String> stored, String job) {
    return stored.containsKey(key(0, job));
  }

  Set<String> keysIn(Map<String, String> stored, String job) {
    Set<String> keys = new LinkedHashSet<>();
    while (stored.containsKey(key(keys.size(), job))) {
      keys.add(key(keys.size(), job));
    }
    return keys;
  }

  Spans read(Map<String, String> stored, String job) {
    Map<String, Range> spans = new LinkedHashMap<>();
    for (String key : keysIn(stored, job)) {
      String piece = stored.getOrDefault(key, "");
      for (String entry : piece.isEmpty() ? new String[0] : piece.split(",", -1)) {
        parse(key, entry, spans);
      }
    }
    return new Spans(spans);
  }

  /** No spans make one empty piece. */
  Map<String, String> write(String job, Spans spans) {
    Map<String, String> pieces = new HashMap<>();
    StringJoiner piece = new StringJoiner(",");
    int reserved = 0;
    for (Map.Entry<String, Range> span : spans.bySource().entrySet()) {
      String source = URLEncoder.encode(span.getKey(), UTF_8);
      if (reserved + source.length() + AFTER_SOURCE > LONGEST_PIECE) {
        pieces.put(key(pieces.size(), job), piece.toString());
        piece = new StringJoiner(",");
        reserved = 0;
      }
      reserved += source.length() + AFTER_SOURCE;
      piece.add(source + "=" + span.getValue().from() + ".." + span.getValue().to());
    }
    pieces.put(key(pieces.size(), job), piece.toString());
    return pieces;
  }

  /** The job comes last, since its name may hold dots and digits. */
  private String key(int piece, String job) {
    return prefix + piece + "." + job;
  }

  private static void parse(String key, String entry, Map<String, Range> spans) {
    int equals = entry.indexOf('=');
    int dots = entry.lastIndexOf("..");
    try {
      spans.put(
          URLDecoder.decode(entry.substring(0, equals), UTF_8),
          new Range(
              Long.parseLong(entry, equals + 1, dots, 10),
              Long.parseLong(entry, dots + 2, entry.length(), 10)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new ValidationException("%s must list source=from..to, but has %.100s", key, entry);
    }
  }
}
