package dev.mooring.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.server.Http.Answer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A request past a limit is refused without waiting for anything, and changes nothing. */
class LimitsTest extends ServerFixture {
  private static final String POST = "POST " + ORDERS + " HTTP/1.1";
  private static final String HEADERS = "Host: localhost\r\nContent-Type: application/json";

  @Test
  void aBodyThatIsDeclaredTooLargeIsRefusedBeforeItComes() throws IOException {
    startWithOrders("server.max-body-bytes", "1000");

    assertThat(http.raw(POST, HEADERS, "Content-Length: 1001"))
        .startsWith("HTTP/1.1 413")
        .contains("server.max-body-bytes");
  }

  @Test
  void aBodyOfUnknownLengthIsCounted() {
    startWithOrders("server.max-body-bytes", "1000");
    String json = commit("", setProperty("k", "v")).replace('\'', '"');
    IntFunction<Answer> send =
        length -> {
          byte[] body = (json + " ".repeat(length - json.length())).getBytes(UTF_8);
          return http.send(
              "POST",
              ORDERS,
              HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));
        };

    send.apply(1001).is(413);
    assertThat(direct().loadTable(NAME).properties()).doesNotContainKey("k");
    send.apply(1000).is(200);
  }

  @Test
  void onlyAFewOfTheLargestBodiesAreHeldAtOnce() throws Exception {
    startWithOrders("server.max-body-bytes", "1000");
    String large = commit("", setProperty("k", "v".repeat(900)));
    List<CompletableFuture<Answer>> sent = new ArrayList<>();
    try (Gate gate = Gate.atSwap()) {
      for (int i = 0; i < 5; i++) {
        sent.add(inBackground(() -> http.post(ORDERS, large)));
      }

      Object first = CompletableFuture.anyOf(sent.toArray(CompletableFuture[]::new)).get();
      ((Answer) first).is(429).says("large bodies");
    }

    assertThat(sent)
        .map(each -> each.get().status())
        .containsExactlyInAnyOrder(200, 200, 200, 200, 429);
    http.post(ORDERS, large).is(200);
  }

  @Test
  void aBodyThatNeverEndsGivesItsPlaceBack() throws Exception {
    startWithOrders("server.max-queue", "1");
    try (Socket stalled = http.begin(POST, HEADERS, "Content-Length: 9", "Expect: 100-continue")) {
      // The server asks for the body once the request has its place.
      assertThat(new String(stalled.getInputStream().readNBytes(12), UTF_8)).endsWith("100");
      http.post(ORDERS, append(1, null)).is(429);
    }

    await(() -> http.post(ORDERS, append(1, null)).status() == 200);
    assertThat(snapshotIds(ORDERS)).containsExactly(1L);
  }

  @Test
  void nestingIsLimited() {
    startWithOrders();
    IntFunction<String> nested =
        depth -> newTable("t", ",'ignored':" + "[".repeat(depth) + "]".repeat(depth));

    http.post(TABLES, nested.apply(10_000)).is(400).says("nesting depth");
    http.post(TABLES, nested.apply(256)).is(400).says("nesting depth");
    http.post(TABLES, nested.apply(255)).is(200);
  }

  @Test
  void updatesAreLimited() {
    startWithOrders();
    String update = setProperty("k", "v");

    http.post(ORDERS, commit("", String.join(",", Collections.nCopies(10_001, update))))
        .is(400)
        .says("at most 10000 updates");
    http.post(ORDERS, commit("", String.join(",", Collections.nCopies(10_000, update)))).is(200);
  }

  @Test
  void anExpiryCountsAsOneUpdate() {
    startWithOrders();
    http.post(ORDERS, append(1, null)).is(200);
    http.post(ORDERS, append(2, 1L)).is(200);
    String removals =
        LongStream.rangeClosed(1, 20_000)
            .filter(id -> id != 2)
            .mapToObj("{'action':'remove-snapshots','snapshot-ids':[%d]}"::formatted)
            .collect(Collectors.joining(","));

    http.post(ORDERS, commit("", removals)).is(200);

    assertThat(snapshotIds(ORDERS)).containsExactly(2L);
  }

  @Test
  void theCountOfValuesIsLimited() {
    startWithOrders();

    http.post(TABLES, newTable("t", ",'ignored':[" + "0,".repeat(2_000_000) + "0]"))
        .is(400)
        .says("Token count");
  }

  @Test
  void reportsAreSmallAndTakeNoRoomFromCommits() throws Exception {
    startWithOrders("server.max-body-bytes", "1000");
    String report = "POST " + ORDERS + "/metrics HTTP/1.1";
    for (int i = 0; i < 4; i++) {
      closedLater(http.begin(report, HEADERS, "Content-Length: 1000"))
          .getOutputStream()
          .write(new byte[999]);
    }
    await(() -> http.get("/metrics").body().contains("active_requests 5"));

    http.post(ORDERS, append(1, null)).is(200);

    start();
    assertThat(http.raw(report, HEADERS, "Content-Length: 1048577")).startsWith("HTTP/1.1 413");
  }

  @Test
  void metersAreKeptForSoManyTables() {
    start();
    for (int i = 0; i < 1100; i++) {
      http.post(TABLES, newTable("t" + i, "")).is(404);
    }

    assertThat(http.get("/metrics").body().lines())
        .filteredOn(line -> line.startsWith("mooring_writes_seconds_count"))
        .hasSize(1000)
        .anyMatch(line -> line.contains("sales.t1099"));
  }

  @Test
  void headersAreLimited() {
    start();

    http.with("X-Padding", "x".repeat(33 << 10)).get(NAMESPACES).is(431);
    http.with("X-Padding", "x".repeat(31 << 10)).get(NAMESPACES).is(200);
  }

  @Test
  void aFullQueueHoldsUpNoOtherTableAndNoReader() throws Exception {
    startWithOrders("server.max-queue", "1");
    http.post(TABLES, newTable("lines", "")).is(200);
    CompletableFuture<Answer> held;
    try (Gate gate = Gate.atSwap()) {
      held = inBackground(() -> http.post(ORDERS, append(1, null)));
      gate.awaitArrival();

      Answer refused = http.post(ORDERS, commit("", setProperty("k", "v")));
      assertThat(refused.is(429).says("server.max-queue").header("Retry-After")).isEqualTo("1");
      http.post(TABLES + "/lines", append(1, null)).is(200);
      http.get(ORDERS).is(200);
    }

    held.get().is(200);
    assertThat(direct().loadTable(NAME).properties()).doesNotContainKey("k");
  }

  @Test
  void aFullServerStillReportsItsHealth() throws Exception {
    start();
    http.post(NAMESPACES, "{'namespace':['sales']}").is(200);
    start("server.max-requests", "1");
    CompletableFuture<Answer> held;
    try (Gate gate = Gate.atSwap()) {
      held = inBackground(() -> http.post(TABLES, newTable("orders", "")));
      gate.awaitArrival();

      http.get(NAMESPACES).is(429).says("server.max-requests");
      http.get("/health").is(200);
    }

    held.get().is(200);
    // A request counts until its reply has been written, which the client may see first.
    await(() -> http.get(ORDERS).status() == 200);
  }
}
