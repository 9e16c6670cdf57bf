package dev.mooring.spi;

import java.util.UUID;
import org.apache.iceberg.catalog.TableIdentifier;

/** A store that can give a pointer another name. */
public interface RenamingStore extends PointerStore {
  /**
   * Renames. A source that is gone or not as expected, or a target that is taken, is a conflict.
   */
  Outcome rename(Rename rename);

  /**
   * False for a server that turns out not to offer it. A move between catalogs then does without.
   */
  default boolean renames(Kind kind) {
    return true;
  }

  /**
   * One conditional rename.
   *
   * @param id unique to this rename and the same on a resend
   */
  record Rename(UUID id, TableIdentifier from, Pointer expected, TableIdentifier to) {}
}
