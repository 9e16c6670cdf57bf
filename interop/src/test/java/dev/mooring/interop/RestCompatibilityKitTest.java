package dev.mooring.interop;

import dev.mooring.server.MooringServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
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

  /** Each half of the kit must find the server empty, but neither leaves it so. */
  private static void dropAllBelow(RESTCatalog catalog, Namespace parent) {
    for (Namespace namespace : catalog.listNamespaces(parent)) {
      dropAllBelow(catalog, namespace);
      catalog.listViews(namespace).forEach(catalog::dropView);
      catalog.listTables(namespace).forEach(table -> catalog.dropTable(table, false));
      catalog.dropNamespace(namespace);
    }
  }

  @Nested
  class Tables extends RESTCompatibilityKitCatalogTests {
    @Override
    protected String baseTableLocation(TableIdentifier name) {
      return "file:" + folder + "/" + name.namespace() + "/" + name.name();
    }

    @AfterEach
    void emptyTheServer() {
      dropAllBelow(catalog(), Namespace.empty());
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
  class Views extends RESTCompatibilityKitViewCatalogTests {
    @AfterEach
    void emptyTheServer() {
      dropAllBelow(catalog(), Namespace.empty());
    }
  }
}
