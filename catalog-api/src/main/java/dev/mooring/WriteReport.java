package dev.mooring;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * What became of one write to the backend: a swap that carries commits, or a create, drop, rename
 * or change to a namespace or ref. A {@link WriteReporter} gets one for each, and one for each such
 * call that fails before its write is sent. Later releases may add methods.
 */
public interface WriteReport {
  /** How a write ended. */
  enum Result {
    /** It is durable and visible. */
    APPLIED,
    /** It lost a race. Unless that is a conflict of content, another write follows. */
    CONFLICT,
    /** The backend refused it or stayed out of reach, or it failed unsent. Nothing changed. */
    FAILED,
    /** No evidence turned up, and its callers get a {@code CommitStateUnknownException}. */
    UNKNOWN
  }

  /** The catalog's name. */
  String catalog();

  /** For people, such as "commit to table sales.orders". The wording may change. */
  String description();

  /** The tables or views that it changes. None for a namespace or ref. */
  List<TableIdentifier> names();

  /** How many callers' operations it carries: the size of a group, 0 for maintenance, else 1. */
  int groupSize();

  /** How it ended. */
  Result result();

  /** Whether the backend gave no clear answer, so that the result had to be sought. */
  boolean wasInDoubt();

  /** How often it was sent again while in doubt. */
  int resends();

  /** From the first send until the result was known; zero if unsent. Writing files comes before. */
  Duration duration();

  /**
   * For each commit that it carries, the time from its caller's call until this result: queuing,
   * pacing, writing files and lost races included. Empty for a write that is no commit.
   */
  default List<Duration> waits() {
    return List.of();
  }

  /** How many more commits were waiting for the table in this catalog instance. */
  default int queueLength() {
    return 0;
  }

  /** How long maintenance held it back, because the table makes snapshots too fast. */
  default Duration pacingDelay() {
    return Duration.ZERO;
  }

  /** For a commit to one table that was sent: how many snapshots the table has with it. */
  default OptionalInt snapshotCount() {
    return OptionalInt.empty();
  }

  /** For such a commit: the size of its metadata file, unless a server writes that. */
  default OptionalLong metadataBytes() {
    return OptionalLong.empty();
  }
}
