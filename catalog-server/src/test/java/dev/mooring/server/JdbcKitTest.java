package dev.mooring.server;

import java.util.HashMap;
import java.util.Map;
import java.nio.file.Path;
import dev.mooring.servers.PostgresServer;

/** The kit through the REST backend and the server, over PostgreSQL. */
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
}
