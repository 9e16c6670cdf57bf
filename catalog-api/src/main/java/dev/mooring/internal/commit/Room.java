package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/**
 * Limits how many submissions a table has at one stage. Callers get in first come, first served.
 */
final class Room {
  /** Several groups, so that the next is full while the last is being answered. */
  private static final int PLACES = 1024;

  private final Environment env;
  private final Deque<CompletableFuture<Boolean>> waiting = new ArrayDeque<>();
  private int free = PLACES;

  Room(Environment env) {
    this.env = env;
  }

  /** Returns false if the thread is interrupted while it waits, whose flag then stays. */
  boolean enter() {
    CompletableFuture<Boolean> place = new CompletableFuture<>();
    synchronized (this) {
      if (free > 0) {
        free--;
        return true;
      }
      waiting.addLast(place);
    }
    try {
      env.await(place);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      synchronized (this) {
        return !waiting.removeIf(each -> each == place);
      }
    }
  }

  synchronized void leave() {
    if (waiting.isEmpty()) {
      free++;
    } else {
      waiting.removeFirst().complete(true);
    }
  }
}
