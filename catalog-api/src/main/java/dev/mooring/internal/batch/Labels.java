package dev.mooring.internal.batch;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Finds the summary that names a snapshot's loads. */
public final class Labels {
  private Labels() {}

  /** The snapshot that this one is a copy of. */
  public static Optional<Long> sourceId(Snapshot snapshot) {
    return Optional.ofNullable(own(snapshot).get(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP))
        .filter(id -> id.matches("-?\\d{1,19}"))
        .map(id -> new BigInteger(id).longValue());
  }

  /**
   * A cherry-picked copy lacks the labels, but names the snapshot that has them. Empty if that has
   * expired.
   */
  static Optional<Snapshot> original(TableMetadata table, Snapshot snapshot) {
    Long source = sourceId(snapshot).orElse(null);
    return source == null || source == snapshot.snapshotId() || isLabelled(snapshot)
        ? Optional.of(snapshot)
        : Optional.ofNullable(table.snapshot(source)).flatMap(found -> original(table, found));
  }

  /** The summary of the snapshot's original. */
  static Map<String, String> of(TableMetadata table, Snapshot snapshot) {
    return original(table, snapshot).map(Labels::own).orElse(Map.of());
  }

  static Map<String, String> own(Snapshot snapshot) {
    return Objects.requireNonNullElse(snapshot.summary(), Map.of());
  }

  /** The rest of each key that has this prefix. */
  static Stream<String> jobs(Map<String, String> summary, String prefix) {
    return summary.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()));
  }

  static Iterable<Snapshot> ancestors(TableMetadata table, @Nullable Snapshot head) {
    return head == null ? List.of() : SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot);
  }

  private static boolean isLabelled(Snapshot snapshot) {
    Map<String, String> summary = own(snapshot);
    return Stream.concat(JobBatch.jobsIn(summary), SpanText.RANGES.jobsIn(summary))
        .findAny()
        .isPresent();
  }
}
