package dev.mooring.internal.write;

import dev.mooring.WriteReport;
import dev.mooring.internal.env.Backoff;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.store.TuningProperties;
import dev.mooring.spi.CheckingStore;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.metrics.MetricsReporter;

/** Sends writes, has each one's outcome settled, and reports it. */
public final class StoreWriter {
  private static final String SETTLE_TIMEOUT = TableProperties.COMMIT_STATUS_CHECKS_TOTAL_WAIT_MS;

  private final Environment env;
  private final StoreClient store;
  private final Settings settings;
  private final WriteReports reports;
  private final Duration settleTimeout;

  public StoreWriter(
      Environment env, StoreClient store, Settings settings, MetricsReporter reporter) {
    this.env = env;
    this.store = store;
    this.settings = settings;
    this.reports = new WriteReports(settings.catalogName(), reporter);
    this.settleTimeout = settings.millis(SETTLE_TIMEOUT, Duration.ofMinutes(1));
  }

  public WriteReports reports() {
    return reports;
  }

  /** An id for a request. */
  public UUID newId() {
    return env.newUuid();
  }

  /** How long to look for evidence. A table's own property outranks the catalog's setting. */
  public Duration settleTimeout(Metadata metadata) {
    return TuningProperties.millis(metadata.properties(), SETTLE_TIMEOUT, settleTimeout);
  }

  /**
   * Returns the proof that the write applied, or nothing if it met a conflict that is worth a
   * retry.
   *
   * @param reporting runs the call to the user's reporter, if there is one
   * @throws CommitStateUnknownException if the outcome cannot be told; any other exception means
   *     that the write did not and cannot apply
   */
  public Optional<Outcome.Applied> send(
      StoreWrite write, SwapFigures figures, Duration timeout, Executor reporting) {
    Settlement settlement = new Settlement(env, store, settings, write, timeout);
    long began = env.nanoTime();
    WriteReport.Result result = WriteReport.Result.FAILED;
    Outcome.Rejected rejected;
    try {
      Outcome outcome = settlement.run();
      if (outcome instanceof Outcome.Applied applied) {
        result = WriteReport.Result.APPLIED;
        return Optional.of(applied);
      }
      rejected = (Outcome.Rejected) outcome;
      if (rejected.refusal().isPresent()) {
        throw rejected.refusal().get();
      }
      result = WriteReport.Result.CONFLICT;
    } catch (RuntimeException e) {
      result = e instanceof CommitStateUnknownException ? WriteReport.Result.UNKNOWN : result;
      reports.noteReported(e);
      throw e;
    } finally {
      boolean inDoubt = settlement.wasInDoubt() || result == WriteReport.Result.UNKNOWN;
      reports.deliver(
          write.what(),
          write.names(),
          figures,
          new WriteReports.Ending(result, inDoubt, settlement.resends(), env.since(began)),
          reporting);
    }
    write.checkRetryable(
        store.as(CheckingStore.class).flatMap(server -> server.accountOf(rejected)));
    return Optional.empty();
  }

  /** For a write that one caller sends on its own thread. */
  Optional<Outcome.Applied> send(StoreWrite write) {
    return send(write, Optional.empty());
  }

  /** The same for a table or view whose own properties may say how long to settle. */
  Optional<Outcome.Applied> send(StoreWrite write, Optional<Metadata> subject) {
    return send(
        write,
        SwapFigures.NO_COMMIT,
        subject.map(this::settleTimeout).orElse(settleTimeout),
        Runnable::run);
  }

  /**
   * Repeats an attempt until it has a result, or until the store has reported conflicts too long.
   */
  <T> T retry(String what, Supplier<Optional<T>> attempt) {
    Backoff backoff = store.backoff();
    do {
      Optional<T> result = attempt.get();
      if (result.isPresent()) {
        return result.get();
      }
    } while (backoff.pause());
    throw CatalogErrors.gaveUp(store, what);
  }

  /** The same for a whole call that changes no table or view, whose failure is reported. */
  <T> T retryWatched(String what, Supplier<Optional<T>> attempt) {
    return reports.watch(what, List.of(), () -> retry(what, attempt));
  }

  /** Sends what the plan makes of each fresh read. Returns false once it finds nothing to do. */
  boolean retryPlanned(String what, Supplier<Optional<StoreWrite>> plan) {
    return retryWatched(
        what,
        () -> plan.get().map(write -> send(write).map(applied -> true)).orElse(Optional.of(false)));
  }
}
