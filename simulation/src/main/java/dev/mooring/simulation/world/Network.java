package dev.mooring.simulation.world;

import static java.util.Objects.requireNonNull;

import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.simulation.schedule.Node;
import dev.mooring.simulation.schedule.Scheduler;
import dev.mooring.spi.FollowUp;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Carries calls between the nodes and the store, and loses, delays and repeats some. */
final class Network {
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(3);
  private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(10);

  /** What a write does if it arrives a second time. */
  enum Repeat {
    /** It may apply again, so only a backend that breaks the rule of one send would repeat it. */
    UNSAFE,
    HARMLESS,
    /** If it was rejected it is unsafe, since what stood in its way may go. */
    HARMLESS_IF_APPLIED,
    /** It is harmless, and the engine can tell its own success from the conflict that follows. */
    DETECTABLE
  }

  /** Takes appends to a replica. It fails if that one dies or stalls. */
  interface Delivery {
    Optional<HandOverReply> deliver() throws IOException;
  }

  private final Node wire = new Node("wire");
  private final Scheduler scheduler;
  private final Faults faults;
  private long downUntil;

  Network(Scheduler scheduler, Faults faults) {
    this.scheduler = scheduler;
    this.faults = faults;
  }

  <T> T read(Instance sender, Supplier<T> request) {
    connect(sender);
    T reply = request.get();
    sender.step();
    return reply;
  }

  Outcome write(Instance sender, Repeat repeat, FollowUp followUp, Supplier<Outcome> request) {
    connect(sender);
    Node node = sender.node();
    if (faults.strikes(Fault.FALSE_SUCCESS, node, "of the store")) {
      return Outcome.applied();
    }
    if (faults.strikes(Fault.LOST_REQUEST, node, "to the store")) {
      return timeOut(followUp);
    }
    if (faults.strikes(Fault.LATE_REQUEST, node, "to the store")) {
      deliverLater(request);
      return timeOut(followUp);
    }
    Outcome outcome = request.get();
    boolean safe =
        repeat == Repeat.HARMLESS_IF_APPLIED
            ? outcome instanceof Outcome.Applied
            : repeat != Repeat.UNSAFE;
    if (safe && faults.strikes(Fault.REPEATED_REQUEST, node, "to the store")) {
      deliverLater(request);
    }
    if (repeat == Repeat.DETECTABLE && faults.strikes(Fault.RETRY_IN_SERVER, node, "of a move")) {
      outcome = request.get();
    }
    sender.step();
    return faults.strikes(Fault.LOST_REPLY, node, "from the store") ? timeOut(followUp) : outcome;
  }

  /** A request that was not applied whole may apply if it comes again, so it is not repeated. */
  Optional<HandOverReply> handOver(Instance sender, Delivery request) {
    connect(sender);
    Node node = sender.node();
    if (faults.strikes(Fault.LOST_REQUEST, node, "to a replica")) {
      throw noReply();
    }
    if (faults.strikes(Fault.LATE_REQUEST, node, "to a replica")) {
      deliverLater(request);
      throw noReply();
    }
    Optional<HandOverReply> reply;
    try {
      reply = request.deliver();
    } catch (IOException e) {
      throw noReply();
    }
    if (reply.filter(Network::isAppliedWhole).isPresent()
        && faults.strikes(Fault.REPEATED_REQUEST, node, "to a replica")) {
      deliverLater(request);
    }
    sender.step();
    if (faults.strikes(Fault.LOST_REPLY, node, "from a replica")) {
      throw noReply();
    }
    return reply;
  }

  void after(Duration delay, Runnable event) {
    scheduler.spawn(
        wire,
        () -> {
          scheduler.sleep(delay);
          event.run();
        });
  }

  /** Waits until the store is back, and nothing is on its way to it. */
  void settle() {
    scheduler.sleep(LONGEST_OUTAGE.plus(LONGEST_DELAY));
  }

  private void connect(Instance sender) {
    sender.step();
    maybeFail(sender.node());
    if (scheduler.now() < downUntil) {
      throw new UnavailableException("The store is down", null);
    }
  }

  private void maybeFail(Node witness) {
    if (scheduler.now() >= downUntil && faults.strikes(Fault.OUTAGE, witness, "of the store")) {
      downUntil = scheduler.now() + faults.dice().upTo(LONGEST_OUTAGE).toNanos();
    }
  }

  private static boolean isAppliedWhole(HandOverReply reply) {
    return reply.rest() == HandOverReply.Rest.NONE
        && !reply.results().contains(HandOverReply.LOADED_BEFORE);
  }

  private void deliverLater(Supplier<Outcome> request) {
    after(faults.dice().upTo(LONGEST_DELAY), () -> requireNonNull(request.get()));
  }

  /** Half of them come about when their deadline passes. */
  private void deliverLater(Delivery request) {
    Duration longest = faults.dice().chance(0.5) ? LONGEST_DELAY : HandOver.FENCE.multipliedBy(2);
    after(
        faults.dice().upTo(longest),
        () -> {
          try {
            requireNonNull(request.deliver());
          } catch (IOException nobodyWaits) {
            // Its sender has had an answer, or has given up.
          }
        });
  }

  private RuntimeException noReply() {
    awaitInVain();
    return new UncheckedIOException(new IOException("injected"));
  }

  /** A lost message is often the first sign of an outage, so one gets more chances here. */
  private void awaitInVain() {
    scheduler.sleep(faults.dice().upTo(LONGEST_TIMEOUT));
    IntStream.range(0, 10).forEach(chance -> maybeFail(wire));
  }

  private Outcome timeOut(FollowUp followUp) {
    awaitInVain();
    if (followUp.equals(FollowUp.NONE) && faults.dice().chance(0.3)) {
      throw new IllegalStateException("injected");
    }
    return Outcome.unknown(new IOException("injected"), followUp);
  }
}
