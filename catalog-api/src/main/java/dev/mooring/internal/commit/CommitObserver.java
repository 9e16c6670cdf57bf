package dev.mooring.internal.commit;

import org.apache.iceberg.TableMetadata;

/** Hears of each version that the loop commits, on the lane's thread, and so must be quick. */
public interface CommitObserver {
  /** The size of the metadata file is 0 if a server wrote it. */
  void committed(CommitPart part, TableMetadata table, long metadataBytes);
}
