package dev.mooring.interop;

import static dev.mooring.interop.MoveTest.assertClean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.mooring.CatalogMove;
import dev.mooring.Inspection;
import dev.mooring.MooringCatalog;
import dev.mooring.MoveReport;
import dev.mooring.MoveReport.Status;
import dev.mooring.servers.Database;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.NessieServer;
import dev.mooring.servers.PostgresServer;
import dev.mooring.servers.RestServer;
import dev.mooring.servers.TestProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;

/** What a move refuses, and what it leaves alone. Glue is an emulator. */
@Timeout(300)
class MoveChecksTest {
  /** After three writes for the mark, one for the namespace, and the fence. */
  private static final int REGISTRATION = 6;

  @TempDir Path folder;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private MoveSite source;
  private MoveSite target;
  private Namespace namespace;
  private TableIdentifier orders;

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aNameThatTheTargetHoldsStopsAFirstRunUnlessItIsSkipped() throws IOException {
    between("sqlite", "postgresql");
    TableIdentifier visits = source.newTable(namespace, "visits");
    target.mooring.createNamespace(namespace, Map.of("team", "theirs"));
    target.newTable(namespace, "orders");
    UUID theirs = target.mooring.loadTable(orders).uuid();

    assertOnlyBlocked(move().run(), orders, "the target holds another table");
    assertThat(source.namesIn(namespace)).containsExactlyInAnyOrder("orders", "visits");

    MoveReport skipped = move().skipBlocked().run();

    assertThat(skipped.isClean()).isFalse();
    assertThat(skipped.warnings()).singleElement().asString().contains("keeps its own team");
    assertThat(source.namesIn(namespace)).containsExactly("orders");
    assertThat(target.mooring.tableExists(visits)).isTrue();
    assertThat(target.mooring.loadTable(orders).uuid()).isEqualTo(theirs);
  }

  @Test
  void anEqualUuidIsNoProofOfAnEarlierRun() throws IOException {
    between("sqlite", "postgresql");
    target.mooring.createNamespace(namespace);
    target.mooring.registerTable(
        orders, TableUtil.metadataFileLocation(source.mooring.loadTable(orders)));

    assertOnlyBlocked(move().skipBlocked().run(), orders, "the target holds it already");
    assertThat(source.mooring.tableExists(orders)).isTrue();
  }

  @Test
  void aNameThatTheTargetWouldFoldIsBlocked() throws IOException {
    between("sqlite", "hive");
    TableIdentifier folded = source.newTable(namespace, "Visits");

    assertOnlyBlocked(move().run(), folded, "the target refuses its name");
  }

  @Test
  void aViewCannotGoToGlue() throws IOException {
    between("sqlite", "glue");
    TableIdentifier view = source.newView(namespace, "answer");

    assertOnlyBlocked(move().run(), view, "has no views");
  }

  @Test
  void storageThatTheTargetCannotReachIsNamedWithoutItsKey() throws IOException {
    MinioServer minio = MinioServer.shared();
    Map<String, String> storage = new HashMap<>(minio.properties());
    storage.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    source = open(new MoveSite("sqlite", folder, storage));
    storage.put("s3.secret-access-key", "a-wrong-secret");
    target = open(new MoveSite("postgresql", folder, storage));
    namespace = source.newNamespace();
    orders = TableIdentifier.of(namespace, "orders");
    source.mooring.buildTable(orders, MoveSite.SCHEMA).withLocation(minio.newLocation()).create();

    MoveReport report = move().run();

    assertOnlyBlocked(report, orders, "storage settings do not reach s3://");
    assertThat(report.toString()).doesNotContain("a-wrong-secret");
  }

  @Test
  void anotherNessieRefThatSharesTheFilesBlocksUntilItIsDeleted() throws IOException {
    between("nessie", "sqlite");
    source.mooring.catalogBranches().createTag("before_the_move");

    assertOnlyBlocked(move().run(), orders, "before_the_move");

    source.mooring.catalogBranches().delete("before_the_move");
    MoveReport report = move().run();
    assertClean(report);
    assertThat(report.warnings()).singleElement().asString().contains("garbage collector");
  }

