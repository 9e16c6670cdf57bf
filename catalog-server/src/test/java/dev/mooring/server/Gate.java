package dev.mooring.server;

import java.util.concurrent.CompletableFuture;

/** Holds the threads that come to it until a test opens it. */
final class Gate implements AutoCloseable {
  private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
  private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

  /** In front of the backend's next swap. */
  static Gate atSwap() {
    Gate gate = new Gate();
    HookedBackend.before(
        "swap",
        () -> {
          gate.arrived.complete(true);
          gate.opened.join();
        });
    return gate;
  }

  void awaitArrival() throws Exception {
    arrived.get();
  }

  @Override
  public void close() {
    opened.complete(true);
  }
}
