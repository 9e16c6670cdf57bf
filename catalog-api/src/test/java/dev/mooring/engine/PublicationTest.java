package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Publication;
import dev.mooring.spi.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Several tables change in one swap, under the same rules as one. */
class PublicationTest extends FaultFixture {
  private static final TableIdentifier TOTALS = TableIdentifier.of(SALES, "totals");

  @BeforeEach
  void twoTables() {
    orders();
    rival.createTable(TOTALS, SCHEMA);
  }

  @Test
  void bothTablesChangeInOneSwap() {
    Publication publication = appendToBoth();
    assertThat(names(publication.table(TOTALS))).containsExactly("total");
    assertThat(names(catalog.loadTable(TOTALS))).isEmpty();

    publication.commit();

    assertThat(backend.swaps).hasValue(1);
    assertPublishedBeside();
  }

  @Test
  void aLostRaceIsRetriedOnTheRivalsCommit() {
    backend.fates.add(after(() -> rivalAppends("x")));
    appendToBoth().commit();
    assertPublishedBeside("x");
  }

  @Test
  void aConflictAtOneTableChangesNeitherAndNamesIt() {
    rivalAppends("x");
    Publication publication = catalog.newPublication();
    append(publication.table(TOTALS), "total");
    publication.table(ORDERS).newDelete().deleteFile(file("x")).validateFilesExist().commit();
    stock().newDelete().deleteFile(file("x")).commit();

    assertThatThrownBy(publication::commit)
        .isInstanceOf(ValidationException.class)
        .hasMessageContaining(ORDERS.toString());

    assertThat(names(rival.loadTable(TOTALS))).isEmpty();
    assertThat(stored()).filteredOn(file -> file.contains("/totals/")).hasSize(1);
  }

  @Test
  void aTableThatKeptItsNameProvesThatAConflictWasTrue() {
    backend.fates.add(after(() -> rival.renameTable(ORDERS, RENAMED)));

    assertThatThrownBy(appendToBoth()::commit).isInstanceOf(NoSuchTableException.class);

    assertThat(stored()).filteredOn(file -> file.contains("/totals/")).hasSize(1);
  }

  @Test
  void aSuccessThatRenamesOfAllTablesHideDeletesNoFile() {
    TableIdentifier sums = TableIdentifier.of(SALES, "sums");
    backend.fates.add(
        delivery -> {
          delivery.get();
          rival.renameTable(ORDERS, RENAMED);
          rival.renameTable(TOTALS, sums);
          return Outcome.conflict();
        });

    assertThatThrownBy(appendToBoth()::commit).isInstanceOf(NoSuchTableException.class);

    assertThat(names(rival.loadTable(RENAMED))).containsExactly("order");
    assertThat(names(rival.loadTable(sums))).containsExactly("total");
  }

  @Test
  void aLostReplyIsSettled() {
    backend.fates.add(replyLostThen(() -> rivalAppends("x")));
    appendToBoth().commit();
    assertPublishedBeside("x");
  }

  @Test
  void aLostRequestIsSentAgain() {
    backend.fates.add(REQUEST_LOST);
    appendToBoth().commit();
    assertPublishedBeside();
  }

  @Test
  void settlingEndsWhenTheTablesSayAndKeepsTheFiles() {
    reopen(Map.of("commit.status-check.total-timeout-ms", "600000"));
    for (TableIdentifier name : List.of(ORDERS, TOTALS)) {
      rival
          .loadTable(name)
          .updateProperties()
          .set("commit.status-check.total-timeout-ms", "50")
          .commit();
    }
    List<Supplier<Outcome>> late = new CopyOnWriteArrayList<>();
    backend.usualFate =
        delivery -> {
          late.add(delivery);
          return REQUEST_LOST.apply(delivery);
        };

    Publication publication = appendToBoth();
    assertThat(Caller.start(publication::commit).failure())
        .isInstanceOf(CommitStateUnknownException.class);
    publication.close();

    late.get(0).get();
    assertPublishedBeside();
  }

  @Test
  void theLeastIntervalIsLeftAfterATablesLastCommit() {
    long interval = 500;
    reopen(Map.of("commit.min-interval-ms", Long.toString(interval)));
    Publication publication = appendToBoth();
    rivalAppends("x");
    long lastCommit = metadata(stock()).lastUpdatedMillis();
    AtomicLong sent = new AtomicLong();
    backend.fates.add(after(() -> sent.set(System.currentTimeMillis())));

    publication.commit();

    // The two clocks round differently.
    assertThat(sent.get() - lastCommit).isGreaterThan(interval - 5);
  }

  @Test
  void publicationsThatNameTheirTablesInOppositeOrdersAllLand() {
    List<Caller> publishers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      Publication publication = catalog.newPublication();
      for (TableIdentifier name : i % 2 == 0 ? List.of(ORDERS, TOTALS) : List.of(TOTALS, ORDERS)) {
        append(publication.table(name), "f" + i);
      }
      publishers.add(Caller.start(publication::commit));
    }

    publishers.forEach(Caller::assertSucceeds);

    assertThat(names(rival.loadTable(TOTALS)))
        .hasSize(8)
        .containsExactlyInAnyOrderElementsOf(live(MAIN));
  }

  @Test
  void closingWithoutACommitDeletesWhatWasStaged() {
    List<String> before = stored();
    appendToBoth().close();
    assertThat(stored()).containsExactlyInAnyOrderElementsOf(before);
  }

  private Publication appendToBoth() {
    Publication publication = catalog.newPublication();
    append(publication.table(ORDERS), "order");
    append(publication.table(TOTALS), "total");
    return publication;
  }

  private void assertPublishedBeside(String... rivalsFiles) {
    assertThat(names(rival.loadTable(TOTALS))).containsExactly("total");
    assertThat(live(MAIN))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(Stream.of("order"), Stream.of(rivalsFiles)).toList());
  }
}
