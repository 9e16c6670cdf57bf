package dev.mooring.internal.commit;

import dev.mooring.internal.handover.HandedAppend;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** A blind append, which a server can make as well as this process. */
public interface Offer {
  /**
   * Describes it for a table of this version's layout. If this throws, it is committed the ordinary
   * way, which knows what to tell its caller.
   */
  HandedAppend describe(long id, HandedAppend.Sharing sharing, TableMetadata table);

  /**
   * Takes the server's result, and returns what must follow the commit.
   *
   * @param snapshot empty if its job had loaded it before
   */
  Consumer<CommitResult> accept(Optional<Snapshot> snapshot);
}
