package dev.mooring.server;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTSerializers;

/** The protocol's JSON, by Iceberg's own serializers. */
final class Json {
  /** Iceberg's parsers recurse. A nested struct takes three levels. */
  static final int DEEPEST = 256;

  /** A tree of tiny values takes fifty times the size of its text. */
  private static final int MOST_TOKENS = 2_000_000;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(DEEPEST)
                          .maxTokenCount(MOST_TOKENS)
                          .build())
                  .build())
          .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  static {
    RESTSerializers.registerAll(MAPPER);
  }

  private Json() {}

  /** Takes an object, and nothing else. */
  static JsonNode parse(byte[] bytes) {
    try {
      // Not on the mapper: Iceberg's deserializers read trees from the middle of a document.
      JsonNode json = MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(bytes);
      if (!json.isObject()) {
        throw new BadRequestException("The body must be a JSON object");
      }
      return json;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static <T extends RESTRequest> T convert(JsonNode json, Class<T> type) {
    try {
      T request = MAPPER.treeToValue(json, type);
      request.validate();
      return request;
    } catch (JsonProcessingException e) {
      throw unreadable(e);
    }
  }

  static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static BadRequestException unreadable(IOException e) {
    return new BadRequestException(
        "Cannot read the body: %s",
        e instanceof JacksonException json ? json.getOriginalMessage() : e.getMessage());
  }
}
