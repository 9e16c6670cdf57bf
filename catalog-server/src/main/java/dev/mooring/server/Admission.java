package dev.mooring.server;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the requests under way, refuses those past a limit, and lets the rest end on a stop. */
final class Admission {
  private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

  /** Parsed, a body takes many times its size, so only this many of the largest are held. */
  private static final int LARGEST_BODIES_AT_ONCE = 4;

  private static final int LARGEST_REPORT = 1 << 20;
  private static final int PIECE_BYTES = 16 << 10;
  private static final Duration LAST_REPLIES = Duration.ofSeconds(5);

  private final int maxRequests;
  private final int maxQueue;
  private final Bodies ofWrites;
  private final Bodies ofReads;
  private final Duration stopTimeout;
  private final Map<TableIdentifier, Integer> queues = new HashMap<>();
  private int requests;
  private boolean stopping;

  Admission(ServerSettings settings) {
    this.maxRequests = settings.maxRequests();
    this.maxQueue = settings.maxQueue();
    this.ofWrites = new Bodies(settings.maxBodyBytes());
    this.ofReads = new Bodies(Math.min(settings.maxBodyBytes(), LARGEST_REPORT));
    this.stopTimeout = settings.stopTimeout();
  }

  Ticket newTicket() {
    return new Ticket();
  }

  synchronized int requests() {
    return requests;
  }

  synchronized void checkRunning() {
    if (stopping) {
      throw new Refusal(503, "ServiceUnavailableException", "The server is stopping");
    }
  }

  /** Admits no more, and waits for those under way. */
  synchronized void drain() {
    stopping = true;
    if (!awaitNone(stopTimeout)) {
      LOG.warn("The server stops with {} request(s) under way", requests);
    }
  }

  /** Once the catalog has closed, and so has decided all that it still had. */
  synchronized void awaitLastReplies() {
    awaitNone(LAST_REPLIES);
  }

  private synchronized boolean awaitNone(Duration timeout) {
    long began = System.nanoTime();
    try {
      while (requests > 0) {
        long left = timeout.toMillis() - Duration.ofNanos(System.nanoTime() - began).toMillis();
        if (left <= 0) {
          return false;
        }
        wait(left);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /**
   * Room for bodies. Clients' reports have their own, so that a reader cannot crowd out commits.
   */
  private static final class Bodies {
    final int largest;
    long held;

    Bodies(int largest) {
      this.largest = largest;
    }
  }

  /** What one request holds, until it is closed. */
  final class Ticket implements AutoCloseable {
    private boolean entered;
    private Optional<TableIdentifier> queue = Optional.empty();
    private Bodies bodies = ofReads;
    private long held;

    /** Takes a place, also in the queue of the table that the request writes to, or throws. */
    void enter(boolean writes, Optional<TableIdentifier> table) {
      synchronized (Admission.this) {
        if (stopping) {
          throw Refusal.busy("The server is stopping").with("Connection", "close");
        }
        if (requests >= maxRequests) {
          throw tooMany(maxRequests + " requests are under way", ServerSettings.MAX_REQUESTS);
        }
        if (table.isPresent() && queues.getOrDefault(table.get(), 0) >= maxQueue) {
          throw tooMany(maxQueue + " writes to that name are under way", ServerSettings.MAX_QUEUE);
        }
        requests++;
        table.ifPresent(name -> queues.merge(name, 1, Integer::sum));
        entered = true;
        queue = table;
        bodies = writes ? ofWrites : ofReads;
      }
    }

    /** The length is the one that the client declared, or negative. */
    byte[] readBody(long length, InputStream in) {
      checkSize(length);
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      byte[] piece = new byte[PIECE_BYTES];
      try {
        for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
          checkSize(held + count);
          hold(count);
          body.write(piece, 0, count);
        }
      } catch (IOException | RuntimeException e) {
        throw e instanceof Refusal refusal
            ? refusal
            : new Refusal(400, "BadRequestException", "The body did not arrive whole");
      }
      return body.toByteArray();
    }

    private void checkSize(long bytes) {
      if (bytes > bodies.largest) {
        throw new Refusal(
            413,
            "BadRequestException",
            "The body is over %d bytes, the limit for this request. See %s"
                .formatted(bodies.largest, ServerSettings.MAX_BODY_BYTES));
      }
    }

    private void hold(int bytes) {
      synchronized (Admission.this) {
        if (bodies.held + bytes > (long) LARGEST_BODIES_AT_ONCE * bodies.largest) {
          throw tooMany("Too many large bodies are under way", ServerSettings.MAX_BODY_BYTES);
        }
        bodies.held += bytes;
        held += bytes;
      }
    }

    /** Before the reply, so that the client's next request does not find its last in the way. */
    void leaveQueue() {
      synchronized (Admission.this) {
        bodies.held -= held;
        held = 0;
        queue.ifPresent(
            name -> queues.computeIfPresent(name, (same, count) -> count > 1 ? count - 1 : null));
        queue = Optional.empty();
      }
    }

    @Override
    public void close() {
      synchronized (Admission.this) {
        leaveQueue();
        if (entered && --requests == 0) {
          Admission.this.notifyAll();
        }
      }
    }
  }

  private static Refusal tooMany(String what, String setting) {
    return Refusal.busy("%s, the limit that %s sets. Nothing was changed".formatted(what, setting));
  }
}
