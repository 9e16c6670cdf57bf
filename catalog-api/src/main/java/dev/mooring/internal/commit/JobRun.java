package dev.mooring.internal.commit;

import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * One {@code LoadJob} object's commits. A failed submission ends the run for good: its caller may
 * not have noticed yet, and the next load would pass over the rows that are missing.
 */
public final class JobRun {
  private final String job;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  public JobRun(String job) {
    this.job = job;
  }

  String job() {
    return job;
  }

  void end(Throwable cause) {
    failure.compareAndSet(null, cause);
  }

  /** Null while the run goes on. */
  @Nullable CommitFailedException refusal() {
    Throwable cause = failure.get();
    return cause == null
        ? null
        : new CommitFailedException(
            cause,
            "Nothing was committed: an earlier submission of job %s did not succeed. Call LoadJob.of again, and resume from its last batch or its positions",
            job);
  }
}
