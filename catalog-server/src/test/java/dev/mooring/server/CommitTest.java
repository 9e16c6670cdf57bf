package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.Publication;
import dev.mooring.internal.location.Locations;
import dev.mooring.server.Http.Answer;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A standard request applies as it is, or not at all, and its status tells the truth. */
class CommitTest extends ServerFixture {
  private static final String CONFLICT = "CommitFailedException";

  @Test
  void aStaleAppendIsNotRebased() {
    startWithOrders();
    http.post(ORDERS, append(1, null)).is(200);
    http.post(ORDERS, append(2, 1L)).is(200);

    http.post(ORDERS, append(3, 1L)).is(409, CONFLICT).says("main has changed");

    assertThat(snapshotIds(ORDERS)).containsExactly(1L, 2L);
  }

  @Test
  void aStaleSequenceNumberIsAConflictWithOrWithoutAParent() {
    startWithOrders();
    http.post(ORDERS, append(5, null)).is(200);

    http.post(ORDERS, commit("", addSnapshot(4, 5L))).is(409, CONFLICT);
    http.post(ORDERS, commit("", addSnapshot(4, null))).is(409, CONFLICT);

    assertThat(http.get(ORDERS).text("/metadata/last-sequence-number")).isEqualTo("5");
  }

  @Test
  void aResendSucceedsAndMovesNothingBack() {
    startWithOrders();
    http.post(ORDERS, append(1, null)).is(200);
    String latest = http.post(ORDERS, append(2, 1L)).is(200).text("/metadata-location");

    assertThat(http.post(ORDERS, append(1, null)).is(200).text("/metadata-location"))
        .isEqualTo(latest);
    http.post(ORDERS, append(1, null).replace("snap-1", "another")).is(409, CONFLICT);
  }

  @Test
  void whatCannotBeCheckedIsRefused() {
    startWithOrders();
    String update = setProperty("k", "v");

    http.post(ORDERS, commit("{'type':'assert-the-weather'}", update)).is(400);
    http.post(ORDERS, commit("", update + ",{'action':'make-tea'}")).is(400);
    http.post(ORDERS, "{'requirments':[%s],'updates':[%s]}".formatted(mainIsAt(7L), update))
        .is(400);
    String twice = "{'requirements':[%s],'requirements':[],'updates':[%s]}";
    http.post(ORDERS, twice.formatted(mainIsAt(7L), update)).is(400);
    String uuid = "{'action':'assign-uuid','uuid':'" + UUID.randomUUID() + "'}";
    http.post(ORDERS, commit("", update + "," + uuid)).is(400);

    assertThat(direct().loadTable(NAME).properties()).doesNotContainKey("k");
  }

  @Test
  void aCommitToADroppedTableMissesItsNamesake() {
    startWithOrders();
    String pin = "{'type':'assert-table-uuid','uuid':'%s'}";
    String first = http.get(ORDERS).text("/metadata/table-uuid");
    MooringCatalog direct = direct();
    Schema schema = direct.loadTable(NAME).schema();
    direct.dropTable(NAME, false);
    UUID second = direct.createTable(NAME, schema).uuid();

    http.post(ORDERS, commit(pin.formatted(first), addSnapshot(1, null))).is(409, CONFLICT);
    http.post(ORDERS, commit(pin.formatted(second), addSnapshot(2, null))).is(200);
    http.post(ORDERS, commit(pin.formatted(first), addSnapshot(3, 2L))).is(409, CONFLICT);

    assertThat(snapshotIds(ORDERS)).containsExactly(2L);
  }

  @Test
  void requirementsAreCheckedAgainAfterADirectWriterCameFirst() {
    startWithOrders();
    Table rival = direct().loadTable(NAME);

    HookedBackend.before("swap", () -> rival.updateProperties().set("by", "rival").commit());
    assertThat(http.post(ORDERS, append(1, null)).is(200).text("/metadata/properties/by"))
        .isEqualTo("rival");

    HookedBackend.before("swap", () -> rival.manageSnapshots().createTag("t", 1).commit());
    String noTag = mainIsAt(null).replace("main", "t");
    http.post(ORDERS, commit(noTag, addSnapshot(2, 1L))).is(409, CONFLICT);
    assertThat(snapshotIds(ORDERS)).containsExactly(1L);
  }

