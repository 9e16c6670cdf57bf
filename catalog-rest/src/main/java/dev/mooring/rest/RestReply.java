package dev.mooring.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mooring.http.internal.HttpReply;
import java.util.function.Function;
import org.apache.iceberg.exceptions.NotFoundException;

/** What a reply means in the REST protocol. */
record RestReply(HttpReply http) {
  int status() {
    return http.status();
  }

  /** Whether the catalog itself says that the name is free. A proxy's 404 page does not. */
  boolean isAbsence() {
    return status() == 404
        && http.json().path("error").isObject()
        && !isOfType("NotFoundException");
  }

  /** Whether a write may be applied despite this error. A 302 or 303 can follow one that was. */
  boolean mayHaveActed() {
    return http.isTransient() || status() == 302 || status() == 303;
  }

  boolean isOfType(String type) {
    return http.json().at("/error/type").asText().equals(type);
  }

  /** Parses the body of a success, and throws {@link #failure} for any other reply. */
  <T> T parse(Function<String, T> parser) {
    if (!http.isSuccess()) {
      throw failure();
    }
    return http.parse(parser);
  }

  /** As {@link #parse}, for a body that must be a JSON object. */
  JsonNode json() {
    return parse(unused -> (ObjectNode) http.json());
  }

  /** The exception for a reply that is no success. */
  RuntimeException failure() {
    if (status() == 404 && isOfType("NotFoundException")) {
      return new NotFoundException("%s", http.message());
    }
    return isOfType("IllegalArgumentException") && !http.isLoginRefused() && status() != 403
        ? new IllegalArgumentException(http.message())
        : http.failure();
  }
}
