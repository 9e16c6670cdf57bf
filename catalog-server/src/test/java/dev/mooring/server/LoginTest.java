package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.spi.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets in, without a login and with a file of tokens. */
class LoginTest extends ServerFixture {
  private static final String READER = "reader-0123456789";
  private static final String WRITER = "writer-0123456789";
  private static final String SALES = "{'namespace':['sales']}";

  @Test
  void byDefaultItIsOnLoopback() {
    assertThat(logDuring(this::start)).contains("has no login");

    assertThat(server.uri()).hasHost("127.0.0.1").hasScheme("http");
    http.get(NAMESPACES).is(200);
  }

  /** On the guard alone, so that no test can ever listen beyond loopback. */
  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
  void anyOtherAddressNeedsALogin(String host) throws IOException {
    InetAddress address = InetAddress.getByName(host);

    assertThatThrownBy(() -> Gatekeeper.of(Settings.of("lake", settings()), address))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("server.host", "needs a login", "server.token-file");
    Settings withLogin = Settings.of("lake", settings("server.token-file", tokens()));
    assertThatCode(() -> Gatekeeper.of(withLogin, address)).doesNotThrowAnyException();
  }

  @Test
  void aMisspeltKeyCannotTurnTheLoginOff() {
    for (String key :
        List.of(
            "server.tokenfile",
            "sever.token-file",
            "server_token_file",
            "token-file",
            "jwt.keys")) {
      assertThatThrownBy(() -> start(key, tokens())).hasMessageContainingAll(key, "is unknown");
    }
    assertThatThrownBy(() -> start("server.token-file", ""))
        .hasMessageContaining("server.token-file");
  }

  @Test
  void withoutALoginNoWebPageGetsIn() throws IOException {
    start();

    http.with("Origin", "https://page.example").post(NAMESPACES, SALES).is(403);
    http.with("X-Forwarded-For", "192.0.2.1").get(NAMESPACES).is(403);
    http.with("Origin", "null").get(NAMESPACES).is(403);
    http.with("Sec-Fetch-Site", "cross-site").get(NAMESPACES).is(403);
    http.with("Sec-Fetch-Site", "same-site").get(NAMESPACES).is(403);
    http.with("Content-Type", "text/plain").post(NAMESPACES, SALES).is(415);
    assertThat(http.with("Origin", "https://page.example").send("OPTIONS", NAMESPACES).is(403))
        .matches(preflight -> preflight.header("Access-Control-Allow-Origin").isEmpty());
    for (String rebound : List.of("page.example", "127.0.0.1.page.example", "localhost.example")) {
      assertThat(http.raw("GET /v1/config HTTP/1.1", "Host: " + rebound))
          .startsWith("HTTP/1.1 403");
    }

    assertThat(http.raw("GET /v1/config HTTP/1.1", "Host: localhost:1")).startsWith("HTTP/1.1 200");
    assertThat(http.with("Sec-Fetch-Site", "none").get(NAMESPACES).is(200).json().get("namespaces"))
        .isEmpty();
  }

  @Test
  void everyEndpointNeedsATokenAndEveryWriteAReadWriteOne() throws IOException {
    start("server.token-file", tokens());
    List<String> endpoints = new ArrayList<>(List.of("GET /v1/config", "GET /metrics"));
    for (JsonNode endpoint : http.as(READER).get("/v1/config").is(200).json().get("endpoints")) {
      endpoints.add(endpoint.asText().replace("/{prefix}", "").replaceAll("[{}]", ""));
    }

    assertThat(endpoints)
        .hasSizeGreaterThan(20)
        .allSatisfy(
            endpoint -> {
              String method = endpoint.split(" ")[0];
              String path = endpoint.split(" ")[1];
              boolean reads = method.matches("GET|HEAD") || path.endsWith("/metrics");
              assertThat(http.send(method, path).is(401).header("WWW-Authenticate"))
                  .isEqualTo("Bearer");
              http.as(WRITER + "x").send(method, path).is(401);
              assertThat(http.as(READER).send(method, path).status())
                  .isIn(reads ? List.of(200, 400, 404) : List.of(403));
              assertThat(http.as(WRITER).send(method, path).status()).isIn(200, 400, 404);
            });
    http.get("/health").is(200);
  }

  @Test
  void aClientLogsInWithItsToken() throws IOException {
    start("server.token-file", tokens());
    Function<String, MooringCatalog> login =
        token ->
            closedLater(
                Mooring.open(
                    "client",
                    Map.of("backend", "rest", "uri", server.uri().toString(), "token", token)));

    login.apply(WRITER).createNamespace(NAME.namespace());

    MooringCatalog reader = login.apply(READER);
    assertThatThrownBy(() -> reader.dropNamespace(NAME.namespace()))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("read-only");
    assertThat(reader.listNamespaces()).containsExactly(NAME.namespace());
  }

  @Test
  void aTokenThatIsRefusedIsNeitherEchoedNorLogged() throws IOException {
    start("server.token-file", tokens());

    String log =
        logDuring(
            () -> {
              for (String header : List.of("Bearer x" + WRITER, "Basic " + WRITER, WRITER)) {
                assertThat(http.with("Authorization", header).get(NAMESPACES).is(401).body())
                    .doesNotContain(WRITER);
              }
            });

    assertThat(log).doesNotContain(WRITER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        WRITER,
        WRITER + "=read-write",
        "admin.me=" + WRITER,
        "read-write.me=",
        "read-write.me=short",
        "read-write.me=\"" + WRITER + "\"",
        "read-only.a=" + WRITER + "\nread-write.b=" + WRITER
      })
  void aFaultyTokenFileStopsTheStartAndIsNotQuoted(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("tokens"), text);

    assertThatThrownBy(() -> start("server.token-file", file.toString()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("server.token-file")
        .hasMessageNotContaining(WRITER);
  }

  @Test
  void aMissingTokenFileStopsTheStart() {
    assertThatThrownBy(() -> start("server.token-file", folder.resolve("none").toString()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("server.token-file", "does not exist");
  }

  private String tokens() throws IOException {
    String text = "read-only.dashboards=%s\nread-write.ingest=%s\n".formatted(READER, WRITER);
    return Files.writeString(folder.resolve("tokens"), text).toString();
  }
}
