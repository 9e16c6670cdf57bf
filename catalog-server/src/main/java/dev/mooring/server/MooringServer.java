package dev.mooring.server;

import dev.mooring.internal.Engine;
import dev.mooring.internal.env.SystemEnvironment;
import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.settings.Backends;
import dev.mooring.internal.settings.CatalogFile;
import dev.mooring.spi.Settings;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * Serves a catalog by Iceberg's REST protocol. Its own settings start with {@code server.}, and
 * stand among the catalog's.
 *
 * <p>It opens the catalog itself, so that all which that instance reads, writes and deletes is
 * confined to the warehouse and {@code server.locations}.
 */
public final class MooringServer implements AutoCloseable {
  private final URI uri;

  /** Each ends one part, the last to be opened first. */
  private final Deque<Runnable> closers;

  private final CountDownLatch closed = new CountDownLatch(1);

  private MooringServer(URI uri, Deque<Runnable> closers) {
    this.uri = uri;
    this.closers = closers;
  }

  /** As {@link #start(String, Map)}, for a file that {@code Mooring.open} could read. */
  public static MooringServer start(Path catalogFile) {
    return start("", Map.of(ServerSettings.CATALOG_FILE, catalogFile.toString()));
  }

  /**
   * Opens a catalog as {@code Mooring.open} does, and returns once requests are answered.
   *
   * @throws IllegalArgumentException if a setting is missing, malformed or unsafe
   * @throws UncheckedIOException if the address cannot be listened on
   */
  public static MooringServer start(String name, Map<String, String> properties) {
    CatalogFile.refuseForeign(properties);
    Backends.Selection selection = Backends.select(name, properties);
    Settings settings = selection.settings();
    ServerSettings own = new ServerSettings(settings);
    Confinement confinement = Confinement.of(settings, own.privateFiles(properties));
    Gatekeeper gatekeeper = Gatekeeper.of(settings, own.address());
    Deque<Runnable> closers = new ArrayDeque<>();
    try {
      Admission admission = new Admission(own);
      Listener listener = new Listener(settings, own);
      closers.push(listener::close);
      ServerMetrics metrics = new ServerMetrics(settings, admission);
      closers.push(metrics::close);
      // Runs after the engine has closed: clients that were still waiting must get their answers.
      closers.push(admission::awaitLastReplies);
      Engine engine =
          Engine.open(
              new SystemEnvironment(settings.catalogName()),
              selection.backend(),
              settings,
              metrics,
              null,
              io -> ConfinedFileIO.around(io, confinement));
      closers.push(engine::close);
      Router router = Routes.of(engine, confinement, metrics);
      listener.start(new Dispatcher(router, gatekeeper, admission, metrics, settings));
      closers.push(admission::drain);
      return new MooringServer(listener.uri(), closers);
    } catch (RuntimeException | Error failure) {
      closers.forEach(Runnable::run);
      throw failure;
    }
  }

  /** What clients give as their {@code uri}, with the port that was bound. */
  public URI uri() {
    return uri;
  }

  /** Waits until another thread, such as a shutdown hook, has closed the server. */
  public void awaitClose() throws InterruptedException {
    closed.await();
  }

  /**
   * Refuses new requests, and gives those under way {@code server.stop-timeout-ms} to end. Then it
   * closes the catalog and the port.
   */
  @Override
  public synchronized void close() {
    while (!closers.isEmpty()) {
      Throwables.runOrWarn(closers.pop(), "Cannot close a part of the server at {}", uri);
    }
    closed.countDown();
  }
}
