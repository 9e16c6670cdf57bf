package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.MooringCatalog;
import dev.mooring.internal.location.Locations;
import dev.mooring.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a request or a table names, the server touches only what its owner has listed. */
class ConfinementTest extends ServerFixture {
  private static final String FORBIDDEN = "ForbiddenException";
  private static final String WATCHED = WatchedFileIO.class.getName();
  private static final String REGISTER = NAMESPACES + "/sales/register";

  private Path outside;

  @BeforeEach
  void makeNeighbour() throws IOException {
    // The warehouse's path is a prefix of this one.
    outside = Files.createDirectory(warehouse.resolveSibling("lakeside"));
    WatchedFileIO.TOUCHED.clear();
  }

  @Test
  void noRequestPlacesAnythingElsewhere() throws IOException {
    startWithOrders("io-impl", WATCHED);
    http.post(VIEWS, newView("v", "")).is(200);
    Path link = Files.createSymbolicLink(warehouse.resolve("link"), outside);
    Path dangling = Files.createSymbolicLink(warehouse.resolve("dangling"), outside.resolve("new"));

    for (String place :
        List.of(
            outside.toString(),
            "file://" + outside,
            "FILE:" + outside,
            warehouse + "/../lakeside",
            link + "/t",
            dangling + "/t",
            "relative",
            "s3://lake" + warehouse,
            warehouse + "/a".repeat(100_000))) {
      assertRefusedEverywhere(place);
    }

    assertThat(outside).isEmptyDirectory();
    assertOnlyTheWarehouseWasTouched();
  }

  private void assertRefusedEverywhere(String place) {
    String location = ",'location':'" + place + "'";
    String path = ",'properties':{'write.metadata.path':'" + place + "'}";
    String move = commit("", "{'action':'set-location'" + location + "}");
    String setPath = commit("", setProperty("write.metadata.path", place));
    String register = "{'name':'t','metadata-location':'" + place + "'}";
    List<Map.Entry<String, String>> requests =
        List.of(
            Map.entry(TABLES, newTable("t", location)),
            Map.entry(TABLES, newTable("t", path)),
            Map.entry(TABLES, newTable("t", location + ",'stage-create':true")),
            Map.entry(TABLES + "/t", move.replace("[]", "[{'type':'assert-create'}]")),
            Map.entry(VIEWS, newView("t", location)),
            Map.entry(VIEWS, newView("t", path)),
            Map.entry(ORDERS, move),
            Map.entry(ORDERS, setPath),
            Map.entry(ORDERS, append(1, null).replace(warehouse.toString(), place)),
            Map.entry(VIEWS + "/v", move),
            Map.entry(VIEWS + "/v", setPath),
            Map.entry(TRANSACTIONS, transaction(changeOf("orders", move))),
            Map.entry(REGISTER, register),
            Map.entry(REGISTER + "-view", register),
            Map.entry(NAMESPACES, "{'namespace':['n'],'properties':{'location':'" + place + "'}}"),
            Map.entry(
                NAMESPACES + "/sales/properties", "{'updates':{'location':'" + place + "'}}"));
    requests.forEach(request -> http.post(request.getKey(), request.getValue()).is(403, FORBIDDEN));
  }

  @Test
  void aNameCannotLeaveTheWarehouse() {
    startWithOrders("io-impl", WATCHED);

    String location =
        http.post(TABLES, newTable("../../lakeside/t", "")).is(200).text("/metadata/location");

    assertThat(Locations.toPath(location)).hasParent(warehouse.resolve("sales"));
    assertThat(outside).isEmptyDirectory();
  }

  @Test
  void aListedLocationIsInReach() throws IOException {
    startWithOrders("server.locations", "s3://other/data, " + outside);

    http.post(TABLES, newTable("t", ",'location':'" + outside + "/t'")).is(200);
    assertThat(filesBelow(outside)).hasSize(1);
    http.send("DELETE", TABLES + "/t?purgeRequested=true").is(204);
    assertThat(filesBelow(outside)).isEmpty();
  }

  @Test
  void whatADirectWriterPutElsewhereIsNotServedButCanBeDropped() throws IOException {
    startWithOrders("io-impl", WATCHED);
    MooringCatalog direct = direct();
    direct.createNamespace(Namespace.of("far"), Map.of("location", outside.toString()));
    direct.createTable(TableIdentifier.of("far", "t"), direct.loadTable(NAME).schema());
    List<Path> files = filesBelow(outside);
    String tables = NAMESPACES + "/far/tables";

    http.get(tables + "/t").is(403, FORBIDDEN);
    http.post(tables + "/t", append(1, null)).is(403, FORBIDDEN);
    http.post(tables, newTable("new", "")).is(403, FORBIDDEN);
    http.post(tables, newTable("new", ",'stage-create':true")).is(403, FORBIDDEN);
    http.send("DELETE", tables + "/t?purgeRequested=true").is(204);

    assertThat(filesBelow(outside)).isNotEmpty().isEqualTo(files);
    assertOnlyTheWarehouseWasTouched();
  }

