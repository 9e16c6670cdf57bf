package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandOverStore;
import dev.mooring.internal.handover.HandedAppend;
import dev.mooring.internal.handover.Layout;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.StoreWriter;
import dev.mooring.internal.write.SwapFigures;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a lane's blind appends to a server that groups them with those of its other clients. What
 * the server certainly did not apply goes back into the queue, and in the end the ordinary way.
 */
final class Courier {
  private static final Logger LOG = LoggerFactory.getLogger(Courier.class);

  /**
   * Well below a server's limit. One that refuses a large body may cut the connection, which would
   * look like a lost reply.
   */
  private static final int CHARACTERS_IN_REQUEST = 4 << 20;

  private final Environment env;
  private final StoreClient store;
  private final StoreWriter writer;
  private final MaintenanceSettings maintenance;
  private final @Nullable HandOverStore server;

  Courier(Environment env, StoreClient store, StoreWriter writer, MaintenanceSettings maintenance) {
    this.env = env;
    this.store = store;
    this.writer = writer;
    this.maintenance = maintenance;
    this.server = store.as(HandOverStore.class).orElse(null);
  }

  boolean takes(PendingCommit commit) {
    Lane lane = commit.lanes().get(0);
    return server != null
        && server.takesAppends()
        && commit.offer().isPresent()
        && Layout.allowsHandingOver(lane.latest().table())
        && lane.serverView().filter(view -> !view.isOpen() && view.isFresh(env)).isEmpty();
  }

  /**
   * Decides the outcome of the group's first commits, or prepares another try. If it throws, no
   * commit that is still undecided was sent.
   */
  void carry(List<PendingCommit> group, HandedAppend.Sharing sharing, IntSupplier queueLength) {
    Lane lane = group.get(0).lanes().get(0);
    ServerView view =
        lane.serverView().filter(known -> known.isFresh(env)).or(() -> ask(lane)).orElse(null);
    if (view == null) {
      group.forEach(PendingCommit::keepFromServer);
      return;
    }
    TableMetadata known = lane.latest().table();
    TableMetadata table = view.layout().equals(Layout.of(known)) ? known : lane.readBase().table();
    List<HandOverWrite.Parcel> parcels = pack(group, sharing, table);
    if (!parcels.isEmpty()) {
      send(
          new HandOverWrite(env, lane, table, parcels, request -> exchange(lane, request)),
          writer.settleTimeout(new Metadata.OfTable(table)),
          queueLength.getAsInt());
    }
  }

  /** Learns the server's time, with a request that changes nothing. */
  private Optional<ServerView> ask(Lane lane) {
    HandOver empty = new HandOver(lane.latest().table().uuid(), "", 0, 0, Map.of(), List.of());
    return store
        .call(
            "commit to table " + lane.name(),
            unused -> {
              try {
                return exchange(lane, empty);
              } catch (UnavailableException e) {
                throw e;
              } catch (RuntimeException lost) {
                throw new UnavailableException(String.valueOf(lost.getMessage()), lost);
              }
            })
        .flatMap(reply -> lane.serverView());
  }

  private Optional<HandOverReply> exchange(Lane lane, HandOver request) {
    Optional<HandOverReply> answer = Objects.requireNonNull(server).handOver(lane.name(), request);
    answer.ifPresent(
        reply -> {
          boolean declined =
              request.appends().isEmpty() && reply.rest() == HandOverReply.Rest.REFUSED;
          // Only commits that are made here start this catalog's maintenance.
          boolean neglected =
              !reply.maintained() && maintenance.ifEnabled(lane.latest().metadata()).isPresent();
          lane.hear(ServerView.of(env, reply, !declined && !neglected));
        });
    return answer;
  }

