package dev.mooring.internal.maintenance;

import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.location.Locations;
import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.spi.Metadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileInfo;

/** Deletes the table's own metadata files that are old and precede all in its log. */
final class MetadataFileStep implements Step {
  private static final int MOST_READS = 50;

  /** The folder is listed about this often while a file ages. */
  private static final int LISTINGS = 4;

  private final Set<String> others = new HashSet<>();

  @Override
  public Agenda.Next run(MaintainedTable table, MaintenancePolicy policy, Tally tally) {
    TableMetadata seen = table.latest();
    if (!policy.mayDelete() || firstLogged(seen) <= 0) {
      return Agenda.Next.afterCommit(BETWEEN_LOOKS);
    }
    String folder = MetadataFiles.locate(new Metadata.OfTable(seen), "");
    String folderKey = Locations.withoutRoot(folder);
    long firstLogged = firstLogged(seen);
    long now = table.env().currentTimeMillis();
    long untilMore = Long.MAX_VALUE;
    List<String> old = new ArrayList<>();
    for (FileInfo file : table.list(folder)) {
      String location = file.location();
      if (OwnMetadataFiles.isMetadataFile(location)
          && precedes(location, firstLogged)
          && Locations.withoutRoot(location).equals(folderKey + Locations.fileName(location))
          && !others.contains(location)) {
        long wait = MaintenancePolicy.remaining(policy.metadataAge(), file.createdAtMillis(), now);
        if (wait == 0) {
          old.add(location);
        } else {
          untilMore = Math.min(untilMore, wait);
        }
      }
    }
    if (!old.isEmpty() && !deleteOwn(table, old, tally) && tally.failedDeletes() == 0) {
      return Agenda.Next.NOW;
    }
    return new Agenda.Next(
        BETWEEN_LOOKS.plusMillis(policy.metadataAge() / LISTINGS),
        Optional.of(untilMore).filter(wait -> wait < Long.MAX_VALUE).map(Duration::ofMillis));
  }

  /** Returns whether it has got through them all. */
  private boolean deleteOwn(MaintainedTable table, List<String> old, Tally tally) {
    OwnMetadataFiles owners = new OwnMetadataFiles(table.files().storage(), table.latest());
    old.sort(OwnMetadataFiles.NEWEST_FIRST);
    List<String> own = new ArrayList<>();
    Iterator<String> rest = old.iterator();
    while (rest.hasNext() && (owners.reads() < MOST_READS || tally.isDryRun())) {
      String location = rest.next();
      switch (owners.ownerOf(location)) {
        case THIS_TABLE -> own.add(location);
        case OTHER -> others.add(location);
        case NOBODY -> {}
      }
    }
    // The table may have been registered at an earlier file, or its files given to others.
    TableMetadata now = table.refresh();
    long firstLogged = firstLogged(now);
    own.removeIf(location -> !precedes(location, firstLogged));
    if (!now.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)) {
      return true;
    }
    table.delete(own, tally);
    return !rest.hasNext() || own.isEmpty();
  }

  /** Numbers can start again when another catalog takes a table over, hence the least of all. */
  private static long firstLogged(TableMetadata table) {
    return OwnMetadataFiles.loggedBy(table).mapToLong(MetadataFiles::number).min().orElse(0);
  }

  private static boolean precedes(String location, long number) {
    return MetadataFiles.number(location) >= 0 && MetadataFiles.number(location) < number;
  }
}
