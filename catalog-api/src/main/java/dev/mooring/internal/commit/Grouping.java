package dev.mooring.internal.commit;

import dev.mooring.spi.Settings;
import java.util.Arrays;
import java.util.Optional;

/** What writers who wait for one table at the same time share. */
enum Grouping {
  /** A swap. Each keeps a snapshot of its own. */
  CHAIN,
  /** A swap, and plain appends also a snapshot. */
  MERGE,
  /** Nothing. */
  OFF;

  private static final String KEY = "commit.grouping";

  /** Empty unless the user has chosen one. */
  static Optional<Grouping> of(Settings settings) {
    return settings
        .get(KEY)
        .map(
            typed ->
                Arrays.stream(values())
                    .filter(grouping -> grouping.name().equalsIgnoreCase(typed))
                    .findFirst()
                    .orElseThrow(() -> settings.invalid(KEY, "must be chain, merge or off")));
  }
}
