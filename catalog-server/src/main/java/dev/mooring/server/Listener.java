package dev.mooring.server;
import java.net.URI;
import java.io.IOException;
import org.slf4j.Logger;
import java.util.List;
import java.util.Collections;
import dev.mooring.internal.env.Throwables;
import java.nio.file.Path;
import java.io.UncheckedIOException;
import org.slf4j.LoggerFactory;
import dev.mooring.spi.Settings;
import java.time.Duration;
import java.util.Optional;

import java.security.GeneralSecurityException;
import java.security.KeyStore;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The port, with TLS if there is a key, and the threads that answer on it. */
final class Listener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
  private static final int MOST_HEADER_BYTES = 32 << 10;
  private static final Duration IDLE = Duration.ofMinutes(1);

  /** For Jetty's own work, and for refusing requests while all that may be are under way. */
  private static final int SPARE_THREADS = 64;

  private final Server jetty;
  private final ServerConnector connector;
  private final String origin;

  /** Listens on nothing yet. */
  Listener(Settings settings, ServerSettings own) {
    QueuedThreadPool threads =
        new QueuedThreadPool((int) Math.min(Integer.MAX_VALUE, own.maxRequests() + (long) SPARE_THREADS));
    threads.setName("mooring-server");
    this.jetty = new Server(threads);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(MOST_HEADER_BYTES);
    // Names may hold slashes, dots and percent signs. The router reads the raw path, and no path
    // ever names a file.
    http.setUriCompliance(UriCompliance.UNSAFE);
    Optional<SslContextFactory.Server> tls = tls(settings);
    if (tls.isPresent()) {
      // Which names the certificate covers is the client's to check.
      http.addCustomizer(new SecureRequestCustomizer(false));
    } else if (!own.address().isLoopbackAddress()) {
      LOG.warn("Without {}, tokens cross the network in the clear", ServerSettings.KEYSTORE);
    }
    this.connector = new ServerConnector(jetty, tls.orElse(null), new HttpConnectionFactory(http));
    connector.setHost(own.address().getHostAddress());
    connector.setPort(own.port());
    connector.setIdleTimeout(IDLE.toMillis());
    connector.setAcceptQueueSize(own.maxRequests());
    jetty.addConnector(connector);
    String host = own.host();
    this.origin =
        (tls.isPresent() ? "https://" : "http://")
            + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host);
  }

  void start(Dispatcher dispatcher) {
    jetty.setHandler(dispatcher);
    jetty.setErrorHandler(Dispatcher::answerForJetty);
    try {
      jetty.start();
    } catch (Exception e) {
      List<Throwable> causes = Throwables.chain(e);
      throw new UncheckedIOException(
          "Cannot listen on %s:%d: %s"
              .formatted(origin, connector.getPort(), causes.get(causes.size() - 1).getMessage()),
          new IOException(e));
    }
  }

  URI uri() {
    return URI.create(origin + ":" + connector.getLocalPort());
  }

  @Override
  public void close() {
    try {
      jetty.stop();
    } catch (Exception e) {
      LOG.warn("Cannot stop listening on {}", origin, e);
    }
  }

  private static Optional<SslContextFactory.Server> tls(Settings settings) {
    if (settings.get(ServerSettings.KEYSTORE).isEmpty()
        && settings.get(ServerSettings.KEYSTORE_PASSWORD).isEmpty()) {
      return Optional.empty();
    }
    Path file = Path.of(settings.require(ServerSettings.KEYSTORE).strip());
    String password = settings.require(ServerSettings.KEYSTORE_PASSWORD);
    SslContextFactory.Server tls = new SslContextFactory.Server();
    try {
      KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
      boolean hasKey = false;
      for (String alias : Collections.list(store.aliases())) {
        hasKey |= store.isKeyEntry(alias);
      }
      if (!hasKey) {
        throw new GeneralSecurityException("it holds no private key");
      }
      tls.setKeyStore(store);
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw settings.invalid(
          ServerSettings.KEYSTORE,
          "names no PKCS12 or JKS file that can be used: " + e.getMessage());
    }
    tls.setKeyStorePassword(password);
    return Optional.of(tls);
  }
}
