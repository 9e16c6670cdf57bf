package dev.mooring.internal.handover;

import java.util.List;
import java.util.Objects;

/**
 * What became of a request's appends, and how the table stands.
 *
 * @param results for the first appends, in order: an index into {@code snapshots}, or {@link
 *     #LOADED_BEFORE}
 * @param snapshots each as the text of its JSON object
 * @param rest why the other appends have no result
 * @param lastSequenceNumber of the newest version that the server has seen, as is {@code layout}
 * @param maintained whether the server's commits start maintenance on the table
 * @param time the server's clock, in milliseconds
 */
public record HandOverReply(
    List<Integer> results,
    List<String> snapshots,
    Rest rest,
    long lastSequenceNumber,
    String layout,
    boolean maintained,
    long time) {
  /** The job had loaded that batch or those ranges by another append. */
  public static final int LOADED_BEFORE = -1;

  /** Each speaks of this send alone. Only a result says anything of an earlier one. */
  public enum Rest {
    NONE,
    /** Not applied: the deadline has passed, or lies further ahead than any client sets it. */
    LATE,
    /** Not applied: the table has another layout. */
    OUTDATED,
    /** Not applied: history since the last seen snapshot is incomplete, and may have held it. */
    UNTRACEABLE,
    /** Not applied, for a cause that an ordinary commit will find. */
    REFUSED,
    /** It may have applied, or may yet. */
    UNKNOWN
  }

  public HandOverReply {
    results = List.copyOf(results);
    snapshots = List.copyOf(snapshots);
    Objects.requireNonNull(rest, "rest");
    Objects.requireNonNull(layout, "layout");
  }
}
