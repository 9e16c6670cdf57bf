package dev.mooring;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * What some maintenance did to one table or, in a dry run, would do. Later releases may add
 * methods.
 */
public interface MaintenanceReport {
  /** The catalog's name. */
  String catalog();

  TableIdentifier table();

  /** Whether nothing was changed, because the caller only asked what would be. */
  boolean isDryRun();

  int expiredSnapshots();

  /** How many manifests were replaced by fewer. */
  int mergedManifests();

  /** The files that it set out to delete. All are gone, except for {@link #failedDeletes()}. */
  List<String> files();

  /** How many of those files may still be there. They are orphans. */
  int failedDeletes();

  Duration duration();

  /** What ended the work early. The rest of the report says what was done before that. */
  Optional<Throwable> failure();
}
