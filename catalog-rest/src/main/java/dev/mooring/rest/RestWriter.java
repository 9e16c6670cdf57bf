package dev.mooring.rest;

import dev.mooring.http.internal.LostReplyException;
import dev.mooring.spi.FollowUp;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.UnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.UUIDUtil;

/** Sends writes, and sorts the replies into the three outcomes (rule 4). */
final class RestWriter {
  private final RestService server;
  private final Map<UUID, Sending> unsettled = new ConcurrentHashMap<>();

  RestWriter(RestService server) {
    this.server = server;
  }

  /** Whether an earlier send of this write may have applied. */
  boolean isUnsettled(RestWrite write) {
    return unsettled.containsKey(write.id());
  }

  /** Any exception means that nothing was changed. */
  Outcome send(RestWrite write) {
    Sending sending =
        Objects.requireNonNullElseGet(unsettled.get(write.id()), () -> new Sending(write));
    sending.checkMaySend();
    RestReply reply;
    try {
      reply = server.send(sending.call());
    } catch (LostReplyException e) {
      sending.resendWasAskedFor = false;
      return sending.unknown(e);
    }
    sending.resendWasAskedFor =
        reply.status() == 503 && reply.http().header("Retry-After").isPresent();
    if (reply.http().isTransient()) {
      sending.notBefore = Instant.now().plus(reply.http().retryAfter());
      return sending.unknown(reply.failure());
    }
    if (!reply.http().isSuccess()) {
      sending.conflicted |= reply.status() == 409;
      return reply.mayHaveActed()
          ? sending.unknown(reply.failure())
          : write.rejection().apply(reply);
    }
    try {
      return write.success().apply(reply);
    } catch (Exception unreadable) {
      return sending.unknown(unreadable);
    }
  }

  /** All the sends of one write, which share an idempotency key. */
  private final class Sending implements FollowUp {
    private final RestWrite write;
    private final String key = UUIDUtil.generateUuidV7().toString();
    private final Instant began = Instant.now();
    private volatile Instant notBefore = Instant.MIN;
    private volatile boolean conflicted;
    private volatile boolean resendWasAskedFor;

    Sending(RestWrite write) {
      this.write = write;
    }

    RestCall call() {
      return server.keyLifetime().isPresent()
          ? write.call().withHeader(RESTUtil.IDEMPOTENCY_KEY_HEADER, key)
          : write.call();
    }

    void checkMaySend() {
      Instant now = Instant.now();
      if (now.isBefore(notBefore)) {
        throw new UnavailableException(
            "the server asked for a pause", null, Duration.between(now, notBefore));
      }
      if (isUnsettled(write) && !mayResend()) {
        throw new UnavailableException("the server may not know the request as a repeat", null);
      }
    }

    Outcome unknown(Exception cause) {
      unsettled.put(write.id(), this);
      return Outcome.unknown(cause, this);
    }

    @Override
    public Optional<Outcome> lookUp() {
      return write.evidence().lookUp(conflicted);
    }

    @Override
    public boolean mayResend() {
      return switch (write.resend()) {
        case NEVER -> false;
        case IF_ASKED -> resendWasAskedFor;
        case IF_KEYED -> isKeyRemembered();
        case IF_ASKED_OR_KEYED -> resendWasAskedFor || isKeyRemembered();
        case ALWAYS -> true;
      };
    }

    /** A key is used for half its lifetime, so that a slow resend still arrives in time. */
    private boolean isKeyRemembered() {
      return server
          .keyLifetime()
          .filter(lifetime -> Instant.now().isBefore(began.plus(lifetime.dividedBy(2))))
          .isPresent();
    }

    @Override
    public void close() {
      unsettled.remove(write.id());
    }
  }
}
