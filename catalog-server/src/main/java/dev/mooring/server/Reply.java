package dev.mooring.server;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

import org.apache.iceberg.rest.responses.ErrorResponse;

/**
 * What a route answers. It is rendered only afterwards, so that a failure there cannot pass for a
 * refusal of what the route has done.
 */
interface Reply {
  Map<String, String> JSON = Map.of("Content-Type", "application/json");

  /** A reply as it is sent. */
  record Rendered(int status, Map<String, String> headers, ByteBuffer body) {}

  Rendered render();

  /** Takes one of Iceberg's response types, or maps and lists. */
  static Reply json(Object body) {
    return () -> new Rendered(200, JSON, ByteBuffer.wrap(Json.write(body)));
  }

  static Reply noContent() {
    return () -> new Rendered(204, Map.of(), ByteBuffer.allocate(0));
  }

  static Reply error(int status, String type, String message) {
    ErrorResponse error =
        ErrorResponse.builder().responseCode(status).withType(type).withMessage(message).build();
    return () -> new Rendered(status, JSON, ByteBuffer.wrap(Json.write(error)));
  }

  default Reply with(Map<String, String> more) {
    return () -> {
      Rendered plain = render();
      Map<String, String> headers = new HashMap<>(plain.headers());
      headers.putAll(more);
      return new Rendered(plain.status(), headers, plain.body());
    };
  }
}
