package dev.mooring.server;

import dev.mooring.spi.Settings;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code server.*} settings. */
final class ServerSettings {
  static final String CATALOG_FILE = "catalog-file";
  static final String HOST = "server.host";
  static final String PORT = "server.port";
  static final String LOCATIONS = "server.locations";
  static final String TOKEN_FILE = "server.token-file";
  static final String JWT_KEYS = "server.jwt.keys";
  static final String JWT_ISSUER = "server.jwt.issuer";
  static final String JWT_AUDIENCE = "server.jwt.audience";
  static final String JWT_READ_SCOPE = "server.jwt.read-scope";
  static final String JWT_WRITE_SCOPE = "server.jwt.write-scope";
  static final String KEYSTORE = "server.tls.keystore";
  static final String KEYSTORE_PASSWORD = "server.tls.keystore-password";
  static final String MAX_BODY_BYTES = "server.max-body-bytes";
  static final String MAX_REQUESTS = "server.max-requests";
  static final String MAX_QUEUE = "server.max-queue";
  static final String STOP_TIMEOUT = "server.stop-timeout-ms";

  static final List<String> ALL =
      List.of(
          HOST,
          PORT,
          LOCATIONS,
          TOKEN_FILE,
          JWT_KEYS,
          JWT_ISSUER,
          JWT_AUDIENCE,
          JWT_READ_SCOPE,
          JWT_WRITE_SCOPE,
          KEYSTORE,
          KEYSTORE_PASSWORD,
          MAX_BODY_BYTES,
          MAX_REQUESTS,
          MAX_QUEUE,
          STOP_TIMEOUT);

  private static final int LAST_PORT = 65_535;
  private static final Pattern SQLITE_FILE = Pattern.compile("(?i)jdbc:sqlite:(?:file:)?([^?]+).*");

  /** Also a guard's key whose prefix is missing or misspelt. */
  private static final Pattern LIKE_OURS =
      Pattern.compile("(?i)server[._-].*|([a-z]+\\.)?(token.?file|jwt.keys|tls.keystore)");

  private final Settings settings;

  /** A misspelt key could turn a guard off, so unlike the catalog's it is refused. */
  ServerSettings(Settings settings) {
    this.settings = settings;
    for (String key : new TreeSet<>(settings.asMap().keySet())) {
      if (LIKE_OURS.matcher(key).matches() && !ALL.contains(key)) {
        throw settings.invalid(key, "is unknown. The server's are " + String.join(", ", ALL));
      }
    }
  }

  String host() {
    return settings.get(HOST).isPresent() ? settings.require(HOST).strip() : "127.0.0.1";
  }

  InetAddress address() {
    try {
      return InetAddress.getByName(host());
    } catch (UnknownHostException e) {
      throw settings.invalid(HOST, "is no known host or address: '" + host() + "'");
    }
  }

  int port() {
    int port = settings.number(PORT, 0, 8181);
    if (port > LAST_PORT) {
      throw settings.invalid(PORT, "must be at most " + LAST_PORT);
    }
    return port;
  }

  int maxBodyBytes() {
    return settings.number(MAX_BODY_BYTES, 1, 16 << 20);
  }

  int maxRequests() {
    return settings.number(MAX_REQUESTS, 1, 1024);
  }

  int maxQueue() {
    return settings.number(MAX_QUEUE, 1, 256);
  }

  Duration stopTimeout() {
    return settings.millis(STOP_TIMEOUT, Duration.ofMinutes(1));
  }

  /** The files that the server itself lives on, which may happen to lie in the warehouse. */
  List<Path> privateFiles(Map<String, String> given) {
    List<String> files = new ArrayList<>();
    Optional.ofNullable(given.get(CATALOG_FILE)).ifPresent(files::add);
    settings.get(TOKEN_FILE).ifPresent(files::add);
    settings.get(KEYSTORE).ifPresent(files::add);
    settings.get(JWT_KEYS).filter(keys -> !JwtLogin.isUrl(keys)).ifPresent(files::add);
    Matcher sqlite = SQLITE_FILE.matcher(settings.get("uri").orElse(""));
    if (sqlite.matches()) {
      Stream.of("", "-journal", "-wal", "-shm").forEach(end -> files.add(sqlite.group(1) + end));
    }
    return files.stream().map(file -> Path.of(file.strip()).toAbsolutePath()).toList();
  }
}
