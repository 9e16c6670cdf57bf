package dev.mooring.internal.retention;

import dev.mooring.internal.batch.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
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
 * from it, or a ref last left it. Until then a reader could take it for current.
 */
public final class Supersession {
  private final Map<Long, Long> times = new LinkedHashMap<>();
  private final Set<Long> unrecorded = new HashSet<>();

  Supersession(TableMetadata table, long now) {
    Map<Long, Long> recorded = recordedIn(table);
    Set<Long> heads = headsOf(table);
    List<Snapshot> oldestFirst = new ArrayList<>(table.snapshots());
    oldestFirst.sort(Comparator.comparingLong(Snapshot::sequenceNumber));
    for (Snapshot snapshot : oldestFirst) {
      long id = snapshot.snapshotId();
      if (!recorded.containsKey(id) && !heads.contains(id)) {
        unrecorded.add(id);
      }
      long time = recorded.getOrDefault(id, heads.contains(id) ? now : table.lastUpdatedMillis());
      times.put(id, Math.max(time, times.getOrDefault(snapshot.parentId(), time)));
    }
  }

  /** Adds the time to a commit that takes a tag or branch away from a snapshot. */
  public static TableMetadata recordReleases(TableMetadata before, TableMetadata after, long now) {
    Set<Long> released = headsOf(before);
    released.removeAll(headsOf(after));
    // The snapshot log tells when main moves.
    Stream.ofNullable(before.currentSnapshot()).forEach(main -> released.remove(main.snapshotId()));
    if (!released.isEmpty()) {
      after.snapshots().stream()
          .filter(snapshot -> before.snapshot(snapshot.snapshotId()) == null)
          .flatMap(Supersession::supersededBy)
          .forEach(released::remove);
    }
    Map<String, String> stamps =
        released.stream()
            .filter(id -> after.snapshot(id) != null)
            .collect(Collectors.toMap(Stamp.RELEASED::key, id -> Long.toString(now)));
    return stamps.isEmpty() ? after : TableMetadata.buildFrom(after).setProperties(stamps).build();
  }

  /** Parents before children, each with a time no earlier than its parent's. */
  Map<Long, Long> times() {
    return times;
  }

  /** Whether its time is only the table's last change, which the next commit would push back. */
  boolean isUnrecorded(long snapshotId) {
    return unrecorded.contains(snapshotId);
  }

  private static Map<Long, Long> recordedIn(TableMetadata table) {
    Map<Long, Long> times = new HashMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      supersededBy(snapshot)
          .forEach(older -> times.merge(older, snapshot.timestampMillis(), Math::max));
      Stamp.RELEASED
          .of(table, snapshot.snapshotId())
          .ifPresent(time -> times.merge(snapshot.snapshotId(), time, Math::max));
    }
    List<HistoryEntry> log = table.snapshotLog();
    for (int i = 1; i < log.size(); i++) {
      times.merge(log.get(i - 1).snapshotId(), log.get(i).timestampMillis(), Math::max);
    }
    return times;
  }

  static Stream<Long> supersededBy(Snapshot snapshot) {
    return Stream.concat(
        Stream.ofNullable(snapshot.parentId()), Labels.sourceId(snapshot).stream());
  }

  private static Set<Long> headsOf(TableMetadata table) {
    return table.refs().values().stream()
        .map(SnapshotRef::snapshotId)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
