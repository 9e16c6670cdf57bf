package dev.mooring.server;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import java.nio.file.Files;
import dev.mooring.spi.Gap;
import java.util.HashMap;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;

import dev.mooring.tck.CompatibilityKit;

/** The kit on a server that needs a token. */
abstract class KitThroughServer extends CompatibilityKit {
  private static final String TOKEN = "kit-token-0123456789";
  private static final int PAGE_SIZE = 5;

  private Map<String, String> backend;
  private MooringServer server;

  /** The settings of an empty catalog. */
  abstract Map<String, String> backend(Path folder);

  /** What a client needs to reach that catalog's files. */
  Map<String, String> storage(Map<String, String> backend) {
    return Map.of();
  }

  @BeforeAll
  void startServer(@TempDir Path folder) throws IOException {
    Path tokens = Files.writeString(folder.resolve("tokens"), "read-write.kit=" + TOKEN);
    backend = new HashMap<>(backend(folder));
    backend.putAll(Map.of("server.port", "0", "server.token-file", tokens.toString()));
    server = MooringServer.start("lake", backend);
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  Http http() {
    return Http.to(server).as(TOKEN);
  }

  @Override
  protected Map<String, String> properties() {
    Map<String, String> client = new HashMap<>(storage(backend));
    client.putAll(Map.of("backend", "rest", "uri", server.uri().toString(), "token", TOKEN));
    client.put("rest-page-size", String.valueOf(PAGE_SIZE));
    return client;
  }

  @Override
  protected int pageSize() {
    return PAGE_SIZE;
  }

  @Override
  protected Optional<Set<Gap>> pinnedGaps() {
    return Optional.of(
        Set.of(
            Gap.MOVE_BY_REQUIREMENTS,
            Gap.UNCONDITIONAL_DROP,
            Gap.UNCONDITIONAL_RENAME,
            Gap.NON_ATOMIC_NAMESPACE_DROP,
            Gap.UNCONDITIONAL_NAMESPACE_UPDATE));
  }
}
