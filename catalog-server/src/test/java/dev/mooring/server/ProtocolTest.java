package dev.mooring.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mooring.server.Http.Answer;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the two compatibility kits do not look at, since they see only a client. */
class ProtocolTest extends ServerFixture {
  @Test
  void theConfigurationListsExactlyWhatIsServed() {
    start();

    JsonNode config = http.get("/v1/config?warehouse=anything").is(200).json();

    assertThat(config.get("endpoints"))
        .extracting(JsonNode::asText)
        .contains(
            "POST /v1/{prefix}/transactions/commit",
            "HEAD /v1/{prefix}/namespaces/{namespace}/tables/{table}",
            "POST /v1/{prefix}/namespaces/{namespace}/register-view")
        .noneMatch(endpoint -> endpoint.matches(".*/(credentials|plan|sign|tokens)"))
        .allSatisfy(
            endpoint -> {
              String[] parts = endpoint.replace("/{prefix}", "").replaceAll("[{}]", "").split(" ");
              Answer answer = http.send(parts[0], parts[1]);
              assertThat(answer.status()).isIn(200, 400, 404);
              assertThat(answer.body()).doesNotContain("no endpoint");
            });
    assertThat(config.has("idempotency-key-lifetime")).isFalse();
  }

  @Test
  void anUnknownPathIsNotTakenForAMissingTable() {
    startWithOrders();

    http.get("/v1/lake/namespaces/sales/tables/orders").is(400).says("no endpoint");
    assertThat(http.send("PUT", ORDERS).is(405).header("Allow"))
        .isEqualTo("DELETE, GET, HEAD, POST");
  }

  @Test
  void whatIsMissingIsNamedByItsType() {
    startWithOrders();

    http.get(TABLES + "/none").is(404, "NoSuchTableException");
    http.post(TABLES + "/none", append(1, null)).is(404, "NoSuchTableException");
    http.get(VIEWS + "/orders").is(404, "NoSuchViewException");
    http.get(NAMESPACES + "/none/tables").is(404, "NoSuchNamespaceException");
    http.get(NAMESPACES + "?parent=none").is(404, "NoSuchNamespaceException");
    http.send("HEAD", TABLES + "/none").is(404);
    http.send("HEAD", ORDERS).is(204);
    http.send("DELETE", NAMESPACES + "/sales").is(409, "NamespaceNotEmptyException");
  }

  @Test
  void pagesHoldOnAnotherReplicaWhileNamesComeAndGo() {
    startWithOrders();
    Stream.of("a", "b", "c", "d").forEach(name -> http.post(TABLES, newTable(name, "")).is(200));
    Http replica = Http.to(closedLater(MooringServer.start("lake", settings())));
    String page = TABLES + "?pageSize=2&pageToken=";

    Answer first = http.get(page).is(200);
    http.send("DELETE", TABLES + "/a").is(204);
    Answer second = replica.get(page + first.text("/next-page-token")).is(200);
    Answer last = http.get(page + second.text("/next-page-token")).is(200);

    assertThat(Stream.of(first, second, last).map(each -> each.json().findValuesAsText("name")))
        .containsExactly(List.of("a", "b"), List.of("c", "d"), List.of("orders"));
    assertThat(last.json().hasNonNull("next-page-token")).isFalse();
    assertThat(http.get(TABLES + "?pageSize=2").json().get("identifiers")).hasSize(4);
    http.get(page + "made-up").is(400).says("pageToken");
    http.get(TABLES + "?pageToken=&pageSize=0").is(400).says("pageSize");
  }

