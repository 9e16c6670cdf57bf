package dev.mooring.server;

import java.nio.file.Path;

/** A server in a JVM of its own, for tests in other modules. Its argument is a catalog file. */
public final class ServerMain {
  private ServerMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    MooringServer server = MooringServer.start(Path.of(arguments[0]));
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    server.awaitClose();
  }
}
