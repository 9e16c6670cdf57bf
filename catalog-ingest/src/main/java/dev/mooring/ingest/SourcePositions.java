package dev.mooring.ingest;

import dev.mooring.Range;
import dev.mooring.internal.batch.Spans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How far a writer has accepted each source. One thread at a time. */
final class SourcePositions {
  private static final class Source {
    final String name;
    long taken;
    long end;
    boolean listed;

    Source(String name, long start) {
      this.name = name;
      this.taken = start;
      this.end = start;
    }
  }

  private final Map<String, Source> sources = new HashMap<>();
  private final Map<String, Long> newSources = new TreeMap<>();
  private final List<Source> moved = new ArrayList<>();

  SourcePositions(Map<String, Long> committed) {
    committed.forEach((name, position) -> sources.put(name, new Source(name, position)));
  }

  /** Returns false if the source stays where it is, so that there is nothing to commit. */
  boolean advance(String name, Range range) {
    Source source = sources.get(name);
    if (source == null) {
      // Checks the name now. Refused in the commit, it would take other rows with it.
      Spans.of(Map.of(name, range));
      source = new Source(name, range.from());
      sources.put(name, source);
      newSources.put(name, range.from());
    } else if (source.end != range.from()) {
      throw new IllegalArgumentException(
          "Source %s is at %d, so the range %s would %s"
              .formatted(
                  name, source.end, range, range.from() > source.end ? "leave a gap" : "overlap"));
    } else if (source.end == range.to()) {
      return false;
    }
    source.end = range.to();
    if (!source.listed) {
      source.listed = true;
      moved.add(source);
    }
    return true;
  }

  /** What has been accepted since the last call. */
  Map<String, Range> takeRanges() {
    Map<String, Range> ranges = new HashMap<>();
    for (Source source : moved) {
      ranges.put(source.name, new Range(source.taken, source.end));
      source.taken = source.end;
      source.listed = false;
    }
    moved.clear();
    return ranges;
  }

  Map<String, Long> ends() {
    Map<String, Long> ends = new TreeMap<>();
    sources.forEach((name, source) -> ends.put(name, source.end));
    return Collections.unmodifiableMap(ends);
  }

  /** Where the writer began each source that had no position. */
  Map<String, Long> starts() {
    return Map.copyOf(newSources);
  }
}
