package dev.mooring.servers;

import static dev.mooring.servers.ServerProcess.HOST;

import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Iceberg's reference REST server on SQLite, in a JVM of its own. It holds one catalog. */
public final class RestServer {
  /** The name under which its rows are stored. */
  public static final String CATALOG = "reference";

  // By name, since that class cannot be loaded without the server's jars.
  private static final String MAIN = "dev.mooring.servers.ReferenceRestMain";

  private static final Once<RestServer> SHARED = new Once<>(() -> start(Map.of()));

  private final ServerProcess process = new ServerProcess("rest");

  private RestServer() {}

  /** This JVM's server, started on first use. Its tables are in a local folder. */
  public static RestServer shared() {
    return SHARED.get();
  }

  /** Starts a server whose tables are at this location on {@link MinioServer#shared()}. */
  public static RestServer onMinio(String warehouse) {
    Map<String, String> storage = new HashMap<>(MinioServer.shared().properties());
    storage.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    storage.put("warehouse", warehouse);
    return start(storage);
  }

  /** Starts a server with these settings for its {@code JdbcCatalog}. */
  public static RestServer start(Map<String, String> storage) {
    Path jars = Installation.home("rest").resolve("lib");
    if (!Files.isDirectory(jars)) {
      throw Installation.missing("rest");
    }
    RestServer server = new RestServer();
    Map<String, String> properties = new HashMap<>(storage);
    properties.putIfAbsent("warehouse", "file://" + server.process.folder().resolve("warehouse"));
    String classPath = ownClasses() + File.pathSeparator + jars + File.separator + "*";
    ProcessBuilder command =
        java(
            // It logs a stack trace for every 404.
            "-Dorg.slf4j.simpleLogger.log.org.apache.iceberg.rest.RESTCatalogServlet=off",
            "-cp",
            classPath,
            MAIN,
            String.valueOf(server.port()));
    properties.forEach((key, value) -> command.command().add(key + "=" + value));
    server.process.start(command, ServerProcess.answers(URI.create(server.uri() + "/v1/config")));
    return server;
  }

  /** A small JVM that starts quickly. */
  static ProcessBuilder java(String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");
    command.command().addAll(List.of(arguments));
    command.environment().putAll(Map.of("AWS_EC2_METADATA_DISABLED", "true", "LC_ALL", "C.UTF-8"));
    return command;
  }

  private static Path ownClasses() {
    try {
      return Path.of(RestServer.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  public int port() {
    return process.port();
  }

  public String uri() {
    return "http://" + HOST + ":" + port();
  }

  /** The settings of its catalog, besides those for reaching MinIO. */
  public Map<String, String> catalogProperties() {
    return Map.of("backend", "rest", "uri", uri());
  }

  /** Stops the server for good. */
  public void stop() {
    process.stop();
  }
}
