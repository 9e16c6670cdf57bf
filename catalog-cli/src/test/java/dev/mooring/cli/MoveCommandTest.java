package dev.mooring.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.PostgresServer;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

class MoveCommandTest extends CommandFixture {
  private static final int TABLES = 120;

  @Test
  void aProcessThatIsKilledAgainAndAgainLosesNoTable() throws IOException {
    Map<TableIdentifier, UUID> tables = new HashMap<>(Map.of(ORDERS, orders.uuid()));
    for (int i = 1; i < TABLES; i++) {
      TableIdentifier name = TableIdentifier.of("sales", "t" + i);
      tables.put(name, catalog.createTable(name, SCHEMA).uuid());
    }
    Path to = file("postgres", PostgresServer.shared().newDatabase().catalogProperties());
    String[] move = {"move", "--from", lake.toString(), "--to", to.toString()};

    try (MooringCatalog target = Mooring.open(to)) {
      target.createNamespace(ORDERS.namespace());
      for (int arrived : List.of(1, TABLES / 4, TABLES / 2)) {
        Process mover =
            process(move).redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD).start();
        while (mover.isAlive() && target.listTables(ORDERS.namespace()).size() < arrived) {
          Thread.yield();
        }
        mover.destroyForcibly().onExit().join();
        assertThat(target.listTables(ORDERS.namespace())).hasSizeGreaterThanOrEqualTo(arrived);
      }

      assertThat(run(move).out()).contains("Everything has moved");

      assertThat(catalog.listTables(ORDERS.namespace())).isEmpty();
      assertThat(target.listTables(ORDERS.namespace())).hasSize(TABLES);
      tables.forEach((name, uuid) -> assertThat(target.loadTable(name).uuid()).isEqualTo(uuid));
    }
  }

  @Test
  void whatIsBlockedIsNamedAndFailsTheCommand() throws IOException {
    Path to = sqliteFile("other");
    try (MooringCatalog target = Mooring.open(to)) {
      target.createNamespace(ORDERS.namespace());
      target.createTable(ORDERS, SCHEMA);
    }

    Result result = run("move", "--from", lake.toString(), "--to", to.toString(), "sales.orders");

    assertThat(result.code()).isEqualTo(1);
    assertThat(result.out())
        .contains("Nothing was moved")
        .containsPattern("sales.orders +blocked +the target holds another");
  }

  @Test
  void oneFileAtBothEndsIsRefused() {
    run("move", "--from", lake.toString(), "--to", lake.toString())
        .assertRefused(1, "the same catalog");
  }
}
