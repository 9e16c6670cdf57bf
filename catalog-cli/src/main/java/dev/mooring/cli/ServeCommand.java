package dev.mooring.cli;

import dev.mooring.server.MooringServer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Serve the catalog by Iceberg's REST protocol, until a signal stops it")
final class ServeCommand extends Subcommand {
  @Mixin CatalogOption file = new CatalogOption();

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "In place of the file's server.port, or 8181. With 0, any free port")
  @Nullable Integer port;

  @Override
  Exit run(Console console) {
    // Given by its path, the file stays out of the server's reach.
    Map<String, String> settings = new HashMap<>(Map.of("catalog-file", file.path.toString()));
    if (port != null) {
      settings.put("server.port", port.toString());
    }
    try (MooringServer server =
        CatalogOption.open(
            file.path, console, read -> MooringServer.start(read.name(), settings))) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      console.print("Serving at " + server.uri() + "\n");
      server.awaitClose();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Exit.DONE;
  }
}
