package dev.mooring.internal.maintenance;

import dev.mooring.internal.commit.BlockingCommits;
import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.FileDeleter;
import dev.mooring.internal.files.SnapshotReader;
import dev.mooring.internal.files.TableFiles;
import java.util.Collection;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;

/** A table as the steps of maintenance reach it. */
record MaintainedTable(Environment env, BlockingCommits commits, Lane lane, TableFiles files) {
  TableIdentifier name() {
    return lane.name();
  }

  /** The newest version that this catalog instance has seen. */
  TableMetadata latest() {
    return lane.latest().table();
  }

  TableMetadata refresh() {
    return lane.refresh().table();
  }

  void commit(Change change) {
    commits.commit(lane, change, files);
  }

  SnapshotReader newReader() {
    return new SnapshotReader(env, files, null);
  }

  /** Only on proof that nothing needs them. */
  void delete(Collection<String> locations, Tally tally) {
    tally.deleted(locations, tally.isDryRun() ? 0 : new FileDeleter(env, files).delete(locations));
  }

  /** The files at any depth below a directory. */
  Iterable<FileInfo> list(String directory) {
    if (!(files.storage() instanceof SupportsPrefixOperations listing)) {
      throw new UnsupportedOperationException(
          "%s cannot list %s".formatted(files.storage().getClass().getName(), directory));
    }
    return listing.listPrefix(LocationUtil.stripTrailingSlash(directory) + "/");
  }
}