  @Test
  void theIdsThatNessieHoldsOutrankTheFile() throws IOException {
    between("nessie", "sqlite");
    Table table = source.mooring.loadTable(orders);
    table.newAppend().commit();
    long first = table.currentSnapshot().snapshotId();
    table.newAppend().commit();
    setNessieSnapshot(first);
    assertThat(source.other.loadTable(orders).currentSnapshot().snapshotId()).isEqualTo(first);

    assertClean(move().run());

    assertThat(target.other.loadTable(orders).currentSnapshot().snapshotId()).isEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "rest", "nessie", "hive", "glue", "s3"})
  void twoSetsOfSettingsThatReachOneCatalogAreRefused(String server) throws IOException {
    between(server, "sqlite");
    MooringCatalog twin = open(source.openWith(Map.of("commit.grouping", "off")));
    Namespace empty = source.newNamespace();

    assertOnlyBlocked(
        CatalogMove.of(source.mooring, twin).only(namespace).run(),
        orders,
        "both files reach the same catalog");
    for (CatalogMove move :
        List.of(
            CatalogMove.of(source.mooring, twin).only(empty),
            CatalogMove.of(source.mooring, twin).only(namespace).skipBlocked())) {
      assertThatThrownBy(move::run)
          .isInstanceOf(ValidationException.class)
          .hasMessageContaining("the same catalog");
    }
    assertThat(source.namesIn(namespace)).containsExactly("orders");
    assertThat(source.marks()).isEmpty();
  }

  @Test
  void aSourceWhoseDropDeletesFilesIsRefused() throws IOException {
    between("rest", "sqlite");
    TestProxy proxy = restProxy();
    proxy.on(
        request -> request.method().equals("DELETE") && request.line().contains("/tables/"),
        request -> proxy.forward(request.at(request.uri().getRawPath() + "?purgeRequested=true")));
    MooringCatalog purging = open(source.openWith(Map.of("uri", proxy.uri())));

    assertOnlyBlocked(
        CatalogMove.of(purging, target.mooring).only(namespace).run(),
        orders,
        "deletes files when it drops");
    assertThat(Inspection.of(source.mooring).damagedFiles(orders)).isEmpty();
    assertThat(target.mooring.listNamespaces()).isEmpty();
  }

  @Test
  void aServerThatPurgesUnlessItIsToldNotToIsTold() throws IOException {
    between("rest", "sqlite");
    TestProxy proxy = restProxy();
    proxy.on(
        request -> request.method().equals("DELETE") && request.uri().getQuery() == null,
        request -> proxy.forward(request.at(request.uri().getRawPath() + "?purgeRequested=true")));

    assertClean(
        CatalogMove.of(open(source.openWith(Map.of("uri", proxy.uri()))), target.mooring)
            .only(namespace)
            .run());

    assertThat(Inspection.of(target.mooring).damagedFiles(orders)).isEmpty();
  }

  @Test
  void aSourceThatForbidsDropsClosesOneTableAndNoMore() throws IOException {
    Database database = PostgresServer.shared().newDatabase();
    source = open(new MoveSite("postgresql", folder, Map.of("uri", database.url())));
    target = open(new MoveSite("sqlite", folder));
    namespace = source.newNamespace();
    List.of("a", "b", "c").forEach(name -> source.newTable(namespace, name));
    database.execute(
        """
        CREATE FUNCTION forbid() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN RAISE insufficient_privilege; END';
        CREATE TRIGGER forbid BEFORE DELETE ON iceberg_tables EXECUTE FUNCTION forbid()""");

    for (int run = 0; run < 2; run++) {
      assertThat(move().run().entries())
          .extracting(MoveReport.Entry::status)
          .containsExactly(Status.MOVED, Status.FAILED, Status.READY, Status.READY);
    }
    assertThat(source.namesIn(namespace)).contains("b", "c");

    database.execute("DROP TRIGGER forbid ON iceberg_tables");
    assertClean(move().run());
    assertThat(target.namesIn(namespace)).containsExactlyInAnyOrder("a", "b", "c");
  }

  @Test
  void aNamespaceThatGoesWithItsLastTableCanBeNamed() throws IOException {
    between("sqlite", "postgresql");
    namespace = Namespace.of("implied");
    source.other.createTable(TableIdentifier.of(namespace, "orders"), MoveSite.SCHEMA);

    assertClean(move().run());
    assertClean(move().run());

    assertThat(source.mooring.namespaceExists(namespace)).isFalse();
    assertThat(target.namesIn(namespace)).containsExactly("orders");
  }

  @Test
  void aServerWithoutRenamesNeedsItsWritersStopped() throws IOException {
    between("rest", "sqlite");
    TestProxy proxy = restProxy();
    proxy.on(
        request -> request.is("GET", "/v1/config"),
        request ->
            proxy
                .forward(request)
                .edited(
                    config ->
                        ((ArrayNode) config.get("endpoints"))
                            .removeIf(each -> each.asText().endsWith("/rename"))));

    assertNeedsTheFlag(open(source.openWith(Map.of("uri", proxy.uri()))));
  }

  @Test
  @Tag("all")
  void soDoesHive3() throws IOException {
    between("hive3", "sqlite");

    assertNeedsTheFlag(source.mooring);
  }

  @Test
  void aDryRunLeavesBothAsTheyWere() throws IOException {
    between("sqlite", "rest");
    List<Namespace> before = target.mooring.listNamespaces();
    List<Path> files = files();

    assertThat(move().dryRun().entries())
        .extracting(MoveReport.Entry::status)
        .containsExactly(Status.READY, Status.READY);

    assertThat(source.mooring.listNamespaces()).containsExactly(namespace);
    assertThat(source.namesIn(namespace)).containsExactly("orders");
    assertThat(target.mooring.listNamespaces()).isEqualTo(before);
    assertThat(files()).isEqualTo(files);
  }

  @ParameterizedTest
  @ValueSource(ints = {REGISTRATION - 1, REGISTRATION, REGISTRATION + 1, REGISTRATION + 2})
  void aRerunLeavesAloneWhatALateJobCreatedUnderTheOldName(int lastWrite) throws IOException {
    between("sqlite", "postgresql");
    UUID moved = source.mooring.loadTable(orders).uuid();
    assertThat(MoveSite.moveUntilKilled(source, target, namespace, lastWrite)).isTrue();
    source.newTable(namespace, "orders");
    UUID late = source.mooring.loadTable(orders).uuid();

    MoveReport report = move().run();

    assertThat(target.mooring.loadTable(orders).uuid()).isEqualTo(moved);
    assertThat(source.mooring.loadTable(orders).uuid()).isEqualTo(late);
    assertThat(source.namesIn(namespace)).containsExactly("orders");
    assertThat(report.toString()).containsAnyOf("stays there", "holds another table");
  }

  @Test
  void anotherEnginesCommitToTheReservedNameIsCarriedOver() throws IOException {
    between("sqlite", "postgresql");
    MoveSite.moveUntilKilled(source, target, namespace, REGISTRATION);
    TableIdentifier reserved = source.mooring.listTables(namespace).get(0);
    assertThat(target.mooring.tableExists(reserved)).isTrue();

    assertThatThrownBy(() -> source.mooring.loadTable(reserved).newAppend().commit())
        .hasMessageContaining("reserved for a move");
    source.other.loadTable(reserved).updateProperties().set("late", "yes").commit();

    assertClean(move().run());
    assertThat(target.mooring.loadTable(orders).properties()).containsEntry("late", "yes");
  }

  @Test
  void aTableThatAJobCreatesInTheTargetTooEarlyIsNotReplaced() throws IOException {
    between("sqlite", "postgresql");
    UUID moved = source.mooring.loadTable(orders).uuid();
    MoveSite.moveUntilKilled(source, target, namespace, REGISTRATION);
    target.newTable(namespace, "orders");

    assertThat(move().run().toString()).contains("FAILED", "somebody has created");

    target.mooring.renameTable(orders, TableIdentifier.of(namespace, "early"));
    assertClean(move().run());
    assertThat(target.mooring.loadTable(orders).uuid()).isEqualTo(moved);
  }

  @Test
  void oddNamesAndNestedNamespacesMoveThereAndBackWithoutAFileChanging() throws IOException {
    between("sqlite", "s3");
    Namespace nested = Namespace.of(namespace.level(0), "Älter 1");
    source.mooring.createNamespace(nested, Map.of("note", "it's; --"));
    List<String> names = List.of("it's", "a/b", "Ünï code", "x".repeat(120));
    names.forEach(name -> source.newTable(nested, name));
    List<Path> files = files();

    assertClean(CatalogMove.of(source.mooring, target.mooring).run());

    assertThat(target.namesIn(nested)).containsExactlyInAnyOrderElementsOf(names);
    assertThat(target.mooring.loadNamespaceMetadata(nested)).containsEntry("note", "it's; --");
    assertThat(source.namesIn(nested)).isEmpty();

    assertClean(CatalogMove.of(target.mooring, source.mooring).run());

    assertThat(source.namesIn(nested)).containsExactlyInAnyOrderElementsOf(names);
    assertThat(files()).isEqualTo(files);
  }

  @Test
  void aTableThatIsNamedMovesAloneAndMayBeNamedAgain() throws IOException {
    between("sqlite", "postgresql");
    source.newTable(namespace, "visits");

    for (int run = 0; run < 2; run++) {
      assertClean(CatalogMove.of(source.mooring, target.mooring).only(orders).run());
    }

    assertThat(source.namesIn(namespace)).containsExactly("visits");
    assertThat(target.namesIn(namespace)).containsExactly("orders");
    assertThatThrownBy(
            CatalogMove.of(source.mooring, target.mooring)
                    .only(TableIdentifier.of(namespace, "odrers"))
                ::run)
        .isInstanceOf(NoSuchTableException.class);
  }

  private void between(String from, String to) throws IOException {
    source = open(new MoveSite(from, folder));
    target = open(new MoveSite(to, folder));
    namespace = source.newNamespace();
    orders = source.newTable(namespace, "orders");
  }

  private CatalogMove move() {
    return CatalogMove.of(source.mooring, target.mooring).only(namespace);
  }

  private void assertNeedsTheFlag(MooringCatalog from) {
    CatalogMove move = CatalogMove.of(from, target.mooring).only(namespace);

    assertOnlyBlocked(move.run(), orders, "--writers-stopped");
    assertClean(move.writersStopped().run());
    assertThat(source.namesIn(namespace)).isEmpty();
    assertThat(target.namesIn(namespace)).containsExactly("orders");
  }

  private void assertOnlyBlocked(MoveReport report, TableIdentifier name, String reason) {
    assertThat(report.entries())
        .filteredOn(entry -> entry.status() == Status.BLOCKED || entry.status() == Status.FAILED)
        .singleElement()
        .satisfies(
            entry -> {
              assertThat(entry.name()).isEqualTo(name);
              assertThat(entry.status()).isEqualTo(Status.BLOCKED);
              assertThat(entry.reason()).contains(reason);
            });
    assertThat(source.namesIn(namespace)).contains(name.name());
  }

  private void setNessieSnapshot(long snapshotId) throws IOException {
    try (NessieApiV2 api =
        NessieClientBuilder.createClientBuilder(null, null)
            .withUri(NessieServer.shared().uri())
            .build(NessieApiV2.class)) {
      Branch branch = (Branch) api.getReference().refName(source.settings.get("ref")).get();
      ContentKey key = ContentKey.of(namespace.level(0), orders.name());
      IcebergTable held =
          (IcebergTable) api.getContent().reference(branch).getSingle(key).getContent();
      api.commitMultipleOperations()
          .branch(branch)
          .commitMeta(CommitMeta.fromMessage("Go back"))
          .operation(
              Operation.Put.of(
                  key, IcebergTable.builder().from(held).snapshotId(snapshotId).build()))
          .commit();
    }
  }

  private TestProxy restProxy() {
    return open(new TestProxy(RestServer.shared().uri(), null, "Content-Type"));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> path.toString().endsWith(".json")).sorted().toList();
    }
  }

  private <T extends AutoCloseable> T open(T closeable) {
    opened.push(closeable);
    return closeable;
  }
}
