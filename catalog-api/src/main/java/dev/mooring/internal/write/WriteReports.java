package dev.mooring.internal.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mooring.WriteReport;
import dev.mooring.WriteReporter;
import dev.mooring.internal.env.Throwables;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.metrics.MetricsReporter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the user's reporter of each write, and of each call that failed before its write. */
public final class WriteReports {
  private static final Logger LOG = LoggerFactory.getLogger(WriteReports.class);

  /** A reporter whose own write fails would otherwise be told of that, and write again. */
  private static final ThreadLocal<Boolean> IN_REPORTER = ThreadLocal.withInitial(() -> false);

  private record Report(
      String catalog,
      String description,
      List<TableIdentifier> names,
      int groupSize,
      WriteReport.Result result,
      boolean wasInDoubt,
      int resends,
      Duration duration,
      List<Duration> waits,
      int queueLength,
      Duration pacingDelay,
      OptionalInt snapshotCount,
      OptionalLong metadataBytes)
      implements WriteReport {}

  /** How a write ended. */
  record Ending(WriteReport.Result result, boolean wasInDoubt, int resends, Duration duration) {}

  private final String catalog;
  private final MetricsReporter reporter;

  /** Keeps the layers that a failure passes through from reporting it again. */
  private final Cache<Throwable, Boolean> reported =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  WriteReports(String catalog, MetricsReporter reporter) {
    this.catalog = catalog;
    this.reporter = reporter;
  }

  /** Runs a call that changes the catalog, and reports its failure unless its write has. */
  public <T> T watch(String what, List<TableIdentifier> names, Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException failure) {
      if (!hasReported(failure)) {
        unsent(what, names, SwapFigures.NO_COMMIT, failure);
      }
      throw failure;
    }
  }

  /** As {@link #watch}, for a call with no result. */
  public void watch(String what, List<TableIdentifier> names, Runnable call) {
    watch(
        what,
        names,
        () -> {
          call.run();
          return true;
        });
  }

  /** Reports, on this thread, a failure that no send accounts for. */
  public void unsent(
      String what, List<TableIdentifier> names, SwapFigures figures, Throwable failure) {
    boolean unknown = failure instanceof CommitStateUnknownException;
    WriteReport.Result result = unknown ? WriteReport.Result.UNKNOWN : WriteReport.Result.FAILED;
    noteReported(failure);
    if (!IN_REPORTER.get()) {
      deliver(what, names, figures, new Ending(result, unknown, 0, Duration.ZERO), Runnable::run);
    }
  }

  public boolean hasReported(Throwable failure) {
    return reported.getIfPresent(failure) != null;
  }

  void noteReported(Throwable failure) {
    reported.put(failure, true);
  }

  void deliver(
      String what, List<TableIdentifier> names, SwapFigures figures, Ending end, Executor thread) {
    WriteReport report =
        new Report(
            catalog,
            what,
            names,
            figures.groupSize(),
            end.result(),
            end.wasInDoubt(),
            end.resends(),
            end.duration(),
            figures.waits().get(),
            figures.queueLength(),
            figures.pacingDelay(),
            figures.snapshotCount(),
            figures.metadataBytes());
    LOG.debug("{}", report);
    if (reporter instanceof WriteReporter interested) {
      thread.execute(() -> tell(interested, report));
    }
  }

  private static void tell(WriteReporter reporter, WriteReport report) {
    boolean outer = IN_REPORTER.get();
    IN_REPORTER.set(true);
    Throwables.runOrWarn(
        () -> reporter.reportWrite(report),
        "The reporter failed on the request to {}",
        report.description());
    IN_REPORTER.set(outer);
  }
}