  @Test
  void aRegisteredFileCannotLeadElsewhere() throws IOException {
    startWithOrders("io-impl", WATCHED);
    MooringCatalog direct = direct();
    Table far =
        direct
            .buildTable(TableIdentifier.of("sales", "far"), direct.loadTable(NAME).schema())
            .withLocation(outside.toString())
            .create();
    far.newAppend().appendFile(dataFile(Files.createFile(outside.resolve("rows")))).commit();
    String newest = ((BaseTable) far).operations().current().metadataFileLocation();
    Path copy = Files.copy(Locations.toPath(newest), warehouse.resolve("00001-a.metadata.json"));
    List<Path> files = filesBelow(outside);

    http.post(REGISTER, "{'name':'t','metadata-location':'" + copy + "'}").is(403, FORBIDDEN);
    direct.registerTable(TableIdentifier.of("sales", "t"), copy.toString());
    http.post(TABLES + "/t", commit("", setProperty("k", "v"))).is(403, FORBIDDEN);
    http.send("DELETE", TABLES + "/t?purgeRequested=true").is(204);

    assertThat(filesBelow(outside)).isEqualTo(files);
    assertOnlyTheWarehouseWasTouched();
  }

  @Test
  void aPurgeSparesTheFilesElsewhereThatATableNames() throws IOException {
    startWithOrders("io-impl", WATCHED);
    Path rows = Files.createFile(outside.resolve("rows"));
    Path statistics = Files.createFile(outside.resolve("statistics"));
    Path own = Files.createFile(warehouse.resolve("own"));
    Table table = stockClient().loadTable(NAME);
    table
        .newAppend()
        .appendFile(dataFile(rows))
        .appendFile(dataFile(warehouse + "/../lakeside/rows"))
        .appendFile(dataFile(own))
        .commit();
    long id = table.currentSnapshot().snapshotId();
    table
        .updateStatistics()
        .setStatistics(new GenericStatisticsFile(id, statistics.toString(), 1, 1, List.of()))
        .commit();

    http.send("DELETE", ORDERS + "?purgeRequested=true").is(204);

    assertThat(filesBelow(warehouse)).isEmpty();
    assertThat(filesBelow(outside)).containsExactlyInAnyOrder(rows, statistics);
    assertOnlyTheWarehouseWasTouched();
  }

  @Test
  void maintenanceSparesThemToo() throws Exception {
    startWithOrders(
        "io-impl", WATCHED,
        "maintenance.enabled", "true",
        "maintenance.max-snapshots", "5",
        "maintenance.min-history-ms", "0");
    Path rows = Files.createFile(outside.resolve("rows"));
    Path own = Files.createFile(warehouse.resolve("own"));
    Table table = stockClient().loadTable(NAME);
    table.newAppend().appendFile(dataFile(rows)).appendFile(dataFile(own)).commit();
    table.newDelete().deleteFile(rows.toString()).deleteFile(own.toString()).commit();

    await(
        () -> {
          table.newFastAppend().appendFile(dataFile(outside + "/" + UUID.randomUUID())).commit();
          return Files.notExists(own);
        });
    server.close();

    assertThat(rows).exists();
    assertOnlyTheWarehouseWasTouched();
  }

  @Test
  void theServersOwnFilesAreOutOfReachEvenInTheWarehouse() throws IOException {
    Path database = warehouse.resolve("catalog.db");
    Path tokens = Files.writeString(warehouse.resolve("tokens"), "read-write.me=token-0123456789");
    Path file = warehouse.resolve("lake.properties");
    Files.write(
        file,
        settings("uri", "jdbc:sqlite:" + database, "server.token-file", tokens.toString())
            .entrySet()
            .stream()
            .map(Object::toString)
            .toList());
    server = closedLater(MooringServer.start(file));
    http = Http.to(server).as("token-0123456789");
    http.post(NAMESPACES, "{'namespace':['sales']}").is(200);

    for (Path own : List.of(database, Path.of(database + "-wal"), tokens, file)) {
      http.post(REGISTER, "{'name':'t','metadata-location':'" + own + "'}").is(403, FORBIDDEN);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "s3://bucket/lake, true",
    "s3a://bucket/lake/t/x.avro, true",
    "s3://bucket/lake/%2E%2E/t, true",
    "gs://other/t/x.avro, true",
    "s3://bucket/lakeside/t, false",
    "s3://bucket/lake/t#, false",
    "s3://bucket/lake/t?/x, false",
    "s3://bucket/lake/../t, false",
    "s3://bucket/lake/..\\t, false",
    "s3://bucket.example/lake/t, false",
    "s3://bucket/lake/_mooring/t, false",
    "gs://bucket/lake/t, false",
    "gs://other/%2e%2E/t, false",
    "gs://other@example/t, false",
    "/bucket/lake/t, false"
  })
  void remoteLocationsAreComparedByWholeSegments(String location, boolean allowed) {
    Map<String, String> roots =
        settings("warehouse", "s3://bucket/lake/", "server.locations", "gs://other");

    assertThat(Confinement.of(Settings.of("lake", roots), List.of()).allows(location))
        .isEqualTo(allowed);
  }

  @Test
  void withNoPlaceListedItDoesNotStart() {
    Map<String, String> settings = settings();
    settings.remove("warehouse");

    assertThatThrownBy(() -> MooringServer.start("lake", settings))
        .hasMessageContaining("server.locations");
    assertThatThrownBy(() -> start("server.locations", "s3://"))
        .hasMessageContaining("names no bucket");
  }

  private void assertOnlyTheWarehouseWasTouched() {
    assertThat(WatchedFileIO.TOUCHED)
        .isNotEmpty()
        .allMatch(location -> Locations.toPath(location).normalize().startsWith(warehouse));
  }
}
