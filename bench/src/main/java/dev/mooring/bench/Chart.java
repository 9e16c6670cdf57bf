package dev.mooring.bench;

import java.util.List;

/** Draws the rates as bars in SVG, on a logarithmic scale, since they lie far apart. */
final class Chart {
  private static final int LEFT = 250;
  private static final int DECADE = 100;
  private static final int DECADES = 5;
  private static final int TOP = 46;
  private static final int ROW = 44;
  private static final String OURS = "#1f6fb2";
  private static final String STOCK = "#8a8f98";

  private Chart() {}

  static String of(List<Comparison> results) {
    int bottom = TOP + ROW * results.size();
    Svg chart = new Svg(LEFT + DECADE * DECADES + 30, bottom + 28);
    chart.add("<text x='%d' y='24'>Operations a second, log scale:</text>", LEFT);
    chart.add("<text x='%d' y='24' font-weight='bold' fill='%s'>Mooring</text>", LEFT + 230, OURS);
    chart.add("<text x='%d' y='24' font-weight='bold' fill='%s'>stock</text>", LEFT + 305, STOCK);
    for (int decade = 0; decade <= DECADES; decade++) {
      int x = LEFT + decade * DECADE;
      chart.add("<path d='M%d %dV%d' stroke='#ddd'/>", x, TOP - 6, bottom);
      chart.add(
          "<text x='%d' y='%d' text-anchor='middle'>%.0f</text>",
          x, bottom + 16, Math.pow(10, decade));
    }
    int y = TOP;
    for (Comparison result : results) {
      chart.add(
          "<text x='%d' y='%d' text-anchor='end'>%s</text>",
          LEFT - 10, y + 21, result.workload().title);
      bar(chart, y, result.mooring().rate(), OURS);
      if (result.stock().isPresent()) {
        bar(chart, y + 17, result.stock().get().rate(), STOCK);
      }
      y += ROW;
    }
    return chart.toString();
  }

  private static void bar(Svg chart, int y, double rate, String colour) {
    long width = Math.round(DECADE * Math.log10(Math.max(1, rate)));
    chart.add("<rect x='%d' y='%d' width='%d' height='15' fill='%s'/>", LEFT, y, width, colour);
    chart.add("<text x='%d' y='%d'>%s</text>", LEFT + width + 5, y + 12, Comparison.number(rate));
  }
}
