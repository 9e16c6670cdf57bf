package dev.mooring.internal.inspection;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.files.SnapshotReader;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.spi.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;

/**
 * Reads each manifest list and manifest of one version of a table, and looks for each other file.
 */
final class FileCheck {
  private static final String MISSING = "missing";

  private final TableFiles files;
  private final SnapshotReader reader;
  private final Settings settings;
  private final Predicate<String> isSuspect;
  private final Map<String, String> problems = new ConcurrentSkipListMap<>();
  private final Set<String> seen = new HashSet<>();

  /** Only suspects are looked for, or reported. */
  FileCheck(Environment env, TableFiles files, Settings settings, Predicate<String> isSuspect) {
    this.files = files;
    this.reader = new SnapshotReader(env, files, null);
    this.settings = settings;
    this.isSuspect = isSuspect;
  }

  Map<String, String> run(TableMetadata table) {
    List<ManifestFile> manifests = new ArrayList<>();
    reader.readEach(
        table.snapshots(),
        snapshot ->
            read(
                Objects.requireNonNullElse(
                    snapshot.manifestListLocation(), table.metadataFileLocation()),
                () -> reader.manifests(snapshot)),
        (snapshot, listed) ->
            listed.stream().filter(manifest -> seen.add(manifest.path())).forEach(manifests::add));
    reader.readEach(
        manifests,
        manifest -> read(manifest.path(), () -> reader.liveFiles(manifest, table)),
        (manifest, named) -> lookFor(named.stream()));
    lookFor(SnapshotReader.listsAndStatistics(table, table.snapshots()));
    return Collections.unmodifiableMap(problems);
  }

  private void lookFor(Stream<String> locations) {
    reader.readEach(
        locations.filter(isSuspect).filter(seen::add).toList(),
        location -> files.storage().newInputFile(location).exists() ? List.of() : List.of(MISSING),
        (location, found) -> found.forEach(problem -> problems.put(location, problem)));
  }

  private <T> List<T> read(String location, Supplier<List<T>> entries) {
    try {
      return entries.get();
    } catch (RuntimeException e) {
      if (isSuspect.test(location)) {
        problems.put(
            location,
            Throwables.isMissingFile(e)
                ? MISSING
                : "unreadable: " + settings.redact(e).getMessage());
      }
      return List.of();
    }
  }
}
