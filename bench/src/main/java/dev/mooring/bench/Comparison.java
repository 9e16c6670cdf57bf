package dev.mooring.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Mooring beside the stock catalog, if there is one, on one workload. */
record Comparison(Workload workload, Sample mooring, Optional<Sample> stock) {
  static final String HEADER =
      """
      | Case | Per second | Times stock | p50 ms | p99 ms | Refused | Least and most share | Requests each |
      | --- | --- | --- | --- | --- | --- | --- | --- |""";

  /** Alternates between the two, so that a slow spell of the machine hits both. */
  static Comparison measure(Round round, int warmUps, int rounds, Undisturbed counted) {
    List<Sample> ours = new ArrayList<>();
    List<Sample> theirs = new ArrayList<>();
    Site site = round.site();
    for (int i = -warmUps; i < rounds; i++) {
      Undisturbed tries = i < 0 ? new Undisturbed(1) : counted;
      Optional<Sample> stock =
          site.hasStock() ? Optional.of(tries.run(() -> round.run(site::stock))) : Optional.empty();
      Sample mooring = tries.run(() -> round.run(() -> round.workload().open(site)));
      System.err.printf(
          Locale.ROOT,
          "%s, %s: %s a second%n",
          round.workload().title,
          i < 0 ? "warm-up" : "round " + (i + 1),
          new Comparison(round.workload(), mooring, stock).both(sample -> number(sample.rate())));
      if (i >= 0) {
        ours.add(mooring);
        stock.ifPresent(theirs::add);
      }
    }
    Optional<Sample> stock =
        theirs.isEmpty() ? Optional.empty() : Optional.of(Sample.summarize(theirs));
    return new Comparison(round.workload(), Sample.summarize(ours), stock);
  }

  /** A Markdown row, with stock's figures in brackets. */
  String row() {
    List<String> cells =
        List.of(
            workload.title,
            both(sample -> number(sample.rate())),
            stock.map(theirs -> number(mooring.rate() / theirs.rate())).orElse("-"),
            both(sample -> number(sample.p50Millis())),
            both(sample -> number(sample.p99Millis())),
            both(sample -> Integer.toString(sample.refused())),
            both(
                sample ->
                    String.format(
                        Locale.ROOT, "%.2f-%.2f", sample.leastShare(), sample.mostShare())),
            both(sample -> number(sample.requests())));
    return "| " + String.join(" | ", cells) + " |";
  }

  static String number(double value) {
    return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%.0f", value);
  }

  private String both(Function<Sample, String> figure) {
    return figure.apply(mooring) + stock.map(figure).map(text -> " (" + text + ")").orElse("");
  }
}
