package dev.mooring.simulation.workload;

import dev.mooring.LoadJob;
import dev.mooring.Range;
import dev.mooring.simulation.model.PositionRules;
import dev.mooring.simulation.model.Row;
import dev.mooring.simulation.model.Version;
import dev.mooring.simulation.schedule.Dice;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A job's ranges on main, and its positions. */
final class PositionOperations {
  private static final List<String> SOURCES = List.of("p0", "p1");

  private PositionOperations() {}

  static void any(Session session) {
    String job = session.dice.pick(Edit.JOBS);
    boolean reads = session.dice.chance(0.2);
    session
        .handle()
        .ifPresent(
            handle ->
                Commits.single(
                    session, handle, reads ? edit -> read(edit, job) : edit -> load(edit, job)));
  }

  static Map<String, Long> positionsIn(Version version, String job) {
    return PositionRules.positions(version.facts(), job);
  }

  /** Mostly what follows the caller's positions, and sometimes a repeat, an overlap or a gap. */
  static Map<String, Range> draw(Dice dice, Map<String, Long> positions) {
    Map<String, Range> ranges = new TreeMap<>();
    for (String source : List.of(dice.pick(SOURCES), dice.pick(SOURCES))) {
      long offset = dice.chance(0.8) ? 0 : dice.pick(List.of(-2, -2, -1, 1));
      long from = Math.max(0, positions.getOrDefault(source, 4L) + offset);
      ranges.putIfAbsent(source, new Range(from, from + dice.between(ranges.isEmpty() ? 1 : 0, 2)));
    }
    return ranges;
  }

  static void expectLoad(Edit edit, String job, Map<String, Range> ranges, Row row) {
    Map<String, PositionRules.Span> spans = new TreeMap<>();
    ranges.forEach(
        (source, range) -> spans.put(source, new PositionRules.Span(range.from(), range.to())));
    edit.expect(
        "append " + row + " as " + ranges + " of " + job,
        draft -> new PositionRules(draft, job).load(spans, row));
  }

  private static void load(Edit edit, String job) {
    Map<String, Range> ranges = draw(edit.dice, positionsIn(edit.seen(), job));
    Row row = edit.newRow();
    expectLoad(edit, job, ranges, row);
    edit.call.answerChanged(
        LoadJob.of(edit.table, job)
            .commit(ranges, DataSteps.newAppend(edit).appendFile(edit.files.fileOf(row))));
  }

  private static void read(Edit edit, String job) {
    edit.call.describe("positions of " + job);
    String subject = edit.seen().subject();
    Map<String, Long> told = LoadJob.of(edit.table, job).positions();
    edit.call.answer(
        told.toString(), state -> positionsIn(Reads.versionOf(state, subject), job).equals(told));
  }
}
