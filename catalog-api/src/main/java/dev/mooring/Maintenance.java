package dev.mooring;

import dev.mooring.internal.maintenance.Upkeep;
import java.time.Duration;
import java.util.Objects;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Maintains one table on request. It is safe beside writers, and beside other maintenance.
 *
 * <pre>{@code
 * Maintenance maintenance = Maintenance.of(catalog, name);
 * List<String> orphans = maintenance.dryRun().removeOrphans().files();
 * }</pre>
 */
public final class Maintenance {
  private static final Duration USUAL_AGE = Duration.ofDays(3);

  /** A younger file may belong to a commit that is still being prepared. */
  private static final Duration LEAST_AGE = Duration.ofHours(1);

  private final Upkeep upkeep;
  private final TableIdentifier table;
  private final boolean dryRun;

  private Maintenance(Upkeep upkeep, TableIdentifier table, boolean dryRun) {
    this.upkeep = upkeep;
    this.table = table;
    this.dryRun = dryRun;
  }

  /** Names a table. Each call below loads it afresh. */
  public static Maintenance of(MooringCatalog catalog, TableIdentifier table) {
    return new Maintenance(catalog.upkeep(), Objects.requireNonNull(table), false);
  }

  /** One whose calls change nothing, and report what they would do. */
  public Maintenance dryRun() {
    return new Maintenance(upkeep, table, true);
  }

  /**
   * Does once what {@code maintenance.enabled=true} does all the time, by the same settings and
   * whether or not that is set: merges manifests, expires snapshots, and deletes their files and
   * old metadata files. If it throws, a part of that may have been done.
   */
  public MaintenanceReport run() {
    return upkeep.runOnce(table, dryRun);
  }

  /** As {@link #removeOrphans(Duration)}, for files older than three days. */
  public MaintenanceReport removeOrphans() {
    return removeOrphans(USUAL_AGE);
  }

  /**
   * Deletes the files below the table's location that the table does not name.
   *
   * @param olderThan longer than any writer takes from writing a file to committing it
   * @throws IllegalArgumentException if that is under an hour
   * @throws ValidationException if another table uses the directory, if the table cannot be read
   *     whole, or if its files are not Mooring's to delete; nothing is deleted
   */
  public MaintenanceReport removeOrphans(Duration olderThan) {
    if (olderThan.compareTo(LEAST_AGE) < 0) {
      throw new IllegalArgumentException(
          "An orphan must be at least an hour old: a younger file may be about to be committed");
    }
    return upkeep.removeOrphans(table, olderThan, dryRun);
  }
}
