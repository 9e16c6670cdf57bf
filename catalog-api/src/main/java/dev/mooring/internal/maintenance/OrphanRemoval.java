package dev.mooring.internal.maintenance;

import dev.mooring.internal.files.ManifestIndex;
import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.files.SnapshotReader;
import dev.mooring.internal.location.Locations;
import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.internal.retention.MaintenanceSettings;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileInfo;

/** Deletes the old files in a table's directory that a complete read of the table does not name. */
final class OrphanRemoval {
  private static final Set<String> NAMED_BY_NOTHING = Set.of("version-hint.text");

  /**
   * A name that begins with a dot, or with an underscore and is no partition; or a folder's marker.
   */
  private static final Pattern HIDDEN = Pattern.compile("/(\\.|_[^/=]*(/|$)|$)");

  private final MaintainedTable table;
  private final DirectoryUsers users;

  /**
   * By file name alone, since a scheme, a bucket's alias or a link can spell one file in many ways.
   * Taking two files for one only keeps more.
   */
  private final Map<String, List<String>> unnamed = new LinkedHashMap<>();

  private final ManifestIndex index = new ManifestIndex();
  private final Set<ManifestFile> read = new HashSet<>();

  OrphanRemoval(MaintainedTable table, DirectoryUsers users) {
    this.table = table;
    this.users = users;
  }

  void run(MaintenanceSettings settings, Duration age, Tally tally) {
    TableMetadata start = table.refresh();
    checkOwnsFiles(settings, start);
    users
        .otherThan(table.name(), start.location())
        .ifPresent(
            other -> {
              throw refusal(other + " uses its directory too");
            });
    List<String> metadataFiles = list(start.location(), age);
    checkAllAreOwn(metadataFiles, start);

    // The listing came first, so whatever was committed meanwhile is seen here.
    SnapshotReader reader = table.newReader();
    try {
      TableMetadata read = SnapshotReader.onFresh(table::refresh, now -> spare(reader, now));
      checkOwnsFiles(settings, read);
      checkNoneIsLater(metadataFiles, read);
    } catch (UncheckedIOException | NotFoundException e) {
      throw (RuntimeException) refusal("it cannot be read whole: " + e.getMessage()).initCause(e);
    }
    table.delete(unnamed.values().stream().flatMap(List::stream).toList(), tally);
  }

  /** Takes in the files that are old enough. Returns the metadata files of any age. */
  private List<String> list(String directory, Duration age) {
    long now = table.env().currentTimeMillis();
    List<String> metadataFiles = new ArrayList<>();
    for (FileInfo file : table.list(directory)) {
      String name = Locations.fileName(file.location());
      if (isHidden(file.location(), directory)) {
        continue;
      }
      if (OwnMetadataFiles.isMetadataFile(name)) {
        metadataFiles.add(file.location());
      }
      // A FileIO that does not know a file's time says 0.
      if (file.createdAtMillis() > 0
          && Duration.ofMillis(now - file.createdAtMillis()).compareTo(age) > 0
          && !NAMED_BY_NOTHING.contains(name)) {
        unnamed.computeIfAbsent(name, key -> new ArrayList<>(1)).add(file.location());
      }
    }
    return metadataFiles;
  }

  /** Other programs keep their own state there, such as Spark's checkpoints and Delta's log. */
  private static boolean isHidden(String location, String directory) {
    String root = Locations.withoutTrailingSlashes(Locations.withoutRoot(directory), 0);
    String path = Locations.withoutRoot(location);
    // A listing may put a bare path below a root of its own.
    return HIDDEN.matcher(path.substring(Math.max(0, path.indexOf(root)) + root.length())).find();
  }

  /** A commit that failed leaves a file numbered one above the current one, and none higher. */
  private void checkNoneIsLater(List<String> metadataFiles, TableMetadata now) {
    long next = MetadataFiles.number(now.metadataFileLocation()) + 1;
    for (String file : metadataFiles) {
      if (MetadataFiles.hasUniqueName(file) && MetadataFiles.number(file) > next) {
        throw refusal(
            file + " is later than its current file, so another catalog may have the table too");
      }
    }
  }

  /** This finds the tables of other catalogs, and those that were dropped and may come back. */
  private void checkAllAreOwn(List<String> metadataFiles, TableMetadata start) {
    OwnMetadataFiles owners = new OwnMetadataFiles(table.files().storage(), start);
    metadataFiles.sort(OwnMetadataFiles.NEWEST_FIRST);
    for (String file : metadataFiles) {
      if (owners.ownerOf(file) == OwnMetadataFiles.Owner.OTHER) {
        throw refusal(file + " belongs to another table or view, or is damaged");
      }
    }
  }

  private TableMetadata spare(SnapshotReader reader, TableMetadata now) {
    List<ManifestFile> manifests = reader.allManifests(now.snapshots(), index);
    Stream.of(
            OwnMetadataFiles.loggedBy(now),
            SnapshotReader.listsAndStatistics(now, now.snapshots()),
            now.statisticsFiles().stream().map(StatisticsFile::path),
            now.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path),
            manifests.stream().map(ManifestFile::path))
        .flatMap(Function.identity())
        .forEach(this::spare);
    reader.readEach(
        manifests.stream().filter(manifest -> !read.contains(manifest)).toList(),
        manifest -> reader.liveFiles(manifest, now),
        (manifest, files) -> {
          files.forEach(this::spare);
          read.add(manifest);
        });
    return now;
  }

  private void spare(String location) {
    unnamed.remove(Locations.fileName(location));
  }

  private void checkOwnsFiles(MaintenanceSettings settings, TableMetadata version) {
    MaintenancePolicy policy = settings.policyOf(version);
    if (!policy.mayDelete()) {
      throw refusal(
          policy.mayExpire()
              ? "its files belong to the catalog's server, or to its other references too"
              : "its " + TableProperties.GC_ENABLED + " is false");
    }
  }

  private ValidationException refusal(String why) {
    return new ValidationException(
        "Cannot remove the orphan files of %s: %s. Nothing was deleted", table.name(), why);
  }
}
