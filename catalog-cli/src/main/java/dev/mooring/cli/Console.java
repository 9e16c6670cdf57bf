package dev.mooring.cli;

import dev.mooring.spi.Settings;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Standard output for results; standard error for progress, the log's warnings and the error. What
 * goes there is one line each, with no secret and no control character.
 */
final class Console implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final int PROGRESS_WIDTH = 70;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter out;
  private final PrintWriter err;
  private final List<Settings> secrets = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
  private final Logger log = Logger.getLogger("");
  private final long began = System.nanoTime();
  private volatile String step = "";
  private boolean showsProgress;

  @SuppressWarnings("FutureReturnValueIgnored")
  Console(PrintWriter out, PrintWriter err, boolean isTerminal) {
    this.out = out;
    this.err = err;
    Stream.of(log.getHandlers()).forEach(log::removeHandler);
    log.setLevel(Level.WARNING);
    log.addHandler(new LogLines());
    if (isTerminal) {

      ticker.scheduleWithFixedDelay(
          this::tick, 2 * TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  PrintWriter out() {
    return out;
  }

  void mask(Settings settings) {
    secrets.add(settings);
  }

  /** Shown on a terminal, once the command has run for a second. Empty for nothing. */
  void progress(String newStep) {
    step = newStep;
  }

  synchronized void print(String text) {
    endProgress();
    out.print(text);
    out.flush();
  }

  synchronized void error(String message) {
    endProgress();
    line("mooring: " + message);
  }

  String masked(String text) {
    String result = Settings.of("", Map.of()).redact(text);
    for (Settings settings : secrets) {
      result = settings.redact(result);
    }
    return result;
  }

  @Override
  public synchronized void close() {
    endProgress();
    ticker.shutdownNow();
    Stream.of(log.getHandlers()).forEach(log::removeHandler);
    out.flush();
  }

  synchronized void tick() {
    if (!step.isEmpty()) {
      long seconds = Duration.ofNanos(System.nanoTime() - began).toSeconds();
      String text = Printable.of(masked(step));
      err.print(
          CLEAR_LINE
              + seconds
              + " s  "
              + text.substring(0, Math.min(text.length(), PROGRESS_WIDTH)));
      err.flush();
      showsProgress = true;
    }
  }

  private void endProgress() {
    step = "";
    clearProgress();
  }

  private void clearProgress() {
    if (showsProgress) {
      err.print(CLEAR_LINE);
      err.flush();
      showsProgress = false;
    }
  }

  private synchronized void line(String text) {
    clearProgress();
    err.println(Printable.of(masked(text)));
    err.flush();
  }

  private final class LogLines extends Handler {
    @Override
    public void publish(LogRecord entry) {
      if (entry.getLevel().intValue() < Level.WARNING.intValue()) {
        return;
      }
      String cause = entry.getThrown() == null ? "" : ": " + Failures.explain(entry.getThrown());
      line("warning: " + entry.getMessage() + cause);
    }

    @Override
    public void flush() {}

    /** The JVM's shutdown takes every handler off, while a server is still finishing its work. */
    @Override
    public void close() {
      log.addHandler(this);
    }
  }
}
