package dev.mooring.internal.write;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * What a write's report says of its callers, and of the table that it changes.
 *
 * @param waits asked for when the result is known
 */
public record SwapFigures(
    int groupSize,
    Supplier<List<Duration>> waits,
    int queueLength,
    Duration pacingDelay,
    OptionalInt snapshotCount,
    OptionalLong metadataBytes) {

  /** One caller, whose write is no commit. */
  static final SwapFigures NO_COMMIT = unsent(List.of(), 0);

  /** One caller, and no metadata. */
  public static SwapFigures unsent(List<Duration> waits, int queueLength) {
    return new SwapFigures(
        1, () -> waits, queueLength, Duration.ZERO, OptionalInt.empty(), OptionalLong.empty());
  }
}
