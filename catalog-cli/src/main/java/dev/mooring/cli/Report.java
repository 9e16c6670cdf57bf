package dev.mooring.cli;

import dev.mooring.spi.Settings;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A command's result, in order. A value is text, a number, a flag, null, a map of text, a list of
 * text, or a list of reports, which are the rows of a table.
 */
final class Report {
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
  private Exit exit = Exit.DONE;

  Report with(String key, @Nullable Object value) {
    values.put(key, value);
    return this;
  }

  /** As text, since many readers of JSON would round it. */
  Report withId(String key, @Nullable Long id) {
    return with(key, id == null ? null : id.toString());
  }

  Report withTime(String key, long millis) {
    return with(key, Instant.ofEpochMilli(millis).toString());
  }

  /** People do keep keys and passwords among properties. */
  Report withProperties(Map<String, String> properties, Console console) {
    Map<String, String> masked = new TreeMap<>();
    properties.forEach(
        (key, value) ->
            masked.put(key, console.masked(Settings.of("", Map.of(key, value)).redact(value))));
    return with("properties", masked);
  }

  Report failingIf(boolean hasProblems) {
    exit = hasProblems ? Exit.FAILED : exit;
    return this;
  }

  Map<String, @Nullable Object> values() {
    return values;
  }

  Exit exit() {
    return exit;
  }
}