  @Test
  void anETagStandsForOneVersionAndOneChoiceOfSnapshots() {
    startWithOrders();
    http.post(ORDERS, append(1, null)).is(200);
    String tag = http.post(ORDERS, append(2, 1L)).is(200).header("ETag");
    Http holder = http.with("If-None-Match", tag);

    assertThat(holder.get(ORDERS).is(304).body()).isEmpty();
    Answer refs = holder.get(ORDERS + "?snapshots=refs").is(200);
    assertThat(refs.json().at("/metadata/snapshots")).hasSize(1);
    assertThat(refs.text("/metadata-location"))
        .isEqualTo(http.get(ORDERS).text("/metadata-location"));

    direct().loadTable(NAME).updateProperties().set("by", "a direct writer").commit();
    assertThat(holder.get(ORDERS).is(200).text("/metadata/properties/by"))
        .isEqualTo("a direct writer");
    http.get(ORDERS + "?snapshots=some").is(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "a+b", "a/b", "100%", "%2F", "a;b=c", "a?b#c", "a\\b", "übel 表"})
  void everyClientReachesAnAwkwardName(String name) {
    start();
    TableIdentifier table = TableIdentifier.of(name, name);
    RESTCatalog stock = stockClient();
    stock.createNamespace(table.namespace());
    UUID uuid = stock.createTable(table, SchemaParser.fromJson(SCHEMA.replace('\'', '"'))).uuid();

    String escaped = URLEncoder.encode(name, UTF_8).replace("+", "%20");
    Answer loaded = http.get(NAMESPACES + "/" + escaped + "/tables/" + escaped).is(200);
    assertThat(loaded.text("/metadata/table-uuid")).isEqualTo(uuid.toString());
    assertThat(stock.loadTable(table).uuid()).isEqualTo(uuid);
    assertThat(client().loadTable(table).uuid()).isEqualTo(uuid);
    assertThat(direct().listTables(table.namespace())).containsExactly(table);
  }

  @Test
  void aNamespaceThatNoPathCouldNameIsRefused() {
    start();

    for (String levels : List.of("", "''", "'a\\u001fb'")) {
      http.post(NAMESPACES, "{'namespace':[" + levels + "]}").is(400);
    }
    assertThat(direct().listNamespaces()).isEmpty();
  }

  @Test
  void anUpdateOfANamespaceSaysWhatItFound() {
    start();
    http.post(NAMESPACES, "{'namespace':['sales'],'properties':{'old':'1'}}").is(200);
    String path = NAMESPACES + "/sales/properties";

    assertThat(http.post(path, "{'updates':{'new':'2'},'removals':['old','never']}").is(200).json())
        .isEqualTo(
            Http.JSON.valueToTree(
                Map.of(
                    "updated", List.of("new"),
                    "removed", List.of("old"),
                    "missing", List.of("never"))));
    http.post(path, "{'updates':{'new':'3'},'removals':['new']}").is(422);
    assertThat(direct().loadNamespaceMetadata(NAME.namespace()))
        .containsEntry("new", "2")
        .doesNotContainKey("old");
  }

  @Test
  void aStagedCreateLeavesNothingBehindAndHasTheCatalogsDefaults() throws IOException {
    start("table-default.owner", "lake");
    http.post(NAMESPACES, "{'namespace':['sales']}").is(200);

    Answer staged = http.post(TABLES, newTable("orders", ",'stage-create':true")).is(200);

    assertThat(staged.text("/metadata/properties/owner")).isEqualTo("lake");
    assertThat(staged.json().hasNonNull("metadata-location")).isFalse();
    http.get(ORDERS).is(404);
    assertThat(filesBelow(warehouse)).isEmpty();
  }

  @Test
  void aTypeThatTheFormatLacksIsTheClientsFault() {
    startWithOrders();

    http.post(TABLES, newTable("t", "").replace("long", "variant")).is(400).says("until v3");
  }

  @Test
  void aFileThatIsNoMetadataCannotBeRegistered() throws IOException {
    startWithOrders();
    String path = NAMESPACES + "/sales/register";
    String body = "{'name':'t','metadata-location':'%s'}";

    for (String name : List.of("text.metadata.json", "text.gz.metadata.json")) {
      Path file = Files.writeString(warehouse.resolve(name), "confidential words");
      assertThat(http.post(path, body.formatted(file)).is(400).body())
          .doesNotContain("confidential");
    }
    http.post(path, body.formatted(warehouse.resolve("none.metadata.json"))).is(404);
    http.get(TABLES + "/t").is(404);
  }

  @Test
  void aRequestThatIsNoHttpGetsTheProtocolsError() throws IOException {
    start();

    assertThat(http.raw("GET /v1/namespaces/%zz HTTP/1.1", "Host: localhost"))
        .startsWith("HTTP/1.1 400")
        .contains("\"type\":\"BadRequestException\"")
        .doesNotContainIgnoringCase("jetty");
  }
}
