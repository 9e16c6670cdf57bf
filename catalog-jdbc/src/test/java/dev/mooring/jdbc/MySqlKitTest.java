package dev.mooring.jdbc;

import org.junit.jupiter.api.Tag;

import dev.mooring.servers.MySqlServer;
import dev.mooring.servers.SqlServer;

@Tag("all")
class MySqlKitTest extends ServerKit {
  @Override
  SqlServer server() {
    return MySqlServer.shared();
  }
}
