package dev.mooring.internal.handover;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Appends for the server to make, in this order. With none, it only asks how the table stands.
 *
 * @param layout the {@link Layout} by which the files are described
 * @param lastSeen the sequence number of a snapshot from before any of them was first sent
 * @param deadline on the server's clock, in milliseconds. No base that is read later may be used
 * @param environment what Iceberg adds to each summary in the client's process
 */
public record HandOver(
    String tableUuid,
    String layout,
    long lastSeen,
    long deadline,
    Map<String, String> environment,
    List<HandedAppend> appends) {
  /** How far ahead a client sets the deadline. */
  public static final Duration LEASE = Duration.ofSeconds(10);

  /** How far the clocks of a server's replicas may differ, or be set back. */
  public static final Duration SKEW = Duration.ofSeconds(2);

  /** This long after a send, no replica can still begin to apply it. */
  public static final Duration FENCE = LEASE.plus(SKEW);

  public static final int MOST_APPENDS = 256;
  public static final int MOST_FILES = 1000;

  public HandOver {
    Objects.requireNonNull(tableUuid, "table-uuid");
    Objects.requireNonNull(layout, "layout");
    environment = Map.copyOf(environment);
    appends = List.copyOf(appends);
    if (lastSeen < 0 || deadline < 0) {
      throw new IllegalArgumentException("last-seen and deadline cannot be negative");
    }
    if (appends.size() > MOST_APPENDS
        || appends.stream().mapToInt(append -> append.files().size()).sum() > MOST_FILES) {
      throw new IllegalArgumentException(
          "A request takes at most %d appends and %d files".formatted(MOST_APPENDS, MOST_FILES));
    }
    if (appends.stream().map(HandedAppend::id).distinct().count() < appends.size()) {
      throw new IllegalArgumentException("Each append needs an id of its own");
    }
  }
}
