package dev.mooring.internal.handover;

import dev.mooring.spi.PointerStore;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

/** A store whose server may make appends itself, from their data files. */
public interface HandOverStore extends PointerStore {
  /** Whether the server has announced it, and the settings allow it. Called often. */
  boolean takesAppends();

  /**
   * Sends a request once (rule 3). Any exception but an {@link
   * dev.mooring.spi.UnavailableException} means that the server may have acted (rule 4).
   *
   * @return empty if the server turned the whole request down, and did not act on it
   */
  Optional<HandOverReply> handOver(TableIdentifier name, HandOver request);
}
