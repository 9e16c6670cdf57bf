package dev.mooring.bench;

import dev.mooring.MooringCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** One timed run of one workload on a new table, followed by a check of that table. */
record Round(Site site, Workload workload, Duration length, Duration delay) {
  private static final int SNAPSHOTS_TO_LOAD = 20;

  private static final int IN_FLIGHT = 256;

  private record Tally(int inTime, int refused, List<Double> millis) {}

  Sample run(Supplier<Catalog> opener) {
    TableIdentifier name = site.newTable();
    Ledger ledger = new Ledger();
    if (workload.action == Workload.Action.LOAD) {
      Table table = site.admin().loadTable(name);
      IntStream.range(0, SNAPSHOTS_TO_LOAD).forEach(i -> ledger.append(table.newAppend()));
    }
    List<Catalog> catalogs = Stream.generate(opener).limit(workload.catalogs).toList();
    List<Tally> tallies;
    try {
      Loader loader = new Loader(ledger);
      List<LongFunction<Tally>> writers =
          IntStream.range(0, workload.writers)
              .mapToObj(i -> writer(catalogs.get(i % catalogs.size()), name, ledger, loader, i))
              .toList();
      System.gc();
      DelayedFileIO.REQUESTS.reset();
      DelayedFileIO.setDelay(delay);
      long end = System.nanoTime() + length.toNanos();
      tallies = Threads.run(writers.size(), i -> writers.get(i).apply(end));
    } finally {
      DelayedFileIO.setDelay(Duration.ZERO);
      catalogs.forEach(Site::close);
    }
    Sample sample = measure(tallies, DelayedFileIO.REQUESTS.sum());
    ledger.check(site.admin().loadTable(name));
    return sample;
  }

  /** A writer takes the time at which the round ends. */
  private LongFunction<Tally> writer(
      Catalog catalog, TableIdentifier name, Ledger ledger, Loader loader, int index) {
    Table table = catalog.loadTable(name);
    boolean isMooring = catalog instanceof MooringCatalog;
    if (isMooring && workload.action == Workload.Action.SUBMIT) {
      return end -> keepInFlight(() -> loader.submit(table), end);
    }
    BooleanSupplier operation =
        switch (workload.action) {
          case APPEND -> () -> ledger.append(table.newAppend());
          case FAST_APPEND, SUBMIT -> () -> ledger.append(table.newFastAppend());
          case BATCH ->
              isMooring
                  ? loader.job(table, "job-" + index)
                  : () -> ledger.append(table.newFastAppend());
          case LOAD -> () -> catalog.loadTable(name).currentSnapshot() != null;
        };
    return end -> repeat(operation, end);
  }

  private static Tally keepInFlight(Supplier<CompletableFuture<?>> submit, long end) {
    record Times(long start, long done) {}
    List<CompletableFuture<Times>> all = new ArrayList<>();
    while (System.nanoTime() < end) {
      if (all.size() >= IN_FLIGHT) {
        all.get(all.size() - IN_FLIGHT).join();
      }
      long start = System.nanoTime();
      all.add(submit.get().thenApply(result -> new Times(start, System.nanoTime())));
    }
    List<Times> times = all.stream().map(CompletableFuture::join).toList();
    return new Tally(
        (int) times.stream().filter(each -> each.done() <= end).count(),
        0,
        times.stream().map(each -> (each.done() - each.start()) / 1e6).toList());
  }

  /** An operation that ends after the round counts for latency and refusals, not for the rate. */
  private static Tally repeat(BooleanSupplier operation, long end) {
    int inTime = 0;
    int refused = 0;
    List<Double> millis = new ArrayList<>();
    for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
      if (operation.getAsBoolean()) {
        long now = System.nanoTime();
        millis.add((now - start) / 1e6);
        inTime += now <= end ? 1 : 0;
      } else {
        refused++;
      }
    }
    return new Tally(inTime, refused, millis);
  }

  private Sample measure(List<Tally> tallies, long requests) {
    IntSummaryStatistics shares = tallies.stream().mapToInt(Tally::inTime).summaryStatistics();
    double[] millis =
        tallies.stream()
            .flatMap(tally -> tally.millis().stream())
            .mapToDouble(m -> m)
            .sorted()
            .toArray();
    return new Sample(
        (double) shares.getSum() * 1000 / (double) length.toMillis(),
        Sample.percentile(millis, 50),
        Sample.percentile(millis, 99),
        tallies.stream().mapToInt(Tally::refused).sum(),
        shares.getMin() / shares.getAverage(),
        shares.getMax() / shares.getAverage(),
        (double) requests / millis.length);
  }
}
