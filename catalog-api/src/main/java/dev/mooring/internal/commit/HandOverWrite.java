package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandedAppend;
import dev.mooring.internal.handover.Layout;
import dev.mooring.internal.write.StoreWrite;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.UnavailableException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * One request of appends, with its resends. The server knows an append by its id, so a resend is
 * both safe (rule 6) and the search for evidence (rule 5).
 */
final class HandOverWrite implements StoreWrite {
  /** A commit, as it is sent. */
  record Parcel(PendingCommit commit, Offer offer, HandedAppend append) {}

  /** The snapshot is empty if the job had loaded it before. */
  record Delivery(Parcel parcel, Optional<Snapshot> snapshot) {}

  private final Environment env;
  private final Lane lane;
  private final TableMetadata table;
  private final Function<HandOver, Optional<HandOverReply>> server;
  private final long lastSeen;
  private final Deque<Parcel> open;
  private final List<Delivery> delivered = new ArrayList<>();
  private HandOverReply.Rest rest = HandOverReply.Rest.NONE;
  private long deadline;
  private long fence;

  /** The fence of the last send that may have applied, or may yet. */
  private OptionalLong doubt = OptionalLong.empty();

  /** The server must renew the lane's view of it with each reply. */
  HandOverWrite(
      Environment env,
      Lane lane,
      TableMetadata table,
      List<Parcel> parcels,
      Function<HandOver, Optional<HandOverReply>> server) {
    this.env = env;
    this.lane = lane;
    this.table = table;
    this.server = server;
    this.lastSeen = lane.serverView().orElseThrow().lastSequenceNumber();
    this.open = new ArrayDeque<>(parcels);
  }

  @Override
  public String what() {
    return "commit to table " + lane.name();
  }

  @Override
  public List<TableIdentifier> names() {
    return List.of(lane.name());
  }

  @Override
  public boolean isSafeToResend() {
    return true;
  }

  @Override
  public Optional<Outcome> evidence() {
    return Optional.empty();
  }

  /** Applied once all have their result, and a conflict if the others never will have one. */
  @Override
  public Outcome send(PointerStore store) {
    long now = env.nanoTime();
    if (!renewDeadline(now) && doubt.isEmpty()) {
      return Outcome.conflict();
    }
    OptionalLong earlier = doubt;
    doubt = OptionalLong.of(fence);
    Optional<HandOverReply> reply;
    try {
      reply = server.apply(request());
    } catch (UnavailableException notSent) {
      doubt = earlier;
      throw notSent;
    }
    reply.ifPresent(told -> take(told, earlier.isPresent() && now - earlier.getAsLong() < 0));
    rest = reply.map(HandOverReply::rest).orElse(HandOverReply.Rest.REFUSED);
    if (open.isEmpty()) {
      return Outcome.applied();
    }
    if (rest != HandOverReply.Rest.UNKNOWN) {
      doubt = earlier;
    }
    return doubt.isEmpty()
        ? Outcome.conflict()
        : Outcome.unknown(new IOException("The server's answer was " + rest));
  }

  List<Delivery> delivered() {
    return delivered;
  }

  /** The commits that have no result, in order. */
  List<PendingCommit> open() {
    return open.stream().map(Parcel::commit).toList();
  }

  /** Why they have none, by the last reply. */
  HandOverReply.Rest rest() {
    return rest;
  }

  /** If they may have applied: the moment after which any commit keeps them from applying. */
  OptionalLong doubt() {
    return open.isEmpty() ? OptionalLong.empty() : doubt;
  }

  /** A caller who has given up waits for the old deadline only, so that one must stay. */
  private boolean renewDeadline(long now) {
    long next = now + HandOver.FENCE.toNanos();
    if (!open.stream().allMatch(parcel -> parcel.commit().markHandedOver(next))) {
      return false;
    }
    fence = next;
    deadline = lane.serverView().orElseThrow().deadlineFrom(now);
    return true;
  }

  private HandOver request() {
    return new HandOver(
        table.uuid(),
        Layout.of(table),
        lastSeen,
        deadline,
        EnvironmentContext.get(),
        open.stream().map(Parcel::append).toList());
  }

  /**
   * "Loaded before" lets the caller delete its files. While an earlier send can still meet a job
   * that was rewound, it is too soon to say that.
   */
  private void take(HandOverReply reply, boolean earlierSendIsLive) {
    checkFits(reply);
    List<Snapshot> snapshots = reply.snapshots().stream().map(SnapshotParser::fromJson).toList();
    for (int result : reply.results()) {
      boolean loadedBefore = result == HandOverReply.LOADED_BEFORE;
      if (loadedBefore && earlierSendIsLive) {
        return;
      }
      Optional<Snapshot> snapshot =
          loadedBefore ? Optional.empty() : Optional.of(snapshots.get(result));
      delivered.add(new Delivery(open.remove(), snapshot));
    }
  }

  /** A reply that makes no sense is as good as lost: it must not pass for a refusal. */
  private void checkFits(HandOverReply reply) {
    List<Parcel> sent = List.copyOf(open);
    List<Integer> results = reply.results();
    boolean fits =
        results.size() <= sent.size()
            && (reply.rest() != HandOverReply.Rest.NONE || results.size() == sent.size());
    for (int i = 0; fits && i < results.size(); i++) {
      fits = results.get(i) != HandOverReply.LOADED_BEFORE || sent.get(i).append().load() != null;
    }
    if (!fits) {
      throw new IllegalStateException("The server's reply does not fit the request");
    }
  }
}
