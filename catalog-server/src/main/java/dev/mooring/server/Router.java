package dev.mooring.server;
import java.util.function.Function;
import java.util.List;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.HashMap;
import java.util.Map;

import org.apache.iceberg.rest.Endpoint;
import org.eclipse.jetty.server.Request;

/** Which code answers which method and path. */
final class Router {
  private static final String PREFIX = "/{prefix}";

  /** One endpoint, with what a caller needs for it. */
  record Route(Endpoint endpoint, Right needs, Function<Call, Reply> action) {
    boolean writes() {
      return needs == Right.WRITE;
    }
  }

  /** A route, with the text that stood for each of its path's {@code {variables}}, undecoded. */
  record Match(Route route, Map<String, String> variables) {}

  private final Map<Route, List<String>> templates = new LinkedHashMap<>();

  /** Adds a route that changes nothing. */
  void read(Endpoint endpoint, Function<Call, Reply> action) {
    add(new Route(endpoint, Right.READ, action));
  }

  /** Adds a route that changes something. With a table in its path, it joins that one's queue. */
  void write(Endpoint endpoint, Function<Call, Reply> action) {
    add(new Route(endpoint, Right.WRITE, action));
  }

  void add(Route route) {
    templates.put(route, segments(route.endpoint().path().replace(PREFIX, "")));
  }

  /** Those that the configuration lists. */
  List<Endpoint> catalogEndpoints() {
    return templates.keySet().stream()
        .map(Route::endpoint)
        .filter(endpoint -> endpoint.path().contains(PREFIX))
        .toList();
  }

  Match match(Request request) {
    List<String> path = segments(Objects.requireNonNullElse(request.getHttpURI().getPath(), ""));
    Set<String> methods = new TreeSet<>();
    for (Map.Entry<Route, List<String>> each : templates.entrySet()) {
      Optional<Map<String, String>> variables = variables(each.getValue(), path);
      if (variables.isPresent()) {
        String method = each.getKey().endpoint().httpMethod();
        if (method.equals(request.getMethod())) {
          return new Match(each.getKey(), variables.get());
        }
        methods.add(method);
      }
    }
    // A 404 would tell Iceberg's clients that a table is missing.
    throw methods.isEmpty()
        ? new Refusal(400, "BadRequestException", "This server has no endpoint at that path")
        : new Refusal(405, "BadRequestException", "That path takes only " + methods)
            .with("Allow", String.join(", ", methods));
  }

  private static Optional<Map<String, String>> variables(List<String> template, List<String> path) {
    if (template.size() != path.size()) {
      return Optional.empty();
    }
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < path.size(); i++) {
      String part = template.get(i);
      if (part.startsWith("{") && !path.get(i).isEmpty()) {
        variables.put(part.substring(1, part.length() - 1), path.get(i));
      } else if (!part.equals(path.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(variables);
  }

  private static List<String> segments(String path) {
    return List.of(path.split("/", -1));
  }
}
