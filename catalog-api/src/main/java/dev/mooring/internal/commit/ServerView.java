package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.store.LoadedMetadata;
import java.time.Duration;

/**
 * A table and its server's clock, as the server last told of them.
 *
 * @param isOpen whether appends to the table are worth handing over
 * @param nanoTime from after the reply came, as is {@code tick}
 */
public record ServerView(
    boolean isOpen, long lastSequenceNumber, String layout, long time, long nanoTime, long tick) {
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  /** Our clock may run faster than the server's, by up to one part in this many. */
  private static final int DRIFT = 1000;

  static ServerView of(Environment env, HandOverReply reply, boolean isOpen) {
    return new ServerView(
        isOpen,
        reply.lastSequenceNumber(),
        reply.layout(),
        reply.time(),
        env.nanoTime(),
        LoadedMetadata.tick());
  }

  boolean isFresh(Environment env) {
    return env.since(nanoTime).compareTo(LIFETIME) < 0;
  }

  /** A time that the server's clock passes within the lease after this moment. */
  long deadlineFrom(long nanos) {
    long elapsed = Duration.ofNanos(nanos - nanoTime).toMillis();
    return time + elapsed - elapsed / DRIFT + HandOver.LEASE.toMillis();
  }
}
