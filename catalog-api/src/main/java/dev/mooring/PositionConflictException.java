package dev.mooring;

import java.util.Map;
import org.apache.iceberg.exceptions.ValidationException;

/** A commit's ranges would leave a gap, or load some rows twice. Nothing was committed. */
public final class PositionConflictException extends ValidationException {
  private final Map<String, Long> positions;

  public PositionConflictException(String message, Map<String, Long> positions) {
    super("%s", message);
    this.positions = Map.copyOf(positions);
  }

  /** Where to resume: the position of each of the job's sources when the commit was refused. */
  public Map<String, Long> positions() {
    return positions;
  }
}
