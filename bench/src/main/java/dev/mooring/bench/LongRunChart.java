package dev.mooring.bench;

import dev.mooring.bench.Timeline.Point;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;

/** Draws long runs over time: their rates, and the files under {@code metadata/}. */
final class LongRunChart {
  private static final int LEFT = 60;
  private static final int WIDTH = 690;
  private static final int TOP = 60;
  private static final int PANEL = 130;
  private static final int BETWEEN_PANELS = 45;
  private static final int PANELS = 3;
  private static final int GRID_LINES = 4;

  /** A rate is taken over this many points, or pacing's gaps would fray the line. */
  private static final int POINTS_IN_A_STEP = 5;

  private final List<LongRun.Result> results;
  private final double seconds;
  private final Svg svg = new Svg(LEFT + WIDTH + 30, TOP + PANELS * (PANEL + BETWEEN_PANELS));

  private LongRunChart(List<LongRun.Result> results) {
    this.results = results;
    this.seconds =
        results.stream().mapToDouble(result -> result.timeline().last().seconds()).max().orElse(1);
  }

  static String of(List<LongRun.Result> results) {
    LongRunChart chart = new LongRunChart(results);
    for (LongRun.Result result : results) {
      chart.svg.add(
          "<text x='%d' y='22' font-weight='bold' fill='%s'>%s</text>",
          LEFT + 130 * results.indexOf(result), colour(result), result.which().title);
    }
    chart.panel(
        0,
        "Appends a second",
        (from, to) -> (double) (to.appends() - from.appends()) / (to.seconds() - from.seconds()));
    chart.panel(1, "MB under metadata/", (from, to) -> to.megabytes());
    chart.panel(2, "Files under metadata/", (from, to) -> (double) to.files());
    int axis = TOP + PANELS * (PANEL + BETWEEN_PANELS) - BETWEEN_PANELS + 20;
    for (int minute = 0; minute * 60 <= chart.seconds; minute += 2) {
      chart.svg.add(
          "<text x='%.0f' y='%d' text-anchor='middle'>%d min</text>",
          chart.x(minute * 60), axis, minute);
    }
    return chart.svg.toString();
  }

  private void panel(int index, String title, ToDoubleBiFunction<Point, Point> figure) {
    int bottom = TOP + index * (PANEL + BETWEEN_PANELS) + PANEL;
    List<Map<Double, Double>> lines = results.stream().map(result -> line(result, figure)).toList();
    double most =
        lines.stream().flatMap(line -> line.values().stream()).reduce(1.0, Math::max) / GRID_LINES;
    double unit = Math.pow(10, Math.floor(Math.log10(most)));
    double grid = Math.ceil(most / unit) * unit;
    svg.add("<text x='%d' y='%d'>%s</text>", LEFT, bottom - PANEL - 10, title);
    for (int i = 0; i <= GRID_LINES; i++) {
      int y = bottom - PANEL * i / GRID_LINES;
      svg.add("<path d='M%d %dh%d' stroke='#ddd'/>", LEFT, y, WIDTH);
      svg.add("<text x='%d' y='%d' text-anchor='end'>%.0f</text>", LEFT - 6, y + 4, grid * i);
    }
    for (int i = 0; i < lines.size(); i++) {
      StringBuilder points = new StringBuilder();
      lines
          .get(i)
          .forEach(
              (time, value) ->
                  points.append(
                      Math.round(x(time))
                          + ","
                          + Math.round(bottom - PANEL * value / (grid * GRID_LINES))
                          + " "));
      svg.add(
          "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>",
          points.toString().strip(), colour(results.get(i)));
    }
  }

  private static Map<Double, Double> line(
      LongRun.Result result, ToDoubleBiFunction<Point, Point> figure) {
    List<Point> points = result.timeline().points();
    Map<Double, Double> line = new TreeMap<>();
    for (int i = POINTS_IN_A_STEP; i < points.size(); i += POINTS_IN_A_STEP) {
      Point to = points.get(i);
      line.put(to.seconds(), figure.applyAsDouble(points.get(i - POINTS_IN_A_STEP), to));
    }
    return line;
  }

  private double x(double time) {
    return LEFT + WIDTH * time / seconds;
  }

  private static String colour(LongRun.Result result) {
    return switch (result.which()) {
      case APPEND -> "#1f6fb2";
      case FAST_APPEND -> "#2e9e6b";
      case PROCESSES -> "#d9822b";
      case STOCK -> "#8a8f98";
    };
  }
}
