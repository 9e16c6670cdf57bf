package dev.mooring.internal.files;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;

/**
 * The manifests of all of a table's snapshots. Kept from one expiry to the next, it spares reading
 * every manifest list again, since a list never changes. For one thread at a time.
 */
public final class ManifestIndex {
  private record Holding(ManifestFile manifest, String list) {}

  /** The lists that were read, in that order. */
  private final List<String> lists = new ArrayList<>();

  /** Each manifest, by its path, with the last of those lists that names it. */
  private final Map<String, Holding> holdings = new LinkedHashMap<>();

  /** Forgets all other snapshots, and returns those of these that must still be added. */
  List<Snapshot> missingOf(List<Snapshot> snapshots) {
    Set<String> retained =
        snapshots.stream().map(ManifestIndex::listOf).collect(Collectors.toSet());
    // A list that is gone may have been the last to name a manifest that an earlier one names too.
    int valid = lists.size();
    while (valid > 0 && retained.contains(lists.get(valid - 1))) {
      valid--;
    }
    lists.subList(0, valid).clear();
    Set<String> known = new HashSet<>(lists);
    holdings.values().removeIf(holding -> !known.contains(holding.list()));
    return snapshots.stream().filter(each -> !known.contains(listOf(each))).toList();
  }

  void add(Snapshot snapshot, List<ManifestFile> manifests) {
    String list = listOf(snapshot);
    manifests.forEach(manifest -> holdings.put(manifest.path(), new Holding(manifest, list)));
    lists.add(list);
  }

  List<ManifestFile> manifests() {
    return holdings.values().stream().map(Holding::manifest).toList();
  }

  private static String listOf(Snapshot snapshot) {
    return snapshot.manifestListLocation() + "#" + snapshot.snapshotId();
  }
}
