package dev.mooring.server;
import java.util.Optional;
import java.util.Set;
import dev.mooring.internal.store.CatalogErrors;
import java.util.TreeSet;
import org.apache.iceberg.catalog.Namespace;
import java.util.Map;
import java.util.stream.Stream;

import dev.mooring.internal.Engine;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;

/** Lists, loads and changes namespaces. */
final class NamespaceRoutes {
  private final Engine engine;
  private final Confinement confinement;

  NamespaceRoutes(Engine engine, Confinement confinement) {
    this.engine = engine;
    this.confinement = confinement;
  }

  void addTo(Router router) {
    router.read(Endpoint.V1_LIST_NAMESPACES, this::list);
    router.read(Endpoint.V1_LOAD_NAMESPACE, this::load);
    router.read(Endpoint.V1_NAMESPACE_EXISTS, this::exists);
    router.write(Endpoint.V1_CREATE_NAMESPACE, this::create);
    router.write(Endpoint.V1_UPDATE_NAMESPACE, this::update);
    router.write(Endpoint.V1_DELETE_NAMESPACE, this::drop);
  }

  /** Refuses a namespace that no request could name afterwards. */
  static void checkFitsInPath(Namespace namespace) {
    if (namespace.isEmpty()
        || Stream.of(namespace.levels())
            .anyMatch(level -> level.isEmpty() || level.contains(Call.SEPARATOR))) {
      throw new IllegalArgumentException(
          "A namespace needs a level, and none may be empty or hold the character 0x1F");
    }
  }

  private Reply list(Call call) {
    Namespace parent =
        call.query("parent")
            .filter(text -> !text.isEmpty())
            .map(Call::namespaceOf)
            .orElse(Namespace.empty());
    Page<Namespace> page =
        Page.of(
            call,
            () -> engine.namespaces().children(parent),
            child -> child.level(child.length() - 1));
    return Reply.json(
        ListNamespacesResponse.builder()
            .addAll(page.names())
            .nextPageToken(page.nextToken())
            .build());
  }

  private Reply load(Call call) {
    return described(call.namespace(), propertiesOf(call.namespace()));
  }

  private Reply exists(Call call) {
    if (!engine.store().exists(call.namespace())) {
      throw CatalogErrors.missing(call.namespace());
    }
    return Reply.noContent();
  }

  private Reply create(Call call) {
    CreateNamespaceRequest request = call.body(CreateNamespaceRequest.class);
    checkFitsInPath(request.namespace());
    engine.namespaces().create(request.namespace(), checked(request.properties()));
    return described(request.namespace(), request.properties());
  }

  private Reply update(Call call) {
    UpdateNamespacePropertiesRequest request = call.body(UpdateNamespacePropertiesRequest.class);
    Map<String, String> set = checked(request.updates());
    Call.checkNoNulls(request.removals());
    Set<String> remove = Set.copyOf(request.removals());
    Set<String> before = propertiesOf(call.namespace()).keySet();
    engine.namespaces().update(call.namespace(), set, remove);
    return Reply.json(
        Map.of(
            "updated", new TreeSet<>(set.keySet()),
            "removed", remove.stream().filter(before::contains).sorted().toList(),
            "missing", remove.stream().filter(key -> !before.contains(key)).sorted().toList()));
  }

  private Reply drop(Call call) {
    if (!engine.namespaces().drop(call.namespace())) {
      throw CatalogErrors.missing(call.namespace());
    }
    return Reply.noContent();
  }

  private Map<String, String> checked(Map<String, String> properties) {
    Call.checkNoNulls(properties.values());
    Optional.ofNullable(properties.get("location"))
        .filter(location -> !location.isBlank())
        .ifPresent(confinement::check);
    return properties;
  }

  private Map<String, String> propertiesOf(Namespace namespace) {
    return engine
        .store()
        .namespace(namespace)
        .orElseThrow(() -> CatalogErrors.missing(namespace))
        .properties();
  }

  private static Reply described(Namespace namespace, Map<String, String> properties) {
    return Reply.json(Map.of("namespace", namespace, "properties", properties));
  }
}
