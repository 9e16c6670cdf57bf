package dev.mooring.ingest;

import dev.mooring.LoadJob;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A row writer's settings, and the limits that follow from them. */
record WriterOptions(
    @Nullable LoadJob job,
    Duration commitInterval,
    long commitBytes,
    long memoryBytes,
    @Nullable Duration compactionInterval) {

  /** For rows that wait to be encoded. As many again are being encoded. */
  long queueBytes() {
    return Math.min(Math.min(memoryBytes / 64, 2 << 20), commitBytes);
  }

  /** Two batches exist at once, and each may take half as much again for its finished files. */
  long batchMemory() {
    return memoryBytes / 3;
  }

  /** Each upload thread may have one in memory. */
  long largestRowGroup() {
    return batchMemory() / Math.max(3, uploadThreads());
  }

  long largestCompactedRowGroup() {
    return batchMemory() / 3;
  }

  int uploadThreads() {
    return (int) Math.max(1, Math.min(8, memoryBytes >> 24));
  }
}
