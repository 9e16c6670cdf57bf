package dev.mooring.interop;

import dev.mooring.server.MooringServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's REST compatibility kit, with Iceberg's own client, against Mooring's server. */
class RestCompatibilityKitTest {
  private static final String TOKEN = "kit-token-0123456789";

  @TempDir static Path folder;
  private static MooringServer server;
  private static Map<String, String> client = Map.of();

  @BeforeAll
  static void startServer() throws IOException {
    Path tokens = Files.writeString(folder.resolve("tokens"), "read-write.kit=" + TOKEN);
    server =
        MooringServer.start(
            "lake",
            Map.of(
                "backend",
                "jdbc",
                "uri",
                "jdbc:sqlite:" + folder.resolve("catalog.db"),
                "warehouse",
                folder.resolve("lake").toString(),
                "server.port",
                "0",
                "server.token-file",
                tokens.toString(),
                // Some cases place views in temporary folders of their own.
                "server.locations",
                System.getProperty("java.io.tmpdir")));
    client =
        Map.of(
            "uri",
            server.uri().toString(),
            "token",
            TOKEN,
            "rck.requires-namespace-create",
            "true");
    // The kit takes its client's settings from there.
    client.forEach(System::setProperty);
  }

  @AfterAll
  static void stopServer() {
    client.keySet().forEach(System::clearProperty);
    if (server != null) {
      server.close();
    }
  }

  @Nested
  class Tables extends RESTCompatibilityKitCatalogTests {
    @Override
    protected String baseTableLocation(TableIdentifier name) {
      return "file:" + folder + "/" + name.namespace() + "/" + name.name();
    }

    /** The kit removes only the namespaces of the cases that it runs by default. */
    @AfterEach
    void dropNestedNamespaces() {
      catalog().listNamespaces().stream()
          .filter(namespace -> namespace.level(0).equals("parent"))
          .forEach(this::dropWithChildren);
    }

    private void dropWithChildren(Namespace namespace) {
      catalog().listNamespaces(namespace).forEach(this::dropWithChildren);
      catalog().dropNamespace(namespace);
    }

    @Override
    protected boolean supportsNestedNamespaces() {
      return true;
    }

    @Override
    protected boolean supportsNamesWithSlashes() {
      return true;
    }

    @Override
    protected boolean supportsVariant() {
      return true;
    }
  }

  @Nested
  class Views extends RESTCompatibilityKitViewCatalogTests {}
}
