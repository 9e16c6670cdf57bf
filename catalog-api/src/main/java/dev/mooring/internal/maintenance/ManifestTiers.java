package dev.mooring.internal.maintenance;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;

/**
 * Chooses manifests to merge. Only those of like size are merged, so an entry is rewritten once for
 * each tier, and the cost of an append does not grow with the table.
 */
final class ManifestTiers {
  /** How many manifests fill a tier, and how many times larger those of the next are. */
  static final int FAN_IN = 16;

  private static final int MOST_AT_ONCE = 1024;

  private record Tier(int level, int specId) {}

  private ManifestTiers() {}

  /** What one step may take from each full tier, smallest first. */
  static List<List<ManifestFile>> due(List<ManifestFile> manifests, long targetBytes) {
    Map<String, Long> uses =
        manifests.stream()
            .collect(Collectors.groupingBy(ManifestFile::path, Collectors.counting()));
    Map<Tier, List<ManifestFile>> tiers =
        new TreeMap<>(Comparator.comparingInt(Tier::level).thenComparingInt(Tier::specId));
    for (ManifestFile manifest : manifests) {
      // Iceberg checks a merge by the counts, and tells manifests apart by their paths.
      if (manifest.length() < targetBytes / 2
          && manifest.addedFilesCount() != null
          && manifest.existingFilesCount() != null
          && uses.getOrDefault(manifest.path(), 0L) == 1) {
        int entries = manifest.addedFilesCount() + manifest.existingFilesCount();
        tiers
            .computeIfAbsent(
                new Tier(level(entries), manifest.partitionSpecId()), tier -> new ArrayList<>())
            .add(manifest);
      }
    }
    return tiers.values().stream()
        .filter(tier -> tier.size() >= FAN_IN)
        .map(tier -> bounded(tier, targetBytes))
        .toList();
  }

  private static int level(int entries) {
    return entries < FAN_IN ? 0 : 1 + level(entries / FAN_IN);
  }

  /** The oldest, up to about two full manifests' worth. */
  private static List<ManifestFile> bounded(List<ManifestFile> newestFirst, long targetBytes) {
    int from = newestFirst.size();
    long bytes = 0;
    while (from > 0 && newestFirst.size() - from < MOST_AT_ONCE && bytes / 2 < targetBytes) {
      bytes += newestFirst.get(--from).length();
    }
    return newestFirst.subList(from, newestFirst.size());
  }
}
