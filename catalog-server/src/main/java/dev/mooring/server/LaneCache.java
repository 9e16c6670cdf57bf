package dev.mooring.server;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.spi.Kind;
import dev.mooring.internal.commit.Lane;
import org.apache.iceberg.catalog.TableIdentifier;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import dev.mooring.internal.store.CatalogErrors;
import com.github.benmanes.caffeine.cache.Cache;
import dev.mooring.internal.store.StoreClient;

import dev.mooring.internal.Engine;

/**
 * Holds on to the lanes of the tables and views in use, so that a request need not read a metadata
 * file that the last one has read or written. A lane belongs to one UUID, and a name only finds a
 * candidate.
 */
final class LaneCache {
  private static final int MOST_NAMES = 1000;
  private static final Duration KEPT_IDLE = Duration.ofMinutes(5);

  private record Key(TableIdentifier name, Kind kind) {}

  /** The version that a load saw, and the lane of its table or view. */
  record Loaded(Lane lane, LoadedMetadata version) {}

  private final Engine engine;
  private final Cache<Key, Lane> lanes =
      Caffeine.newBuilder()
          .maximumSize(MOST_NAMES)
          .expireAfterAccess(KEPT_IDLE)
          .softValues()
          .executor(Runnable::run)
          .build();

  LaneCache(Engine engine) {
    this.engine = engine;
  }

  /** Asks the backend for the current version, and notices a metadata file that has gone. */
  Loaded load(TableIdentifier name, Kind kind) {
    StoreClient store = engine.store();
    Key key = new Key(name, kind);
    LoadedMetadata known =
        Optional.ofNullable(lanes.getIfPresent(key)).map(Lane::latest).orElse(null);
    Optional<LoadedMetadata> found = store.load(name, kind, known);
    if (known != null && found.isPresent() && hasLostItsFile(found.get(), known)) {
      found = store.load(name, kind, null);
    }
    if (found.isEmpty()) {
      lanes.invalidate(key);
      throw CatalogErrors.missing(kind, name);
    }
    Lane lane = engine.requests().laneOf(name, found.get());
    lanes.put(key, lane);
    return new Loaded(lane, found.get());
  }

  /**
   * A lane to commit on. That of the required UUID needs no load: the loop reads the base, and
   * refuses a namesake. Without a held lane of that UUID, it is that of whatever has the name.
   */
  Lane forCommit(TableIdentifier name, Kind kind, Optional<String> requiredUuid) {
    Lane held = lanes.getIfPresent(new Key(name, kind));
    return held != null
            && requiredUuid.isPresent()
            && requiredUuid.get().equals(held.latest().metadata().uuid())
        ? held
        : load(name, kind).lane();
  }

  private boolean hasLostItsFile(LoadedMetadata now, LoadedMetadata known) {
    return now.stored() == known.stored()
        && !engine.store().io(now.pointer()).newInputFile(now.location()).exists();
  }
}
