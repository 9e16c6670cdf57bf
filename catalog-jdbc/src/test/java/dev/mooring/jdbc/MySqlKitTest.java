package dev.mooring.jdbc;

import dev.mooring.servers.MySqlServer;
import dev.mooring.servers.SqlServer;
import org.junit.jupiter.api.Tag;

@Tag("all")
class MySqlKitTest extends ServerKit {
  @Override
  SqlServer server() {
    return MySqlServer.shared();
  }
}
