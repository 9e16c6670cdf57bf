package dev.mooring.internal.batch;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * One numbered batch of a job, and its stored form. Its snapshot's summary names it, which is how
 * it travels on a branch. Once on main it is also in a table property, which outlives expiry; the
 * property changes only in a commit that moves main, since a REST server can pin only refs.
 */
public record JobBatch(String job, long number) implements Load {
  private static final String JOB = "mooring.job";
  private static final String NUMBER = "mooring.batch";
  private static final String SHARED_BY_JOB = "mooring.batches.";
  private static final String LAST_OF_JOB = "mooring.last-batch.";

  static List<JobBatch> allOf(TableMetadata table, Snapshot snapshot) {
    Map<String, String> summary = Labels.of(table, snapshot);
    return jobsIn(summary).flatMap(job -> in(summary, job).stream()).toList();
  }

  static Stream<String> jobsIn(Map<String, String> summary) {
    return Stream.concat(Stream.ofNullable(summary.get(JOB)), Labels.jobs(summary, SHARED_BY_JOB));
  }

  /** Every job that has a batch on main, perhaps more than once. */
  public static Stream<String> jobsOn(TableMetadata table) {
    Stream.Builder<String> jobs = Stream.builder();
    Labels.jobs(table.properties(), LAST_OF_JOB).forEach(jobs);
    for (Snapshot snapshot : Labels.ancestors(table, table.currentSnapshot())) {
      jobsIn(Labels.of(table, snapshot)).forEach(jobs);
    }
    return jobs.build();
  }

  /** The job's first batch in a snapshot, and its last if that is another. */
  static List<JobBatch> in(Map<String, String> summary, String job) {
    if (job.equals(summary.get(JOB))) {
      return List.of(new JobBatch(job, parse(NUMBER, summary.get(NUMBER))));
    }
    String key = SHARED_BY_JOB + job;
    String shared = summary.get(key);
    return shared == null
        ? List.of()
        : Arrays.stream(shared.split("\\.\\.", 2))
            .map(number -> new JobBatch(job, parse(key, number)))
            .distinct()
            .toList();
  }

  public static String property(String job) {
    return LAST_OF_JOB + job;
  }

  /** The job's last batch on main, also if another engine brought it there. */
  public static OptionalLong last(TableMetadata table, String job) {
    String stored = table.properties().get(property(job));
    LongStream recorded =
        stored == null ? LongStream.empty() : LongStream.of(parse(property(job), stored));
    return LongStream.concat(recorded, newestFrom(table, table.currentSnapshot(), job).stream())
        .max();
  }

  /** The job's last batch up to a snapshot. Labelled ones come in order, but copies in any. */
  static OptionalLong newestFrom(TableMetadata table, @Nullable Snapshot head, String job) {
    LongStream.Builder numbers = LongStream.builder();
    for (Snapshot snapshot : Labels.ancestors(table, head)) {
      List<JobBatch> batches = in(Labels.of(table, snapshot), job);
      batches.forEach(found -> numbers.add(found.number));
      if (!batches.isEmpty() && !in(Labels.own(snapshot), job).isEmpty()) {
        break;
      }
    }
    return numbers.build().max();
  }

  /** For the summary of a snapshot that it has to itself. */
  public Map<String, String> label() {
    return Map.of(JOB, job, NUMBER, Long.toString(number));
  }

  /** Mooring 0.1.0 ignores this key. It would take the other label for a snapshot's only batch. */
  Map<String, String> sharedLabel(JobBatch last) {
    return Map.of(SHARED_BY_JOB + job, number + ".." + last.number);
  }

  /** Whether this batch or a later one counts as loaded, on main or on the branch. */
  boolean isDone(TableMetadata table, String branch) {
    SnapshotRef ref = branch.equals(SnapshotRef.MAIN_BRANCH) ? null : table.ref(branch);
    return isCoveredBy(last(table, job))
        || (ref != null && isCoveredBy(newestFrom(table, table.snapshot(ref.snapshotId()), job)));
  }

  /** Records that it has reached main. */
  public TableMetadata mark(TableMetadata table) {
    return TableMetadata.buildFrom(table)
        .setProperties(Map.of(property(job), Long.toString(number)))
        .build();
  }

  boolean isCoveredBy(OptionalLong last) {
    return last.isPresent() && last.getAsLong() >= number;
  }

  @Override
  public String toString() {
    return "batch " + number + " of job " + job;
  }

  private static long parse(String what, @Nullable String value) {
    try {
      return Long.parseLong(value);
    } catch (NumberFormatException e) {
      throw new ValidationException("%s must be a batch number, but is %s", what, value);
    }
  }
}