  private List<HandOverWrite.Parcel> pack(
      List<PendingCommit> group, HandedAppend.Sharing sharing, TableMetadata table) {
    List<HandOverWrite.Parcel> parcels = new ArrayList<>();
    Set<PendingCommit> packed = new HashSet<>();
    UUID random = env.newUuid();
    // Consecutive ids take little room in a summary.
    long nextId = (random.getMostSignificantBits() ^ random.getLeastSignificantBits()) >>> 3;
    int files = 0;
    long characters = 0;
    for (PendingCommit commit : group) {
      boolean isReady =
          commit.predecessors().stream()
              .allMatch(earlier -> earlier.hasSucceeded() || packed.contains(earlier));
      HandOverWrite.Parcel parcel =
          isReady && takes(commit)
              ? describe(commit, commit.appendId(nextId++), sharing, table)
              : null;
      if (parcel == null) {
        break;
      }
      files += parcel.append().files().size();
      characters += parcel.append().characters();
      if (files > HandOver.MOST_FILES || characters > CHARACTERS_IN_REQUEST) {
        if (parcels.isEmpty()) {
          commit.keepFromServer();
        }
        break;
      }
      packed.add(commit);
      parcels.add(parcel);
    }
    return parcels;
  }

  private static HandOverWrite.@Nullable Parcel describe(
      PendingCommit commit, long id, HandedAppend.Sharing sharing, TableMetadata table) {
    try {
      Offer offer = commit.offer().orElseThrow();
      return new HandOverWrite.Parcel(commit, offer, offer.describe(id, sharing, table));
    } catch (Throwable e) {
      LOG.debug("An append to {} cannot be handed over", commit.lanes().get(0).name(), e);
      commit.keepFromServer();
      return null;
    }
  }

  private void send(HandOverWrite write, Duration timeout, int queueLength) {
    List<PendingCommit> carried = write.open();
    SharedWork shared = new SharedWork(env, carried);
    SwapFigures figures =
        new SwapFigures(
            carried.size(),
            () -> carried.stream().map(PendingCommit::elapsed).toList(),
            queueLength,
            Duration.ZERO,
            OptionalInt.empty(),
            OptionalLong.empty());
    try {
      if (writer.send(write, figures, timeout, shared).isEmpty()) {
        noteMiss(write);
      }
    } catch (RuntimeException | Error e) {
      if (writer.reports().hasReported(e)) {
        carried.forEach(PendingCommit::markReported);
      }
      if (write.doubt().isEmpty()) {
        throw e;
      }
      // Before then the server could still put them on a base that follows the caller's fence.
      env.awaitUntil(new CompletableFuture<>(), write.doubt().getAsLong());
      Throwable unknown =
          e instanceof CommitStateUnknownException ? e : new CommitStateUnknownException(e);
      write.open().forEach(commit -> commit.fail(unknown));
    } finally {
      succeed(write.delivered(), shared);
    }
  }

  /** The first of them is the cause. The others only waited for it. */
  private static void noteMiss(HandOverWrite write) {
    PendingCommit first = write.open().get(0);
    LOG.debug("The server did not {}: {}", write.what(), write.rest());
    if (write.rest() == HandOverReply.Rest.REFUSED) {
      first.keepFromServer();
    } else {
      first.missServer();
    }
  }

  /** What follows a snapshot runs on its caller's thread, or once for all who share it. */
  private static void succeed(List<HandOverWrite.Delivery> deliveries, SharedWork shared) {
    Map<Optional<Long>, Long> callers =
        deliveries.stream()
            .collect(Collectors.groupingBy(Courier::snapshotIdOf, Collectors.counting()));
    Set<Optional<Long>> announced = new HashSet<>();
    for (HandOverWrite.Delivery delivery : deliveries) {
      PendingCommit commit = delivery.parcel().commit();
      Lane lane = commit.lanes().get(0);
      CommitResult result = new CommitResult(commit.losses() + 1, commit.elapsed(), lane::refresh);
      Consumer<CommitResult> follow = delivery.parcel().offer().accept(delivery.snapshot());
      Runnable afterCommit = () -> follow.accept(result);
      Optional<Long> snapshot = snapshotIdOf(delivery);
      boolean isShared = snapshot.isPresent() && callers.getOrDefault(snapshot, 0L) > 1;
      commit.succeed(
          new PendingCommit.Receipt(List.of(lane.latest()), isShared ? () -> {} : afterCommit));
      if (isShared && announced.add(snapshot)) {
        shared.execute(afterCommit);
      }
    }
  }

  private static Optional<Long> snapshotIdOf(HandOverWrite.Delivery delivery) {
    return delivery.snapshot().map(Snapshot::snapshotId);
  }
}
