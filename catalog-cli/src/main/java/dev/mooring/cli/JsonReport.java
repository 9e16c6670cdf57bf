package dev.mooring.cli;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A report as one JSON object, in printable ASCII. */
final class JsonReport {
  private JsonReport() {}

  static String of(Report report) {
    ObjectMapper json =
        new ObjectMapper(new JsonFactoryBuilder().highestNonEscapedChar('~').build());
    try {
      String text = json.writerWithDefaultPrettyPrinter().writeValueAsString(plain(report));
      // Jackson never escapes this one.
      return text.replace("\177", "\\u007F") + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Report report) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      report.values().forEach((key, field) -> fields.put(key, plain(field)));
      return fields;
    }
    return value instanceof List<?> list ? list.stream().map(JsonReport::plain).toList() : value;
  }
}
