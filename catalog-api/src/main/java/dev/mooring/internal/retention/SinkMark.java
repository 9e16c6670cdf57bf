package dev.mooring.internal.retention;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The newest snapshot in which a Flink or Kafka Connect sink has recorded its progress. After a
 * restart the sink walks back to it from the head of its branch, and without it can commit twice.
 *
 * @param path from the head of the branch back to the snapshot
 */
public record SinkMark(String sink, List<Snapshot> path) {
  private static final String FLINK_CHECKPOINT = "flink.max-committed-checkpoint-id";
  private static final String CONNECT_OFFSETS = "kafka.connect.offsets.";

  /** One for each sink on the branch. */
  static List<SinkMark> onBranch(TableMetadata table, long head) {
    List<Snapshot> lineage = RefRetention.lineage(table, head);
    Map<String, SinkMark> newest = new LinkedHashMap<>();
    for (int i = 0; i < lineage.size(); i++) {
      for (String sink : sinksIn(lineage.get(i))) {
        newest.putIfAbsent(sink, new SinkMark(sink, lineage.subList(0, i + 1)));
      }
    }
    return List.copyOf(newest.values());
  }

  public Snapshot snapshot() {
    return path.get(path.size() - 1);
  }

  private static List<String> sinksIn(Snapshot snapshot) {
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    List<String> sinks = new ArrayList<>();
    for (String key : summary.keySet()) {
      if (key.equals(FLINK_CHECKPOINT)) {
        sinks.add(
            "Flink job %s, operator %s"
                .formatted(summary.get("flink.job-id"), summary.get("flink.operator-id")));
      } else if (key.startsWith(CONNECT_OFFSETS)) {
        sinks.add("Kafka Connect sink " + key.substring(CONNECT_OFFSETS.length()));
      }
    }
    return sinks;
  }
}
