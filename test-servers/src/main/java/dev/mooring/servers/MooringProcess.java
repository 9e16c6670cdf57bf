package dev.mooring.servers;

import static dev.mooring.servers.ServerProcess.HOST;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Mooring's REST server in a JVM of its own, with the options that {@link RestServer} has. It runs
 * on this JVM's class path, which must hold {@code catalog-server} and the backend.
 */
public final class MooringProcess implements AutoCloseable {
  private static final String FILE = "catalog.properties";

  private final ServerProcess process = new ServerProcess("mooring", "KILL");
  private final String name;
  private final String classPath;

  private MooringProcess(String name, String classPath) {
    this.name = name;
    this.classPath = classPath;
  }

  /** Serves the catalog that has this name and these settings. */
  public static MooringProcess start(String name, Map<String, String> settings) {
    return start(name, settings, System.getProperty("java.class.path"));
  }

  /** The same on another class path, which must hold this module too. */
  public static MooringProcess start(String name, Map<String, String> settings, String classPath) {
    MooringProcess server = new MooringProcess(name, classPath);
    Properties all = new Properties();
    all.putAll(settings);
    all.putAll(Map.of("server.host", HOST, "server.port", String.valueOf(server.process.port())));
    try (Writer out = Files.newBufferedWriter(server.process.folder().resolve(FILE))) {
      all.store(out, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.restart();
    return server;
  }

  public String uri() {
    return "http://" + HOST + ":" + process.port();
  }

  /** Ends it with SIGKILL, so that it finishes nothing. */
  public void kill() {
    process.stop();
  }

  /** Starts it again on the same port, and waits until it answers. */
  public void restart() {
    String absolute =
        Stream.of(classPath.split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator));
    ProcessBuilder command = RestServer.java("-cp", absolute, Main.class.getName(), name);
    process.start(command, ServerProcess.answers(URI.create(uri() + "/health")));
  }

  @Override
  public void close() {
    kill();
  }

  /** Finds the server by name, since its module's tests depend on this one. */
  public static final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
      Properties settings = new Properties();
      try (Reader in = Files.newBufferedReader(Path.of(FILE))) {
        settings.load(in);
      }
      Class<?> type = Class.forName("dev.mooring.server.MooringServer");
      Object server =
          type.getMethod("start", String.class, Map.class).invoke(null, arguments[0], settings);
      type.getMethod("awaitClose").invoke(server);
    }
  }
}
