package dev.mooring.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mooring.LoadJob;
import dev.mooring.Range;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** The commands that change nothing. */
class LookingTest extends CommandFixture {
  private static final String HOSTILE = "a\033[2J\007\r\u009b\u202e\177b";

  @Test
  void lsShowsNamesAsTheOtherCommandsTakeThem() throws IOException {
    catalog.createNamespace(Namespace.of("sales", "old"));
    catalog.createTable(TableIdentifier.of("sales", "old", "v1.`2`"), SCHEMA);

    List<String> names = json("ls").findValuesAsText("name");

    assertThat(names).containsExactly("sales", "sales.orders", "sales.old", "sales.old.`v1.``2```");
    assertThat(json("ls", "sales.old").findValuesAsText("name")).isEqualTo(names.subList(2, 4));
    assertThat(names).allSatisfy(name -> assertThat(on("show", name).code()).isZero());
  }

  @Test
  void showGivesSchemaRefsAndSize() throws IOException {
    orders.manageSnapshots().createTag("first", history().get(2)).commit();

    JsonNode table = json("show", "sales.orders");

    assertThat(table.get("rows").asLong()).isEqualTo(30);
    assertThat(table.get("columns").findValuesAsText("type")).containsExactly("long", "string");
    assertThat(table.get("refs").findValuesAsText("snapshot"))
        .containsExactly(history().get(2).toString(), history().get(0).toString());
    assertThat(table.get("advice")).isEmpty();
  }

  @Test
  void showGivesAViewsQuery() throws IOException {
    catalog
        .buildView(TableIdentifier.of("sales", "answer"))
        .withSchema(SCHEMA)
        .withDefaultNamespace(ORDERS.namespace())
        .withQuery("trino", "SELECT 42")
        .create();

    assertThat(json("show", "sales.answer").findValuesAsText("sql")).containsExactly("SELECT 42");
  }

  @Test
  void historyTellsWhatIsNotOnMain() throws IOException {
    orders.newAppend().toBranch("side").commit();

    JsonNode history = json("history", "sales.orders", "--limit", "2");

    assertThat(history.get("total").asInt()).isEqualTo(4);
    assertThat(history.findValuesAsText("on-main")).containsExactly("false", "true");
  }

  @Test
  void jobsAreListedAlsoOnceTheirSnapshotsHaveExpired() throws IOException {
    LoadJob.of(orders, "nightly").commit(7, orders.newAppend());
    orders.newAppend().commit();
    orders.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    JsonNode jobs = json("jobs", "sales.orders");

    assertThat(jobs.get("batches")).hasToString("[{\"job\":\"nightly\",\"last-batch\":7}]");
    assertThat(jobs.get("positions"))
        .hasToString("[{\"job\":\"feed\",\"source\":\"orders-0\",\"position\":30}]");
  }

  @Test
  void checkNamesAMissingFileAndFails() throws IOException {
    Path lost = folder.resolve("warehouse/sales/orders/data/10.parquet");
    Files.delete(lost);

    Result result = on("check", "--json", "sales.orders");

    assertThat(result.code()).isEqualTo(1);
    assertThat(result.json().findValuesAsText("file")).containsExactly("file://" + lost);
  }

  @Test
  void textFromTheCatalogCannotSteerTheTerminal() throws IOException {
    orders.updateProperties().set(HOSTILE, HOSTILE).commit();
    orders.updateSchema().addColumn(HOSTILE, Types.LongType.get(), HOSTILE).commit();
    orders.manageSnapshots().createTag(HOSTILE, history().get(0)).commit();
    LoadJob.of(orders, "job").commit(Map.of(HOSTILE, new Range(0, 0)), orders.newAppend());

    for (String command : List.of("show", "history", "jobs")) {
      for (Result result :
          List.of(
              on(command, "sales.orders"),
              on(command, "--json", "sales.orders"),
              on(command, "sales." + HOSTILE))) {
        assertThat(result.out() + result.err())
            .containsIgnoringCase("\\u001b[2J")
            .doesNotContainPattern("[^\\n -~]");
      }
    }
    assertThat(json("show", "sales.orders").get("properties").get(HOSTILE).asText())
        .isEqualTo(HOSTILE);
  }

  @Test
  void aSecretAmongATablesPropertiesIsMasked() {
    orders.updateProperties().set("s3.secret-access-key", "hunter2-hunter2").commit();

    assertThat(on("show", "sales.orders").out())
        .contains("s3.secret-access-key")
        .doesNotContain("hunter2");
  }
}
