package dev.mooring.internal.table;

import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.spi.Metadata;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;

/** A strict compare-and-swap: finished metadata cannot be rebuilt on another base. */
record FinishedMetadata(TableIdentifier name, TableMetadata base, TableMetadata metadata)
    implements Change {
  @Override
  public StagedChange stage(Metadata now) {
    if (!StagedChange.isSameVersion(base, now.asTable())) {
      throw new CommitFailedException(
          "Cannot commit to %s: stale table metadata. Refresh and try again", name);
    }
    return StagedChange.of(metadata);
  }
}
