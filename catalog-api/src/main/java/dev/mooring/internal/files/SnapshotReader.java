package dev.mooring.internal.files;

import dev.mooring.internal.env.BackgroundTask;
import dev.mooring.internal.env.BoundedExecutor;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Reads what many snapshots hold, as proof for deleting: past the cache, and whole or not at all.
 */
public final class SnapshotReader {
  static final int REQUESTS_AT_ONCE = 32;

  /** Each further try follows another expiry, which deleted what this one was reading. */
  private static final int TRIES = 10;

  private final Environment env;
  private final TableFiles files;

  /** Without an executor it uses threads of its own, and none that commits need. */
  public SnapshotReader(Environment env, TableFiles files, @Nullable Executor executor) {
    this.env = env;
    this.files =
        files.uncached(executor != null ? executor : new BoundedExecutor(env, REQUESTS_AT_ONCE));
  }

  /** Runs a search on the table as it is now, and again if a file has gone meanwhile. */
  public static <T> T onFresh(Supplier<TableMetadata> fresh, Function<TableMetadata, T> search) {
    for (int tries = 1; ; tries++) {
      TableMetadata now = fresh.get();
      try {
        return search.apply(now);
      } catch (RuntimeException e) {
        if (tries == TRIES || !Throwables.isMissingFile(e)) {
          throw e;
        }
      }
    }
  }

  /** The manifest lists and statistics files of some of a table's snapshots. */
  public static Stream<String> listsAndStatistics(TableMetadata table, List<Snapshot> snapshots) {
    Set<Long> ids = snapshots.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
    return Stream.of(
            snapshots.stream().map(Snapshot::manifestListLocation).filter(Objects::nonNull),
            table.statisticsFiles().stream()
                .filter(file -> ids.contains(file.snapshotId()))
                .map(StatisticsFile::path),
            table.partitionStatisticsFiles().stream()
                .filter(file -> ids.contains(file.snapshotId()))
                .map(PartitionStatisticsFile::path))
        .flatMap(Function.identity());
  }

  /** The manifests of these snapshots. What was read stays in the index, even after a failure. */
  public List<ManifestFile> allManifests(List<Snapshot> snapshots, ManifestIndex index) {
    readEach(index.missingOf(snapshots), this::manifests, index::add);
    return index.manifests();
  }

  public List<ManifestFile> manifests(Snapshot snapshot) {
    List<ManifestFile> manifests = files.decoded(snapshot).allManifests(files);
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    long count = Long.parseLong(summary.getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, "0"));
    // A list that is cut short in storage itself reads as an empty one.
    if (manifests.isEmpty() && count > 0) {
      throw TableFiles.cutShort(snapshot.manifestListLocation(), 0, count);
    }
    return manifests;
  }

  public List<String> liveFiles(ManifestFile manifest, TableMetadata table) {
    return files.liveFiles(manifest, table.specsById());
  }

  /** Reads several files at once, and hands their entries on in order, on this thread. */
  public <F, E> void readEach(
      Collection<F> sources, Function<F, List<E>> entries, BiConsumer<F, List<E>> sink) {
    Deque<Map.Entry<F, BackgroundTask<List<E>>>> underWay = new ArrayDeque<>();
    for (Iterator<F> rest = sources.iterator(); rest.hasNext() || !underWay.isEmpty(); ) {
      if (rest.hasNext() && underWay.size() < REQUESTS_AT_ONCE) {
        F source = rest.next();
        underWay.addLast(Map.entry(source, files.start(() -> entries.apply(source))));
      } else {
        Map.Entry<F, BackgroundTask<List<E>>> oldest = underWay.removeFirst();
        // This leaves the work to the executor, whose bounds the caller may rely on.
        env.awaitUninterruptibly(oldest.getValue().end());
        sink.accept(oldest.getKey(), oldest.getValue().get());
      }
    }
  }
}
