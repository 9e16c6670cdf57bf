package dev.mooring.internal.handover;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One caller's blind append.
 *
 * @param id random, and the same on a resend
 * @param fast whether it merges no manifests
 * @param files data files, each as the text of the REST specification's JSON object
 */
public record HandedAppend(
    long id,
    String branch,
    boolean fast,
    Sharing sharing,
    Map<String, String> summary,
    List<String> files,
    @Nullable HandedLoad load) {
  /** Whether it may share its snapshot with other appends. */
  public enum Sharing {
    NEVER,
    WANTED,
    /** As the server's own grouping has it. */
    OPEN
  }

  /** Leaves room to count up from any id. */
  public static final long LARGEST_ID = Long.MAX_VALUE / 2;

  public HandedAppend {
    if (id < 0 || id > LARGEST_ID) {
      throw new IllegalArgumentException("An append's id lies between 0 and " + LARGEST_ID);
    }
    Objects.requireNonNull(branch, "branch");
    Objects.requireNonNull(sharing, "sharing");
    summary = Map.copyOf(summary);
    files = List.copyOf(files);
  }

  /** About how much of a request it takes. */
  public long characters() {
    Stream<String> sources = load == null ? Stream.of() : load.ranges().keySet().stream();
    return Stream.of(files.stream(), summary.keySet().stream(), summary.values().stream(), sources)
        .flatMap(texts -> texts)
        .mapToLong(String::length)
        .sum();
  }
}
