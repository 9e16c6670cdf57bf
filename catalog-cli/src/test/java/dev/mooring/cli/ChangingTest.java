package dev.mooring.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

/** The commands that change a table. */
class ChangingTest extends CommandFixture {
  @Test
  void registerMendsATableWhoseFileIsLost() throws IOException {
    Files.delete(path(TableUtil.metadataFileLocation(orders)));
    assertThat(on("show", "sales.orders").code()).isEqualTo(1);

    on("register", "sales.orders", orders.location()).assertRefused(1, "--overwrite");
    assertThat(
            json("register", "sales.orders", orders.location(), "--overwrite")
                .get("replaces")
                .asText())
        .contains("cannot be loaded");

    assertThat(rowCount()).isEqualTo(20);
  }

  @Test
  void registerSaysWhatAnOlderFileDiscards() throws IOException {
    List<Long> before = history();
    String older = ((BaseTable) orders).operations().current().previousFiles().get(2).file();

    JsonNode plan = json("register", "sales.orders", older, "--overwrite", "--dry-run");

    assertThat(plan.get("discards").findValuesAsText("snapshot"))
        .containsExactly(before.get(0).toString());
    assertThat(history()).isEqualTo(before);
  }

  @Test
  void aRegistrationThatFailsLeavesNoNamespace() throws IOException {
    on("register", "new.orders", orders.location()).assertRefused(1, "--create-namespace");
    on("register", "new.orders", folder + "/nowhere", "--create-namespace")
        .assertRefused(1, "nowhere");
    assertThat(catalog.listNamespaces()).containsExactly(ORDERS.namespace());

    json("register", "new.orders", orders.location(), "--create-namespace");

    assertThat(catalog.loadTable(TableIdentifier.of("new", "orders")).uuid())
        .isEqualTo(orders.uuid());
  }

  @Test
  void aRollbacksDryRunNamesWhatTheRealOneDiscards() throws IOException {
    String first = history().get(2).toString();

    JsonNode plan = json("rollback", "sales.orders", "--to", first, "--dry-run");
    assertThat(rowCount()).isEqualTo(30);

    assertThat(json("rollback", "sales.orders", "--to", first).get("discards"))
        .hasSize(2)
        .isEqualTo(plan.get("discards"));
    assertThat(rowCount()).isEqualTo(10);
  }

  @Test
  void aRollbackGoesByTimeToo() throws IOException {
    String time =
        Instant.ofEpochMilli(orders.snapshot(history().get(1)).timestampMillis()).toString();

    on("rollback", "sales.orders", "--to-time", "2001-01-01T00:00:00+01:00")
        .assertRefused(1, "does not reach back");
    json("rollback", "sales.orders", "--to-time", time);

    assertThat(rowCount()).isEqualTo(20);
  }

  @Test
  void aForcedRollbackWinsEachTimeOnABusyTable() throws IOException {
    String first = history().get(2).toString();
    AtomicBoolean isOver = new AtomicBoolean();
    Semaphore commits = new Semaphore(0);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (!isOver.get()) {
                orders.newAppend().commit();
                commits.release();
              }
            });
    try {
      for (int i = 0; i < 20; i++) {
        commits.drainPermits();
        commits.acquireUninterruptibly(2);
        assertThat(json("rollback", "sales.orders", "--to", first, "--force").get("discards"))
            .isNotEmpty();
      }
    } finally {
      isOver.set(true);
      writer.join();
    }
    assertThat(rowCount()).isEqualTo(10);
  }

  @Test
  void maintainDeletesWhatItsDryRunNamedAndKeepsEveryRow() throws IOException {
    orders
        .updateProperties()
        .set("history.expire.max-snapshot-age-ms", "1")
        .set("maintenance.min-history-ms", "0")
        .commit();
    Path orphan =
        Files.write(folder.resolve("warehouse/sales/orders/data/orphan.parquet"), new byte[1]);
    Files.setLastModifiedTime(orphan, FileTime.from(Instant.now().minus(Duration.ofDays(4))));
    List<Path> before = files();

    JsonNode plan = json("maintain", "sales.orders", "--dry-run");

    assertThat(files()).isEqualTo(before);
    List<Path> named = new ArrayList<>();
    plan.get("would-delete").forEach(file -> named.add(path(file.asText())));
    assertThat(named).hasSize(3).contains(orphan);

    json("maintain", "sales.orders");

    assertThat(files())
        .doesNotContainAnyElementsOf(named)
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSize(1);
    assertThat(rowCount()).isEqualTo(30);
    assertThat(history()).hasSize(1);
  }

  @Test
  void aMisspeltTableStopsMaintainBeforeItBegins() throws IOException {
    List<Path> before = files();

    on("maintain", "sales.orders", "sales.odrers").assertRefused(1, "odrers");

    assertThat(files()).isEqualTo(before);
  }
}