  @Test
  void aLostReplyOfTheBackendIsSettled() {
    startWithOrders();
    HookedBackend.once(
        "swap",
        swap -> {
          swap.get();
          return Outcome.unknown(new IOException("reset"));
        });

    http.post(ORDERS, append(1, null)).is(200);

    assertThat(snapshotIds(ORDERS)).containsExactly(1L);
  }

  @Test
  void anOutcomeThatStaysUnknownIsNoRefusal() {
    startWithOrders("commit.status-check.total-timeout-ms", "50");
    HookedBackend.always(
        "swap",
        swap -> {
          swap.get();
          // Either would be a 4xx if it came before the swap.
          HookedBackend.fail("load", new ForbiddenException("no longer allowed"));
          throw new IllegalArgumentException("garbled reply");
        });

    http.post(ORDERS, append(1, null)).is(500, "CommitStateUnknownException");

    HookedBackend.reset();
    assertThat(snapshotIds(ORDERS)).containsExactly(1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableThatIsRenamedWhileTheSwapIsUnderWayLeavesTheOutcomeUnknown(boolean namesake) {
    startWithOrders("commit.status-check.total-timeout-ms", "50");
    MooringCatalog direct = direct();
    HookedBackend.once(
        "swap",
        swap -> {
          swap.get();
          direct.renameTable(NAME, TableIdentifier.of("sales", "renamed"));
          if (namesake) {
            direct.createTable(NAME, new Schema());
          }
          // As from a backend that has sent it twice.
          return Outcome.conflict();
        });

    http.post(ORDERS, append(1, null)).is(500, "CommitStateUnknownException");

    assertThat(snapshotIds(TABLES + "/renamed")).containsExactly(1L);
  }

  @Test
  void aRenameLeavesAnAppendThatWasHandedOverUnknownToo() {
    startWithOrders();
    MooringCatalog direct = direct();
    Table table =
        closedLater(
                Mooring.open(
                    "client",
                    Map.of(
                        "backend",
                        "rest",
                        "uri",
                        server.uri().toString(),
                        "commit.status-check.total-timeout-ms",
                        "1")))
            .loadTable(NAME);
    HookedBackend.once(
        "swap",
        swap -> {
          swap.get();
          direct.renameTable(NAME, TableIdentifier.of("sales", "renamed"));
          return Outcome.conflict();
        });

    assertThatThrownBy(table.newAppend().appendFile(dataFile("/data/a"))::commit)
        .isInstanceOf(CommitStateUnknownException.class);
  }

  @Test
  void whileTheBackendIsDownAWriteIsToldToComeAgain() {
    startWithOrders("backend.retry-timeout-ms", "1");
    HookedBackend.fail("load", new UnavailableException("down", null));

    assertThat(http.post(ORDERS, append(1, null)).is(429).header("Retry-After")).isEqualTo("1");
    http.get(ORDERS).is(503, "ServiceUnavailableException");

    HookedBackend.reset();
    assertThat(snapshotIds(ORDERS)).isEmpty();
  }

  @Test
  void whileStorageIsDownAWriteIsToldToComeAgain() {
    startWithOrders("io-impl", WatchedFileIO.class.getName());
    direct().loadTable(NAME).updateProperties().set("by", "rival").commit();

    WatchedFileIO.whileDown(
        () -> {
          http.post(ORDERS, append(1, null)).is(429);
          http.get(ORDERS).is(503, "ServiceUnavailableException");
        });

    assertThat(snapshotIds(ORDERS)).isEmpty();
  }

  @Test
  void oneTablesSnapshotDoesNotProveATransaction() {
    startWithOrders();
    http.post(TABLES, newTable("lines", "")).is(200);
    String first = append(1, null);
    http.post(ORDERS, first).is(200);

    http.post(TRANSACTIONS, transaction(changeOf("orders", first), changeOf("lines", first)))
        .is(500, "CommitStateUnknownException");

    assertThat(snapshotIds(TABLES + "/lines")).isEmpty();
  }

  @Test
  void whatIsNoMetadataFileIsNotRegistered() throws IOException {
    startWithOrders();
    Path empty = Files.createFile(warehouse.resolve("empty.gz.metadata.json"));

    for (Path file : List.of(empty, empty.resolve("below.metadata.json"))) {
      Answer answer =
          http.post(
              NAMESPACES + "/sales/register",
              "{'name':'t','metadata-location':'%s'}".formatted(file));
      assertThat(answer.status()).as(answer.body()).isIn(400, 404);
    }
  }

  @Test
  void aStaleRowIdIsAConflict() {
    startWithOrders("table-default.format-version", "3");
    UnaryOperator<String> fromRowZero =
        commit -> commit.replace("'summary'", "'first-row-id':0,'added-rows':5,'summary'");
    http.post(ORDERS, fromRowZero.apply(append(1, null))).is(200);

    http.post(ORDERS, fromRowZero.apply(append(2, 1L))).is(409, CONFLICT);
  }

  @Test
  void aTransactionChangesAllItsTablesOrNone() {
    startWithOrders();
    http.post(TABLES, newTable("lines", "")).is(200);
    String orders = changeOf("orders", append(1, null));

    http.post(TRANSACTIONS, transaction(orders, changeOf("lines", append(2, 1L)))).is(409);
    http.post(TRANSACTIONS, transaction(orders, changeOf("none", append(1, null)))).is(404);
    http.post(TRANSACTIONS, transaction(orders, orders)).is(400).says("twice");
    assertThat(snapshotIds(ORDERS)).isEmpty();

    String both = transaction(orders, changeOf("lines", append(1, null)));
    http.post(TRANSACTIONS, both).is(204);
    http.post(ORDERS, append(2, 1L)).is(200);
    http.post(TRANSACTIONS, both).is(204);
    assertThat(http.get(ORDERS).text("/metadata/current-snapshot-id")).isEqualTo("2");
    assertThat(snapshotIds(TABLES + "/lines")).containsExactly(1L);
  }

  @Test
  void mooringsClientPublishesWithoutBeingToldThatItMay() {
    startWithOrders();
    http.post(TABLES, newTable("lines", "")).is(200);

    try (Publication publication = client().newPublication()) {
      publication.table(NAME).newAppend().appendFile(dataFile("/data/a")).commit();
      publication.table(TableIdentifier.of("sales", "lines")).newAppend().commit();
      publication.commit();
    }

    assertThat(snapshotIds(ORDERS)).hasSize(1);
    assertThat(snapshotIds(TABLES + "/lines")).hasSize(1);
  }

  @Test
  void aTransactionGuardsATableThatItOnlyRequires() {
    startWithOrders();
    http.post(TABLES, newTable("lines", "")).is(200);
    Table rival = direct().loadTable(TableIdentifier.of("sales", "lines"));
    HookedBackend.before("swapAll", () -> rival.newAppend().commit());

    String onlyRequired = changeOf("lines", commit(mainIsAt(null), ""));
    http.post(TRANSACTIONS, transaction(changeOf("orders", append(1, null)), onlyRequired))
        .is(409, CONFLICT);

    assertThat(snapshotIds(ORDERS)).isEmpty();
  }

  @Test
  void theServerMaintainsWhatStandardClientsWrite() throws InterruptedException {
    startWithOrders(
        "maintenance.enabled", "true",
        "maintenance.max-snapshots", "5",
        "maintenance.min-history-ms", "0");
    Table table = stockClient().loadTable(NAME);
    table.newFastAppend().appendFile(dataFile("/data/first")).commit();
    Path firstList = Locations.toPath(table.currentSnapshot().manifestListLocation());

    await(
        () -> {
          table.newFastAppend().appendFile(dataFile("/data/" + UUID.randomUUID())).commit();
          return Files.notExists(firstList);
        });

    assertThat(snapshotIds(ORDERS)).hasSizeLessThan((int) table.currentSnapshot().sequenceNumber());
  }
}
