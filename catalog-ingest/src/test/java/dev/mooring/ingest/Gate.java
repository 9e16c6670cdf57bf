package dev.mooring.ingest;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Holds up whoever runs it, until a test opens it. */
final class Gate implements Runnable {
  private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
  private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

  @Override
  public void run() {
    reached.complete(true);
    opened.orTimeout(2, TimeUnit.MINUTES).join();
  }

  void awaitReached() {
    reached.orTimeout(2, TimeUnit.MINUTES).join();
  }

  void open() {
    opened.complete(true);
  }
}
