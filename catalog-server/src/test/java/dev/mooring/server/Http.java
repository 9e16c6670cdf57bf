package dev.mooring.server;

import java.time.Duration;
import java.util.HashMap;
import java.io.IOException;
import java.util.Map;
import java.net.URI;
import java.io.UncheckedIOException;
import static org.assertj.core.api.Assertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Requests as they go over the wire, each sent once. */
record Http(HttpClient client, URI server, Map<String, String> headers) {
  static final ObjectMapper JSON = new ObjectMapper();

  /** Far more than any request takes: reaching it means that the server hangs. */
  private static final Duration LIMIT = Duration.ofSeconds(60);

  private static final HttpClient PLAIN = newClient().build();

  record Answer(int status, HttpHeaders headers, String body) {
    JsonNode json() {
      return parse(body);
    }

    String text(String pointer) {
      return json().requiredAt(pointer).asText();
    }

    String header(String name) {
      return headers.firstValue(name).orElse("");
    }

    Answer is(int expected) {
      assertThat(status).as("the status with %s", body).isEqualTo(expected);
      return this;
    }

    /** An error in the protocol's form. */
    Answer is(int expected, String type) {
      is(expected);
      assertThat(text("/error/type")).as(body).isEqualTo(type);
      assertThat(text("/error/code")).isEqualTo(String.valueOf(expected));
      return this;
    }

    Answer says(String words) {
      assertThat(text("/error/message")).contains(words);
      return this;
    }
  }

  static HttpClient.Builder newClient() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY);
  }

  static Http to(MooringServer server) {
    return new Http(PLAIN, server.uri(), Map.of("Content-Type", "application/json"));
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Http with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Http(client, server, more);
  }

  Http as(String token) {
    return with("Authorization", "Bearer " + token);
  }

  Answer get(String path) {
    return send("GET", path);
  }

  /** Single quotes stand for double ones. */
  Answer post(String path, String json) {
    return send("POST", path, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')));
  }

  Answer send(String method, String path) {
    return send(method, path, HttpRequest.BodyPublishers.noBody());
  }

  Answer send(String method, String path, HttpRequest.BodyPublisher body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + path)).method(method, body).timeout(LIMIT);
    headers.forEach(request::header);
    try {
      HttpResponse<String> reply =
          client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Answer(reply.statusCode(), reply.headers(), reply.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Sends the head of a request that no client would, and leaves the connection open. */
  Socket begin(String... lines) throws IOException {
    Socket socket = new Socket(server.getHost(), server.getPort());
    socket.setSoTimeout((int) LIMIT.toMillis());
    String head = String.join("\r\n", lines) + "\r\nConnection: close\r\n\r\n";
    socket.getOutputStream().write(head.getBytes(UTF_8));
    return socket;
  }

  /** The whole reply to such a head. */
  String raw(String... lines) throws IOException {
    try (Socket socket = begin(lines)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
