package dev.mooring.internal.commit;

import dev.mooring.internal.env.BoundedExecutor;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.FileCache;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.Gap;
import dev.mooring.spi.Kind;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The way to one table or view for all writers of one catalog instance, so that they never race
 * each other. It knows the newest version that the instance has seen.
 */
public final class Lane {
  /** Users' scans make snapshots keep their manifest lists, which would pile up without bound. */
  private static final int COMMITS_BETWEEN_COPIES = 128;

  private static final int REQUESTS_AT_ONCE = 64;

  private final Environment env;
  private final StoreClient store;
  private final FileCache cache;
  private final Executor requests;
  private final TableIdentifier name;
  private final Kind kind;
  private final @Nullable String uuid;
  private final AtomicReference<LoadedMetadata> latest;
  private int commitsSinceCopy;
  private volatile @Nullable ServerView serverView;
  private String lastCommitted = "";

  final CommitQueue.Line line = new CommitQueue.Line();
  final SubmissionOrder order = new SubmissionOrder();
  final Room undecided;
  final Room unanswered;
  final TurnScheduler turns;
  final Pacer pacer;
  final RetryGap gap;
  final AtomicReference<@Nullable PendingCommit> parked = new AtomicReference<>();

  Lane(
      Environment env,
      StoreClient store,
      FileCache cache,
      TurnScheduler turns,
      TableIdentifier name,
      LoadedMetadata first) {
    this.env = env;
    this.store = store;
    this.cache = cache;
    this.undecided = new Room(env);
    this.unanswered = new Room(env);
    this.requests = new BoundedExecutor(env, REQUESTS_AT_ONCE);
    this.turns = turns;
    this.pacer = new Pacer(env, name);
    this.gap = new RetryGap(env);
    this.name = name;
    this.kind = first.metadata().kind();
    this.uuid = first.metadata().uuid();
    this.latest = new AtomicReference<>(first);
  }

  public TableIdentifier name() {
    return name;
  }

  /** The table's files, reached through one handle's FileIO. */
  public TableFiles files(Supplier<FileIO> storage) {
    return new TableFiles(env, requests, cache, storage);
  }

  public LoadedMetadata latest() {
    return Objects.requireNonNull(latest.get());
  }

  /** Reads the current version, never that of a later table of this name (rule 8). */
  public LoadedMetadata refresh() {
    LoadedMetadata now = load();
    if (!now.isOf(uuid)) {
      throw CatalogErrors.superseded(name, uuid, now);
    }
    return learn(now);
  }

  /**
   * Present once appends have been offered to a server, which may then be ahead of {@link #latest}.
   */
  public Optional<ServerView> serverView() {
    return Optional.ofNullable(serverView);
  }

  void hear(ServerView view) {
    serverView = view;
  }

  /** Whether any commit keeps a swap on an earlier base from applying. */
  public boolean swapsWholeVersions() {
    return !store.has(Gap.MOVE_BY_REQUIREMENTS);
  }

  /** Reads the version to build on. */
  LoadedMetadata readBase() {
    if (!latest().exists()) {
      store.checkOpen();
      return latest();
    }
    LoadedMetadata base = load();
    if (!base.isOf(uuid)) {
      throw CatalogErrors.namesake(name, uuid, base);
    }
    learn(base);
    return base;
  }

  boolean hasMovedFrom(LoadedMetadata base) {
    return base.exists()
        && store
            .pointer(name, kind)
            .filter(now -> now.location().equals(base.location()))
            .isEmpty();
  }

  LoadedMetadata learn(LoadedMetadata version) {
    return version.isOf(uuid) ? latest.accumulateAndGet(version, LoadedMetadata::orNewer) : version;
  }

  /** After refusing a commit that conflicts. Only for the thread that serves the lane. */
  void refused(Change change) {
    if (change.senderSnapshotId().isPresent()) {
      gap.lost(change.senderSnapshotId().get(), latest().location());
      if (!latest().location().equals(lastCommitted)) {
        // A gap keeps other processes out only if the lane holds the turn.
        turns.noteRivals();
      }
    }
  }

  /** Takes in the result of some commits. Only for the thread that serves the lane. */
  LoadedMetadata learnCommitted(LoadedMetadata base, LoadedMetadata result, int commits) {
    lastCommitted = result.location();
    if (kind == Kind.VIEW || result.pointer().metadata().isPresent()) {
      return learn(result);
    }
    commitsSinceCopy += commits;
    if (commitsSinceCopy >= COMMITS_BETWEEN_COPIES) {
      commitsSinceCopy = 0;
      return learn(result.withCopiesOf(snapshot -> true));
    }
    // Writing a format 1 snapshot that has no list leaves it holding manifests that cannot be read.
    Snapshot lastScanned = base.table().currentSnapshot();
    return learn(
        result.withCopiesOf(
            snapshot -> snapshot == lastScanned || snapshot.manifestListLocation() == null));
  }

  private LoadedMetadata load() {
    return store.load(name, kind, latest()).orElseThrow(() -> CatalogErrors.missing(kind, name));
  }
}
