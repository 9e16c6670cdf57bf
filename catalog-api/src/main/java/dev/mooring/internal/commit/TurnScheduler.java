package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Settings;
import dev.mooring.spi.TurnStore;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a lane may start an attempt, so that other processes get their share. It only
 * schedules: whatever goes wrong here, the lane goes on. For the thread that serves the lane.
 */
final class TurnScheduler {
  private static final Logger LOG = LoggerFactory.getLogger(TurnScheduler.class);

  /** From a turn's first win, which is slow because it follows reading the rivals' files. */
  private static final Duration BACKEND_TURN = Duration.ofMillis(80);

  private static final Duration LONGEST_WITHOUT_A_WIN = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  /** After waiting in vain. A stalled holder must cost one wait, not one for each commit. */
  private static final Duration WITHOUT_TURNS = Duration.ofSeconds(30);

  record Options(Duration interval, boolean turnFile, Settings settings) {
    static Options of(Settings settings) {
      return new Options(
          settings.millis("commit.min-interval-ms", Duration.ZERO),
          settings.flag("commit.turn-file", true),
          settings);
    }
  }

  private final Environment env;
  private final StoreClient store;
  private final Options options;
  private final @Nullable TurnFile file;
  private TurnStore.@Nullable Turn turn;
  private long turnEnd;
  private boolean hasWonThisTurn;
  private long nextAttempt;
  private long nextRequest;
  private int lossesInARow;

  TurnScheduler(Environment env, StoreClient store, Options options) {
    this.env = env;
    this.store = store;
    this.options = options;
    this.file =
        options.turnFile() && store.as(TurnStore.class).isEmpty()
            ? new TurnFile(env, store::checkOpen)
            : null;
    this.nextAttempt = env.nanoTime();
    this.nextRequest = nextAttempt;
  }

  /**
   * Waits. A retry leaves no new gap: a rival that never pauses would fill each one, and win again.
   *
   * @param alone whether the commit is to this table only
   */
  void await(CommitPart part, boolean isRetry, boolean alone) {
    LoadedMetadata latest = part.lane().latest();
    if (!latest.exists() || latest.metadata().kind() != Kind.TABLE) {
      return;
    }
    try {
      if (!options.interval().isZero() && !isRetry) {
        leaveGap(part.lane());
      }
      if (isPast(nextRequest) && (alone || lossesInARow > 0)) {
        takeTurn(part);
      }
    } catch (Throwable e) {
      // The attempt meets the same trouble, and reports it.
      LOG.debug("Cannot schedule a commit to {}", part.lane().name(), options.settings().redact(e));
    }
  }

  void won() {
    lossesInARow = 0;
    nextAttempt = env.nanoTime() + options.interval().toNanos();
    if (!hasWonThisTurn) {
      hasWonThisTurn = true;
      turnEnd = env.nanoTime() + (file == null ? BACKEND_TURN : TurnFile.TURN).toNanos();
    }
  }

  /** Returns how many races the lane has lost in a row. */
  int lost() {
    if (lossesInARow > 0) {
      noteRivals();
    }
    return ++lossesInARow;
  }

  void noteRivals() {
    if (file != null) {
      file.noteRivals();
    }
  }

  void passIfOver() {
    if (!options.interval().isZero() || isPast(turnEnd)) {
      pass();
    }
  }

  void pass() {
    TurnStore.Turn held = turn;
    turn = null;
    try {
      if (held != null) {
        held.close();
      }
    } catch (Throwable e) {
      LOG.warn("Cannot pass on a table's turn", options.settings().redact(e));
    }
  }

  /** Counting from anyone's last commit puts several processes in step, so their gaps coincide. */
  private void leaveGap(Lane lane) {
    env.sleep(Duration.ofNanos(nextAttempt - env.nanoTime()));
    long quiet = Math.max(0, env.currentTimeMillis() - lane.refresh().table().lastUpdatedMillis());
    env.sleep(options.interval().minusMillis(quiet));
  }

  private void takeTurn(CommitPart part) {
    // A file's writers can overwrite each other, so a holder that loses must look again.
    if (turn != null && (file == null || lossesInARow == 0)) {
      return;
    }
    store.checkOpen();
    long asked = env.nanoTime();
    Optional<TurnStore.Turn> given =
        file != null
            ? file.takeTurn(part.files(), part.lane().latest().metadata())
            : store
                .as(TurnStore.class)
                .flatMap(turns -> turns.takeTurn(part.lane().name(), LONGEST_WAIT));
    if (turn == null) {
      hasWonThisTurn = false;
      turnEnd = env.nanoTime() + LONGEST_WITHOUT_A_WIN.toNanos();
    }
    turn = given.orElse(null);
    if (turn == null && isPast(asked + LONGEST_WAIT.toNanos() / 2)) {
      LOG.warn(
          "No turn at {} came in {} s; committing without",
          part.lane().name(),
          env.since(asked).toSeconds());
      nextRequest = env.nanoTime() + WITHOUT_TURNS.toNanos();
    }
  }

  private boolean isPast(long nanoTime) {
    return env.nanoTime() - nanoTime >= 0;
  }
}
