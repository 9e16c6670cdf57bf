package dev.mooring.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServeCommandTest extends CommandFixture {
  private static final String COMMIT =
      """
      {"requirements":[],"updates":[{"action":"set-properties","updates":{"owner":"sales"}}]}""";

  private Process server;

  @AfterEach
  void endServer() {
    if (server != null) {
      server.destroyForcibly().onExit().join();
    }
  }

  @Test
  void aSignalLetsTheCommitUnderWayFinish() throws IOException, InterruptedException {
    URI uri = serve();
    HttpClient http = HttpClient.newHttpClient();
    HttpRequest health = HttpRequest.newBuilder(uri.resolve("/health")).build();

    try (Socket client = new Socket(uri.getHost(), uri.getPort())) {
      BufferedReader replies = beginCommit(client);
      server.toHandle().destroy();
      while (http.send(health, BodyHandlers.discarding()).statusCode() != 503) {
        Thread.yield();
      }
      client.getOutputStream().write(COMMIT.getBytes(UTF_8));

      assertThat(replies.readLine()).isEqualTo("HTTP/1.1 200 OK");
    }
    server.onExit().join();
    assertThat(server.errorReader().lines()).isEmpty();
    assertThat(catalog.loadTable(ORDERS).properties()).containsEntry("owner", "sales");
  }

  @Test
  void warningsAreStillPrintedWhileItStops() throws IOException {
    Files.write(lake, List.of("server.stop-timeout-ms=1"), APPEND);
    URI uri = serve();

    try (Socket client = new Socket(uri.getHost(), uri.getPort())) {
      beginCommit(client);
      server.toHandle().destroy();

      assertThat(server.errorReader().readLine())
          .isEqualTo("warning: The server stops with 1 request(s) under way");
    }
  }

  @Test
  void aPortThatIsTakenOrImpossibleIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = String.valueOf(taken.getLocalPort());

      Result result = on("serve", "--port", port);

      assertThat(result.err()).contains("mooring: Cannot listen on http://127.0.0.1:" + port);
      assertThat(result.code()).isEqualTo(1);
    }
    Result impossible = on("serve", "--port", "70000");
    assertThat(impossible.err()).contains("server.port");
    assertThat(impossible.code()).isEqualTo(2);
  }

  @Test
  void aMisspeltGuardStopsTheStart() throws IOException {
    Files.write(lake, List.of("server.tokenfile=tokens.properties"), APPEND);

    on("serve", "--port", "0").assertRefused(2, "server.tokenfile");
  }

  private URI serve() throws IOException {
    server = process("serve", "--catalog", lake.toString(), "--port", "0").start();
    String line = server.inputReader().readLine();
    assertThat(line).startsWith("Serving at http://127.0.0.1:");
    assertThat(server.errorReader().readLine()).startsWith("warning: The server has no login");
    return URI.create(line.substring(line.indexOf("http")));
  }

  /** Returns once the server has taken the request on, and waits for its body. */
  private static BufferedReader beginCommit(Socket client) throws IOException {
    String head =
        """
        POST /v1/namespaces/sales/tables/orders HTTP/1.1\r
        Host: 127.0.0.1\r
        Content-Type: application/json\r
        Content-Length: %d\r
        Expect: 100-continue\r
        \r
        """
            .formatted(COMMIT.length());
    client.getOutputStream().write(head.getBytes(UTF_8));
    BufferedReader replies =
        new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
    assertThat(replies.readLine()).isEqualTo("HTTP/1.1 100 Continue");
    assertThat(replies.readLine()).isEmpty();
    return replies;
  }
}
