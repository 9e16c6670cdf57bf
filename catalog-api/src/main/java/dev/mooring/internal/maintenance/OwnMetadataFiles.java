package dev.mooring.internal.maintenance;

import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.location.Locations;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Tells a table's own metadata files from others in its directory. A file that has the table's UUID
 * vouches for those in its log, so going from new to old it reads about one in a hundred.
 */
final class OwnMetadataFiles {
  static final Comparator<String> NEWEST_FIRST =
      Comparator.comparingLong(MetadataFiles::number).reversed();

  /** What reading a file has shown. */
  enum Owner {
    THIS_TABLE,
    /** Another table, a view, or no whole file. */
    OTHER,
    /** It was deleted since the listing. */
    NOBODY
  }

  private final FileIO io;
  private final @Nullable String uuid;
  private final Set<String> vouchedFor = new HashSet<>();
  private int reads;

  OwnMetadataFiles(FileIO io, TableMetadata table) {
    this.io = io;
    this.uuid = table.uuid();
    vouchFor(table.metadataFileLocation(), table);
  }

  static boolean isMetadataFile(String location) {
    return location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz");
  }

  /** The current file and those in its log. */
  static Stream<String> loggedBy(TableMetadata table) {
    return Stream.concat(
        Stream.ofNullable(table.metadataFileLocation()),
        table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file));
  }

  int reads() {
    return reads;
  }

  /** Throws if storage fails. */
  Owner ownerOf(String location) {
    if (vouchedFor.contains(Locations.withoutRoot(location))) {
      return Owner.THIS_TABLE;
    }
    reads++;
    byte[] content;
    try (InputStream in = io.newInputFile(location).newStream()) {
      content = in.readAllBytes();
    } catch (NotFoundException | FileNotFoundException gone) {
      return Owner.NOBODY;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + location, e);
    }
    TableMetadata version;
    try {
      version = TableMetadataParser.read(new InMemoryInputFile(location, content));
    } catch (RuntimeException noTableMetadata) {
      return Owner.OTHER;
    }
    if (uuid == null || !uuid.equals(version.uuid())) {
      return Owner.OTHER;
    }
    vouchFor(location, version);
    return Owner.THIS_TABLE;
  }

  /** A name without a UUID may have passed to another table since. */
  private void vouchFor(String location, TableMetadata version) {
    vouchedFor.add(Locations.withoutRoot(location));
    loggedBy(version)
        .filter(MetadataFiles::hasUniqueName)
        .forEach(file -> vouchedFor.add(Locations.withoutRoot(file)));
  }
}
