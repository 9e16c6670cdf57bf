package dev.mooring.server;
import org.apache.iceberg.exceptions.ValidationException;
import java.util.function.Function;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import java.util.Optional;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.Objects;
import java.util.Collection;
import org.apache.iceberg.catalog.Namespace;
import java.util.Map;
import java.util.stream.Stream;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTRequest;
import org.eclipse.jetty.server.Request;

/** One request, as its route reads it. Whatever is malformed in it ends in a 400. */
final class Call {
  static final String SEPARATOR = "\u001f";

  private final Request request;
  private final Map<String, String> variables;
  private final Admission.Ticket ticket;

  Call(Request request, Router.Match match, Admission.Ticket ticket) {
    this.request = request;
    this.variables = match.variables();
    this.ticket = ticket;
  }

  Namespace namespace() {
    return checked(() -> namespaceOf(decoded("namespace")));
  }

  static Namespace namespaceOf(String joined) {
    return Namespace.of(joined.split(SEPARATOR, -1));
  }

  /** The table or view that the path names. */
  TableIdentifier name() {
    return nameInPath().orElseThrow();
  }

  Optional<TableIdentifier> nameInPath() {
    return Stream.of("table", "view")
        .filter(variables::containsKey)
        .findFirst()
        .map(variable -> checked(() -> TableIdentifier.of(namespace(), decoded(variable))));
  }

  Optional<String> query(String key) {
    return Optional.ofNullable(
        checked(() -> Request.extractQueryParameters(request, UTF_8)).getValue(key));
  }

  /** A parameter that is one of some words, in any case. The first is its default. */
  String choice(String key, List<String> words) {
    String word = query(key).orElse(words.get(0)).toLowerCase(Locale.ROOT);
    if (!words.contains(word)) {
      throw new BadRequestException("Parameter %s must be one of %s", key, words);
    }
    return word;
  }

  Optional<String> header(String name) {
    return Optional.ofNullable(request.getHeaders().get(name));
  }

  /** Reads the body, once. The parser must do nothing but look at it. */
  <T> T body(Function<JsonNode, T> parser) {
    byte[] bytes = ticket.readBody(request.getLength(), Request.asInputStream(request));
    return checked(() -> parser.apply(Json.parse(bytes)));
  }

  /** The same for one of Iceberg's request types. */
  <T extends RESTRequest> T body(Class<T> type) {
    return body(json -> Json.convert(json, type));
  }

  /** Runs work that looks only at the request, so that whatever it throws is the client's fault. */
  static <T> T checked(Supplier<T> work) {
    try {
      return work.get();
    } catch (IllegalArgumentException | ValidationException | RESTException explained) {
      throw explained;
    } catch (RuntimeException e) {
      throw new BadRequestException("Cannot read the request: %s", e.getMessage());
    }
  }

  static void checkNoNulls(Collection<String> properties) {
    if (properties.stream().anyMatch(Objects::isNull)) {
      throw new BadRequestException("A property cannot be null");
    }
  }

  private String decoded(String variable) {
    String raw = Objects.requireNonNull(variables.get(variable));
    // Before 1.12, Iceberg's Java client wrote a space as a plus. It has always escaped a plus.
    boolean plusIsSpace = header("X-Client-Version").orElse("").startsWith("Apache Iceberg");
    return URLDecoder.decode(plusIsSpace ? raw : raw.replace("+", "%2B"), UTF_8);
  }
}
