package dev.mooring.internal.batch;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** What a job says of a commit, by which a second try at it is recognised. */
public sealed interface Load permits JobBatch, JobRanges {
  /** The name becomes part of a property's key, which a Hive Metastore limits to 256. */
  int LONGEST_JOB_NAME = 200;

  String job();

  /** The loads whose rows a snapshot added. */
  static List<Load> allOf(TableMetadata table, Snapshot snapshot) {
    return Stream.<Load>concat(
            JobBatch.allOf(table, snapshot).stream(), JobRanges.allOf(table, snapshot).stream())
        .toList();
  }

  static void checkJobName(String name) {
    if (name.isBlank() || name.length() > LONGEST_JOB_NAME) {
      throw new IllegalArgumentException(
          "A job's name has 1 to " + LONGEST_JOB_NAME + " characters");
    }
  }
}
