package dev.mooring.simulation.model;

import java.util.Map;
import java.util.TreeMap;

/** When a job's ranges load, when they are loaded already, and when they must be refused. */
public final class PositionRules {
  /** A half-open range. As a fact, it is all that was loaded of a source. */
  public record Span(long from, long to) {
    static Span parse(String fact) {
      int dots = fact.indexOf("..");
      return new Span(
          Long.parseLong(fact.substring(0, dots)), Long.parseLong(fact.substring(dots + 2)));
    }
  }

  private final TableDraft table;
  private final String job;

  public PositionRules(TableDraft table, String job) {
    this.table = table;
    this.job = job;
  }

  public static Map<String, Long> positions(Map<String, String> facts, String job) {
    String prefix = Facts.loaded(job, "");
    Map<String, Long> positions = new TreeMap<>();
    facts.forEach(
        (key, fact) -> {
          if (key.startsWith(prefix)) {
            positions.put(key.substring(prefix.length()), Span.parse(fact).to());
          }
        });
    return positions;
  }

  public void load(Map<String, Span> ranges, Row row) {
    if (ranges.entrySet().stream().allMatch(range -> hasLoaded(range.getKey(), range.getValue()))) {
      return;
    }
    ranges.forEach(
        (source, range) -> {
          String fact = table.facts.get(Facts.loaded(job, source));
          Span loaded = fact == null ? new Span(range.from(), range.from()) : Span.parse(fact);
          Forbidden.unless(loaded.to() == range.from(), "%s is at %d", source, loaded.to());
          table.set(Facts.loaded(job, source), loaded.from() + ".." + range.to());
        });
    table.commit(Version.MAIN, null, rows -> rows.add(row));
  }

  private boolean hasLoaded(String source, Span range) {
    String fact = table.facts.get(Facts.loaded(job, source));
    return fact != null
        && Span.parse(fact).from() <= range.from()
        && range.to() <= Span.parse(fact).to();
  }
}
