package dev.mooring.internal.files;

import dev.mooring.internal.location.Locations;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * Finds the files of expired snapshots, once a fresh and complete read has shown that no retained
 * snapshot needs them. If that read fails, it throws.
 */
public final class ExpiredFiles {
  private final SnapshotReader reader;
  private final ManifestIndex index;
  private final boolean keepDataFiles;

  public ExpiredFiles(SnapshotReader reader, ManifestIndex index, boolean keepDataFiles) {
    this.reader = reader;
    this.index = index;
    this.keepDataFiles = keepDataFiles;
  }

  /**
   * Takes the table before the expiry, the snapshots that went, and a read of the table now.
   *
   * @return data files, then manifests, then the rest. Deleted in that order, what a crash leaves
   *     can still be traced
   */
  public List<Collection<String>> find(
      TableMetadata before, List<Snapshot> expired, Supplier<TableMetadata> fresh) {
    return SnapshotReader.onFresh(
        fresh,
        now ->
            now.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)
                ? findUnneeded(before, expired, now)
                : List.of());
  }

  private List<Collection<String>> findUnneeded(
      TableMetadata before, List<Snapshot> expired, TableMetadata now) {
    List<ManifestFile> live = reader.allManifests(now.snapshots(), index);
    Set<String> livePaths = live.stream().map(ManifestFile::path).collect(Collectors.toSet());
    Set<String> liveKeys = livePaths.stream().map(ExpiredFiles::key).collect(Collectors.toSet());

    Set<Long> handedOn = withAllFilesInAChild(before);
    Map<String, ManifestFile> dead = new LinkedHashMap<>();
    Set<ManifestFile> withLostFiles = new LinkedHashSet<>();
    reader.readEach(
        expired,
        unlessGone(reader::manifests),
        (snapshot, manifests) -> {
          for (ManifestFile manifest : manifests) {
            String path = manifest.path();
            if (dead.containsKey(path)
                || !(livePaths.contains(path) || liveKeys.contains(key(path)))) {
              dead.put(path, manifest);
              if (!keepDataFiles && !handedOn.contains(snapshot.snapshotId())) {
                withLostFiles.add(manifest);
              }
            }
          }
        });

    Map<String, String> data = Collections.synchronizedMap(new LinkedHashMap<>());
    reader.readEach(
        withLostFiles,
        unlessGone(manifest -> reader.liveFiles(manifest, before)),
        (manifest, files) -> files.forEach(file -> data.put(key(file), file)));
    reader.readEach(
        data.isEmpty() ? List.<ManifestFile>of() : live,
        manifest -> data.isEmpty() ? List.<String>of() : reader.liveFiles(manifest, now),
        (manifest, files) -> files.forEach(file -> data.remove(key(file))));

    Map<String, String> rest = new LinkedHashMap<>();
    SnapshotReader.listsAndStatistics(before, expired).forEach(file -> rest.put(key(file), file));
    SnapshotReader.listsAndStatistics(now, now.snapshots()).forEach(file -> rest.remove(key(file)));
    return List.of(data.values(), dead.keySet(), rest.values());
  }

  /**
   * These snapshots' data files are looked at when that child expires, so that a table which only
   * grows reads no manifest here. A summary that is wrong only keeps more.
   */
  private static Set<Long> withAllFilesInAChild(TableMetadata table) {
    Set<Long> parents = new HashSet<>();
    for (Snapshot child : table.snapshots()) {
      boolean keepsRows =
          DataOperations.APPEND.equals(child.operation())
              || DataOperations.REPLACE.equals(child.operation());
      if (keepsRows
          && child.summary() != null
          && !child.summary().containsKey(SnapshotSummary.DELETED_FILES_PROP)
          && !child.summary().containsKey(SnapshotSummary.REMOVED_DELETE_FILES_PROP)) {
        parents.add(child.parentId());
      }
    }
    return parents;
  }

  /** Another expiry may have deleted an expired file already. Passing over it only keeps more. */
  private static <F, E> Function<F, List<E>> unlessGone(Function<F, List<E>> entries) {
    return file -> {
      try {
        return entries.apply(file);
      } catch (NotFoundException gone) {
        return List.of();
      }
    };
  }

  /** One file can be spelt in several ways. Taking two files for one only keeps more. */
  private static String key(String location) {
    return Locations.withoutRoot(location);
  }
}
