package dev.mooring.internal.commit;

import dev.mooring.spi.Metadata;
import java.util.Optional;

/** What a caller wants done to a table or view, in a form that can run on any base (rule 9). */
public interface Change {
  /** How long staging may take, which decides where it runs. */
  enum Cost {
    /** Little work and none of the user's code. It runs on the lane's thread. */
    SMALL,
    /** It may read many manifests. It runs beside the lane, which waits a while for it. */
    MODERATE,
    /** It rewrites the table or calls the user's code. The lane hardly waits for it. */
    UNKNOWN
  }

  /** Applies the change in memory, and starts uploading its files. One call at a time. */
  StagedChange stage(Metadata base);

  default Cost cost() {
    return Cost.SMALL;
  }

  /** Whether it may share a swap with other changes. */
  default boolean isGroupable() {
    return false;
  }

  /** Whether it only appends to main, and so is the same whatever else has moved that. */
  default boolean appendsToMain() {
    return false;
  }

  /** Whether no caller waits for it. It goes ahead of theirs, and so splits no group. */
  default boolean isMaintenance() {
    return false;
  }

  /**
   * For a change that is never rebased, whose sender prepares it again after a conflict: the id of
   * its snapshot, by which each of its tries is known.
   */
  default Optional<Long> senderSnapshotId() {
    return Optional.empty();
  }

  /** If others may share this change's snapshot, a change that does the same and can take them. */
  default Optional<Merge> startMerge() {
    return Optional.empty();
  }

  /** Whether it shares a snapshot even where the grouping is {@code chain}. */
  default boolean asksToMerge() {
    return false;
  }

  /** Present if a server could make it from its data files. */
  default Optional<Offer> offer() {
    return Optional.empty();
  }

  /** Deletes the files that it wrote and no commit uses. Called once the outcome is known. */
  default void release() {}

  /** Several changes that make one snapshot. */
  interface Merge extends Change {
    /** Takes another change in, unless that would alter what either of them means. */
    boolean add(Change other);

    /** After staging has failed: whether this one of its changes may be the cause. */
    boolean suspects(Change change);
  }

  /**
   * Hears that its swap was rejected, and that the table left its name before that could be
   * checked. A backend that retries inside may have applied it.
   */
  default void lostSightOfTable() {}
}
