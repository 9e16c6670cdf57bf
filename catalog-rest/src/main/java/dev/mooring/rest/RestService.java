package dev.mooring.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mooring.http.internal.HttpSession;
import dev.mooring.http.internal.LostReplyException;
import dev.mooring.spi.Settings;
import dev.mooring.spi.UnavailableException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ConfigResponseParser;

/** A server as its {@code /v1/config} describes it, and the HTTP session with it. */
final class RestService implements AutoCloseable {
  private static final Endpoint CONFIG = Endpoint.create("GET", "/v1/config");

  private final Settings own;
  private final Settings settings;
  private final Set<Endpoint> endpoints;
  private final Optional<Duration> keyLifetime;
  private final boolean atomicTransactions;
  private final boolean assumesViews;
  private final ResourcePaths paths;
  private final HttpSession<RestCall> session;

  private RestService(Settings own, ConfigResponse config) {
    this.own = own;
    this.settings = RestSettings.withAll(own, config.merge(own.asMap()));
    this.endpoints = Set.copyOf(config.endpoints());
    this.keyLifetime = Optional.ofNullable(config.idempotencyKeyLifetime()).map(Duration::parse);
    boolean vouchedFor =
        settings.flag(
            RestSettings.ATOMIC_TRANSACTIONS, settings.flag("nessie.is-nessie-catalog", false));
    this.atomicTransactions = own.flag(RestSettings.ATOMIC_TRANSACTIONS, vouchedFor);
    this.assumesViews = settings.flag(RESTCatalogProperties.VIEW_ENDPOINTS_SUPPORTED, false);
    this.paths = ResourcePaths.forCatalogProperties(settings.asMap());
    this.session = newSession(settings);
  }

  static RestService discover(Settings own) {
    RestCall call =
        RestCall.to(CONFIG, ResourcePaths.config(), "open catalog " + own.catalogName());
    Optional<String> warehouse = own.get(CatalogProperties.WAREHOUSE_LOCATION);
    try (HttpSession<RestCall> first = newSession(own)) {
      RestReply reply =
          new RestReply(
              first.read(
                  call.what(),
                  warehouse.map(name -> call.withQuery("warehouse", name)).orElse(call)));
      if (reply.status() == 404) {
        throw new RESTException(
            "%s. Setting uri must end before /v1, and warehouse be one that the server knows",
            reply.failure().getMessage());
      }
      return new RestService(own, reply.parse(ConfigResponseParser::fromJson));
    } catch (UnavailableException e) {
      throw new ServiceUnavailableException(
          e,
          "Cannot %s: %s. Check setting uri, and that the server runs",
          call.what(),
          e.getMessage());
    }
  }

  /** In rising precedence: the server's defaults, the user's settings, the server's overrides. */
  Settings settings() {
    return settings;
  }

  /** The user's settings alone. */
  Settings ownSettings() {
    return own;
  }

  ResourcePaths paths() {
    return paths;
  }

  /** What joins a namespace's levels, unescaped. */
  String separator() {
    return URLDecoder.decode(separatorInPaths(), UTF_8);
  }

  String separatorInPaths() {
    return settings
        .get(RESTCatalogProperties.NAMESPACE_SEPARATOR)
        .orElse(RESTCatalogProperties.NAMESPACE_SEPARATOR_DEFAULT);
  }

  /** How long the server remembers an {@code Idempotency-Key}, if it says that it does. */
  Optional<Duration> keyLifetime() {
    return keyLifetime;
  }

  /** The endpoint alone is not enough: some servers apply a transaction table by table. */
  boolean hasAtomicTransactions() {
    return atomicTransactions && offers(Endpoint.V1_COMMIT_TRANSACTION);
  }

  /** A server that lists no endpoints has those for tables and namespaces. */
  boolean offers(Endpoint endpoint) {
    return endpoints.isEmpty()
        ? assumesViews || !endpoint.path().contains("view")
        : endpoints.contains(endpoint);
  }

  /** For an endpoint that the oldest servers lack. */
  boolean lists(Endpoint endpoint) {
    return endpoints.contains(endpoint);
  }

  /** See {@link HttpSession#read}. */
  RestReply read(RestCall call) {
    return new RestReply(session.read(call.what(), offered(call)));
  }

  /** See {@link HttpSession#send}. */
  RestReply send(RestCall call) throws LostReplyException {
    return new RestReply(session.send(call.what(), offered(call)));
  }

  @Override
  public void close() {
    session.close();
  }

  private static HttpSession<RestCall> newSession(Settings settings) {
    RestRequests requests = new RestRequests(settings);
    return new HttpSession<>(
        settings,
        RestSettings.httpOptions(settings),
        transport -> new RestLogin(settings, requests, transport));
  }

  private RestCall offered(RestCall call) {
    if (!offers(call.endpoint())) {
      throw new UnsupportedOperationException(
          "Cannot %s: the rest backend's server does not offer %s"
              .formatted(call.what(), call.endpoint()));
    }
    return call;
  }
}
