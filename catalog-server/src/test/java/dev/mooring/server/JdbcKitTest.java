package dev.mooring.server;

import dev.mooring.servers.PostgresServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** The kit through the REST backend and the server, over PostgreSQL. */
@Tag("all")
class JdbcKitTest extends KitThroughServer {
  @Override
  Map<String, String> backend(Path folder) {
    Map<String, String> settings =
        new HashMap<>(PostgresServer.shared().newDatabase().catalogProperties());
    settings.put("warehouse", folder.toString());
    // Iceberg's suites place some tables in temporary folders of their own.
    settings.put("server.locations", System.getProperty("java.io.tmpdir"));
    return settings;
  }

  @Override
  protected Map<String, String> excusedIcebergCases() {
    return Map.of("testNamespaceWithDot", "JDBC stores a dot between a namespace's levels");
  }
}
