package dev.mooring.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.Layout;
import dev.mooring.server.Http.Answer;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Sends damaged bodies to every route that takes one. None may hang, get a 5xx, or leave something
 * that can no longer be loaded. {@code mooring.fuzz.seed} and {@code mooring.fuzz.requests} search
 * further.
 */
class FuzzTest extends ServerFixture {
  private static final long SEED = Long.getLong("mooring.fuzz.seed", 1);
  private static final int REQUESTS = Integer.getInteger("mooring.fuzz.requests", 1500);

  /** A valid request. In both its parts, {@code $NS} stands for a namespace of its own. */
  private record Sample(String path, JsonNode body) {}

  private final List<String> faults = new ArrayList<>();
  private Http reader;
  private TableMetadata table;
  private int namespaces;

  @Test
  @Timeout(3600)
  void damagedBodiesAreRefusedOrServed() throws IOException {
    // Without syncing, since nothing here has to outlast a crash.
    start("uri", "jdbc:sqlite:" + folder.resolve("catalog.db") + "?synchronous=OFF");
    List<Sample> samples = samples();
    for (Sample sample : samples) {
      Answer answer = post(sample, Http.JSON.writeValueAsBytes(sample.body()), newNamespace());
      assertThat(answer.status()).as("%s: %s", sample, answer.body()).isIn(200, 204);
      if (sample.path().endsWith("mooring-appends")) {
        assertThat(answer.text("/rest")).isEqualTo("NONE");
      }
    }
    Random random = new Random(SEED);
    Mutator mutator = new Mutator(random, samples.stream().map(Sample::body).toList());
    Set<Integer> statuses = new HashSet<>();

    String namespace = newNamespace();
    for (int i = 0; i < REQUESTS; i++) {
      Sample sample = samples.get(random.nextInt(samples.size()));
      byte[] body = mutator.damage(sample.body());
      Answer answer = post(sample, body, namespace);
      statuses.add(answer.status());
      String request =
          "request %d to %s: %.3000s".formatted(i, sample.path(), new String(body, UTF_8));
      // A directory whose name a file has is, to the server, storage that fails.
      if (answer.status() >= 500
          || (answer.status() == 429 && !answer.body().contains("check the storage"))) {
        faults.add(answer.body() + " for " + request);
      }
      if (answer.status() < 300) {
        checkLoads(namespace, request);
        namespace = newNamespace();
      }
    }

    assertThat(faults).as("with seed %d", SEED).isEmpty();
    assertThat(statuses).contains(200, 204, 400, 403, 404, 409);
  }

  /** Through a second catalog too, which must parse the stored files. */
  private void checkLoads(String namespace, String request) {
    for (String name :
        List.of("tables", "views", "tables/t", "tables/new", "views/v", "views/new")) {
      Answer answer = reader.get(NAMESPACES + "/" + namespace + "/" + name + "?snapshots=refs");
      if (answer.status() != 200 && !answer.text("/error/type").startsWith("NoSuch")) {
        faults.add(answer.body() + " for " + name + " after " + request);
      }
    }
  }

  private Answer post(Sample sample, byte[] body, String namespace) {
    // This charset keeps every byte.
    byte[] filled = fill(new String(body, ISO_8859_1), namespace).getBytes(ISO_8859_1);
    return http.send(
        "POST", fill(sample.path(), namespace), HttpRequest.BodyPublishers.ofByteArray(filled));
  }

  private String fill(String text, String namespace) {
    return text.replace("$NS", namespace)
        .replace("$WAREHOUSE", warehouse.toString())
        .replace("$UUID", table.uuid())
        .replace("$LAYOUT", Layout.of(table))
        .replace(
            "\"$SOON\"", String.valueOf(System.currentTimeMillis() + HandOver.LEASE.toMillis()))
        .replace("\"$NOW\"", String.valueOf(System.currentTimeMillis()));
  }

  /** With the tables t and u and the view v, whose first files are registered, not made anew. */
  private String newNamespace() {
    String namespace = "n" + ++namespaces;
    String path = NAMESPACES + "/" + namespace;
    http.post(NAMESPACES, "{'namespace':['" + namespace + "']}").is(200);
    String register = "{'name':'%s','metadata-location':'%s/%s.metadata.json'}";
    http.post(path + "/register", register.formatted("t", warehouse, "table")).is(200);
    http.post(path + "/register", register.formatted("u", warehouse, "table")).is(200);
    http.post(path + "/register-view", register.formatted("v", warehouse, "view")).is(200);
    return namespace;
  }

  private List<Sample> samples() throws IOException {
    http.post(NAMESPACES, "{'namespace':['sales']}").is(200);
    keep(http.post(TABLES, newTable("t", ",'properties':{'format-version':'2'}")), "table");
    keep(http.post(VIEWS, newView("v", "")), "view");
    table =
        TableMetadataParser.fromJson(Files.readString(warehouse.resolve("table.metadata.json")));
    reader = Http.to(closedLater(MooringServer.start("lake", settings())));
    try (InputStream file = getClass().getResourceAsStream("/requests.json")) {
      return Http.JSON
          .readTree(file)
          .valueStream()
          .map(each -> new Sample(each.get("path").asText(), each.get("body")))
          .toList();
    }
  }

  private void keep(Answer created, String name) throws IOException {
    Files.writeString(
        warehouse.resolve(name + ".metadata.json"),
        created.is(200).json().get("metadata").toString());
  }
}
