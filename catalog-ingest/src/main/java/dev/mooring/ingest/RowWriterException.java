package dev.mooring.ingest;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A {@link RowWriter} has stopped for good, for the reason that {@link #getCause()} gives. It has
 * discarded the rows that it had not committed.
 */
public final class RowWriterException extends RuntimeException {
  /** What is known once all of a failed writer's work has ended. */
  record Report(
      String table,
      Throwable cause,
      boolean outcomeUnknown,
      long committedRows,
      @Nullable Map<String, Long> resumeAt)
      implements Serializable {}

  private final Report report;

  RowWriterException(Report report) {
    super(describe(report), report.cause());
    this.report = report;
  }

  /** Whether the rows after {@link #committedRows()} were in a commit that may have applied. */
  public boolean outcomeUnknown() {
    return report.outcomeUnknown();
  }

  /** How many rows this writer is known to have committed. They are the first that it accepted. */
  public long committedRows() {
    return report.committedRows();
  }

  /**
   * Where a new writer must start each source. Empty if the writer had no job, or could not read
   * the table: a new writer's {@link RowWriter#positions()} then tells.
   */
  public Optional<Map<String, Long>> resumeAt() {
    return Optional.ofNullable(report.resumeAt());
  }

  private static String describe(Report report) {
    return "The writer of %s has stopped after committing %d rows. %s. %sCause: %s"
        .formatted(
            report.table(),
            report.committedRows(),
            report.outcomeUnknown()
                ? "Its next commit may have applied too, and later rows are discarded"
                : "Later rows are discarded",
            report.resumeAt() == null ? "" : "Resume at " + report.resumeAt() + ". ",
            report.cause());
  }
}
