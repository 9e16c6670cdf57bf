package dev.mooring;

import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * What a {@link CatalogMove} did or, in a dry run, would do.
 *
 * @param warnings for people. The wording may change
 */
public record MoveReport(List<Entry> entries, List<String> warnings) {
  /** What became of one name. */
  public enum Status {
    /** It is in the target. A table or view has left the source. */
    MOVED,
    /** Nothing stands in its way, but this run has not come to it. */
    READY,
    /** The checks found that it cannot move. It was not touched. */
    BLOCKED,
    /** Its move failed. It may be closed to writers in both catalogs until a run finishes it. */
    FAILED
  }

  /**
   * One namespace, table or view.
   *
   * @param name of a namespace, its last level within its parent
   * @param reason for people; may be empty
   */
  public record Entry(
      CatalogDifference.Subject subject, TableIdentifier name, Status status, String reason) {}

  public MoveReport {
    entries = List.copyOf(entries);
    warnings = List.copyOf(warnings);
  }

  /** Whether nothing is blocked and nothing has failed. */
  public boolean isClean() {
    return entries.stream()
        .noneMatch(entry -> entry.status() == Status.BLOCKED || entry.status() == Status.FAILED);
  }
}
