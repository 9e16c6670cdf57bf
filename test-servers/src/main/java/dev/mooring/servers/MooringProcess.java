package dev.mooring.servers;

import java.util.stream.Collectors;
import java.io.File;
import java.nio.file.Files;
import java.io.IOException;
import java.util.Map;
import java.nio.file.Path;
import java.util.Properties;
import java.io.Reader;
import java.util.stream.Stream;
import java.net.URI;
import java.io.UncheckedIOException;
import java.io.Writer;

import static dev.mooring.servers.ServerProcess.HOST;

/**
 * Mooring's REST server in a JVM of its own, with the options that {@link RestServer} has. It runs
 * on this JVM's class path, which must hold {@code catalog-server} and the backend.
 */
public final class MooringProcess implements AutoCloseable {
  private static final String FILE = "catalog.properties";

  private final ServerProcess process = new ServerProcess("mooring", "KILL");
  private final String name;

  private MooringProcess(String name) {
 this.name = name;
}

  /** Serves the catalog that has this name and these settings. */
  public static MooringProcess start(String name, Map<String, String> settings) {
    MooringProcess server = new MooringProcess(name);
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
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator));
    ProcessBuilder command = RestServer.java("-cp", classPath, Main.class.getName(), name);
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
