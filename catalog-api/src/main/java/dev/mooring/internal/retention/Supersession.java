package dev.mooring.internal.retention;

import dev.mooring.internal.batch.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/**
 * When each of a table's snapshots was superseded: when the last snapshot was built on it or copied
 * from it, or main moved away from it. Until then a reader could take it for current.
 */
public final class Supersession {
  /** Nothing records when a ref was removed, so a snapshot with no successor counts from here. */
  private final Map<Long, Long> firstSeenWithoutRef = new HashMap<>();

  /**
   * A table's snapshots, parents before children, each with a time no earlier than its parent's.
   */
  synchronized Map<Long, Long> timesIn(TableMetadata table, long now) {
    Map<Long, Long> recorded = recordedIn(table);
    Set<Long> heads =
        table.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
    firstSeenWithoutRef.keySet().removeIf(id -> table.snapshot(id) == null || heads.contains(id));

    List<Snapshot> oldestFirst = new ArrayList<>(table.snapshots());
    oldestFirst.sort(Comparator.comparingLong(Snapshot::sequenceNumber));
    Map<Long, Long> times = new LinkedHashMap<>();
    for (Snapshot snapshot : oldestFirst) {
      long id = snapshot.snapshotId();
      Long time = recorded.get(id);
      if (time == null) {
        time =
            heads.contains(id)
                ? now
                : firstSeenWithoutRef.computeIfAbsent(id, key -> table.lastUpdatedMillis());
      }
      times.put(id, Math.max(time, times.getOrDefault(snapshot.parentId(), time)));
    }
    return times;
  }

  private static Map<Long, Long> recordedIn(TableMetadata table) {
    Map<Long, Long> times = new HashMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      Stream.concat(Stream.ofNullable(snapshot.parentId()), Labels.sourceId(snapshot).stream())
          .forEach(older -> times.merge(older, snapshot.timestampMillis(), Math::max));
    }
    List<HistoryEntry> log = table.snapshotLog();
    for (int i = 1; i < log.size(); i++) {
      times.merge(log.get(i - 1).snapshotId(), log.get(i).timestampMillis(), Math::max);
    }
    return times;
  }
}
