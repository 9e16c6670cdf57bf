package dev.mooring.rest;

import dev.mooring.http.internal.HttpOptions;
import dev.mooring.http.internal.IneffectiveSetting;
import dev.mooring.spi.Setting;
import dev.mooring.spi.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.util.EnvironmentUtil;

/** The backend's settings, and Trino's spellings of them. */
final class RestSettings {
  static final String ATOMIC_TRANSACTIONS = "rest.atomic-transactions";
  static final String HAND_OVER = "rest.hand-over";
  static final String CONNECT_TIMEOUT = "rest.client.connection-timeout-ms";
  static final String SOCKET_TIMEOUT = "rest.client.socket-timeout-ms";
  static final String HEADER = "header.";

  private static final String TRINO = "iceberg.rest-catalog.";
  private static final String TRINO_HEADERS = TRINO + "http-headers";

  private static final String MAX_RETRIES = "rest.client.max-retries";
  private static final String SERVER_PLACES = TRINO + "server-assigned-table-location-enabled";
  private static final String NESTED = TRINO + "nested-namespace-enabled";
  private static final String NO_SERVER_PLANS = "scans are not planned on the server";

  private static final List<IneffectiveSetting> INEFFECTIVE =
      List.of(
          IneffectiveSetting.of(
              MAX_RETRIES, "what is safe to send again is retried for backend.retry-timeout-ms"),
          IneffectiveSetting.of(
              RESTCatalogProperties.METRICS_REPORTING_ENABLED,
              "no metrics are sent to the server",
              "false"),
          IneffectiveSetting.of(
              RESTCatalogProperties.SNAPSHOT_LOADING_MODE, "a load brings every snapshot", "all"),
          IneffectiveSetting.of(
              RESTCatalogProperties.REST_SCAN_PLANNING_POLL_TIMEOUT_MS, NO_SERVER_PLANS),
          IneffectiveSetting.of(
              RESTCatalogProperties.REST_SCAN_PLANNING_POLL_NUM_RETRIES, NO_SERVER_PLANS),
          IneffectiveSetting.of(SERVER_PLACES, "the server places new tables", "true"),
          IneffectiveSetting.of(NESTED, "nested namespaces are always shown", "true"));

  static final List<Setting> ALL =
      Stream.of(
              HttpOptions.SETTINGS.stream(),
              Stream.of(
                  same("uri"),
                  same("warehouse"),
                  same("prefix"),
                  Setting.of(AuthProperties.AUTH_TYPE)
                      .trinoChoice(
                          TRINO + "security",
                          Map.of("NONE", "none", "OAUTH2", "oauth2", "SIGV4", "sigv4"))
                      .trinoChoice(TRINO + "sigv4-enabled", Map.of("true", "sigv4", "false", "")),
                  oauth("token").secret(),
                  oauth("credential").secret(),
                  oauth("scope"),
                  oauth("token-refresh-enabled"),
                  oauth("token-exchange-enabled"),
                  Setting.of("oauth2-server-uri").trino(TRINO + "oauth2.server-uri"),
                  Setting.of("rest.signing-name").trino(TRINO + "signing-name"),
                  Setting.of("rest.secret-access-key").secret(),
                  Setting.of(HEADER + "*").secret(),
                  Setting.of(HEADER + "X-Iceberg-Access-Delegation")
                      .trinoChoice(
                          TRINO + "vended-credentials-enabled",
                          Map.of("true", "vended-credentials", "false", "")),
                  Setting.of(RESTCatalogProperties.VIEW_ENDPOINTS_SUPPORTED)
                      .trino(TRINO + "view-endpoints-enabled")
                      .trinoDefault("true"),
                  Setting.of(CONNECT_TIMEOUT).trinoDuration(TRINO + "connection-timeout"),
                  Setting.of(SOCKET_TIMEOUT).trinoDuration(TRINO + "socket-timeout"),
                  Setting.of("auth.session-timeout-ms").trinoDuration(TRINO + "session-timeout"),
                  Setting.of(MAX_RETRIES).trino(TRINO + "max-retries"),
                  Setting.of(RESTCatalogProperties.METRICS_REPORTING_ENABLED)
                      .trino(TRINO + "metrics-reporting-enabled"),
                  same(RESTCatalogProperties.SNAPSHOT_LOADING_MODE),
                  Setting.of(SERVER_PLACES),
                  Setting.trinoOnly(TRINO_HEADERS).secret(),
                  Setting.of(NESTED),
                  Setting.refused(
                      TRINO + "google-project-id", "set rest.auth.type=google and gcp.auth.*"),
                  Setting.refused(TRINO + "session", "a catalog has one login", "NONE"),
                  Setting.refused(TRINO + "parent-namespace", "write namespaces in full"),
                  Setting.refused(
                      TRINO + "case-insensitive-name-matching",
                      "names go to the server as they are written",
                      "false")),
              Stream.of(
                      ATOMIC_TRANSACTIONS,
                      HAND_OVER,
                      AuthProperties.BASIC_USERNAME,
                      AuthProperties.BASIC_PASSWORD,
                      AuthProperties.SIGV4_DELEGATE_AUTH_TYPE,
                      OAuth2Properties.TOKEN_EXPIRES_IN_MS,
                      RESTCatalogProperties.PAGE_SIZE,
                      RESTCatalogProperties.NAMESPACE_SEPARATOR,
                      RESTCatalogProperties.SCAN_PLANNING_MODE,
                      RESTCatalogProperties.REST_SCAN_PLANNING_POLL_TIMEOUT_MS,
                      RESTCatalogProperties.REST_SCAN_PLANNING_POLL_NUM_RETRIES,
                      RESTCatalogProperties.TABLE_CACHE_MAX_ENTRIES,
                      RESTCatalogProperties.TABLE_CACHE_EXPIRE_AFTER_WRITE_MS,
                      "audience",
                      "resource",
                      "rest.signing-region",
                      "rest.access-key-id",
                      "rest.session-token",
                      "rest.sigv4-enabled")
                  .map(Setting::of))
          .flatMap(Function.identity())
          .toList();

  private RestSettings() {}

  static Settings fromTrino(Settings settings) {
    Settings result = withTrinoHeaders(settings);
    if (result.get(AuthProperties.AUTH_TYPE).orElse("").equals("sigv4")) {
      result = borrow(result, "client.region", "rest.signing-region");
      result = borrow(result, "s3.access-key-id", "rest.access-key-id");
      result = borrow(result, "s3.secret-access-key", "rest.secret-access-key");
    }
    return result;
  }

  /** Iceberg's REST client reads a value of the form {@code env:NAME} from the environment. */
  static Settings withEnvironment(Settings settings) {
    Map<String, String> resolved = EnvironmentUtil.resolveAll(settings.asMap());
    for (String key : settings.asMap().keySet()) {
      if (!resolved.containsKey(key)) {
        throw settings.invalid(key, "names an environment variable that is not set");
      }
    }
    return withAll(settings, resolved);
  }

  /** The values that {@link #withEnvironment} has filled in. */
  static Map<String, String> fromEnvironment(Settings resolved) {
    Map<String, String> values = new HashMap<>(resolved.asMap());
    values
        .keySet()
        .removeIf(
            key ->
                Stream.of(key, TRINO + key, TRINO + "oauth2." + key)
                    .flatMap(spelling -> resolved.written(spelling).stream())
                    .noneMatch(written -> written.startsWith("env:")));
    return values;
  }

  static void warnOfIneffective(Settings settings) {
    INEFFECTIVE.forEach(setting -> setting.warnIfSet(settings));
  }

  static Settings withAll(Settings settings, Map<String, String> values) {
    Settings result = settings;
    for (Map.Entry<String, String> value : values.entrySet()) {
      if (!value.getValue().equals(settings.asMap().get(value.getKey()))) {
        result = result.with(value.getKey(), value.getValue());
      }
    }
    return result;
  }

  /** Like Iceberg's own client, it ignores the JVM's proxy properties. */
  static HttpOptions httpOptions(Settings settings) {
    return new HttpOptions(
        "the rest backend's server",
        settings.number(CONNECT_TIMEOUT, 1, 10_000),
        settings.number(SOCKET_TIMEOUT, 1, 60_000),
        /* compression= */ true,
        /* jvmProxy= */ false);
  }

  /** The {@code header.*} settings. A value with a line break would inject another header. */
  static Map<String, String> headers(Settings settings) {
    Map<String, String> headers = settings.withPrefix(HEADER);
    headers.forEach(
        (name, value) -> {
          if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[\\t -~]*")) {
            throw settings.invalid(HEADER + name, "is no valid HTTP header");
          }
        });
    return headers;
  }

  private static Settings withTrinoHeaders(Settings settings) {
    Settings result = settings;
    for (String header : settings.written(TRINO_HEADERS).orElse("").split("(?<!\\\\),", -1)) {
      String[] parts = header.replace("\\,", ",").split(":", 2);
      if (parts.length == 2) {
        result = result.with(HEADER + parts[0].strip(), parts[1].strip());
      } else if (!header.isBlank()) {
        throw settings.invalid(TRINO_HEADERS, "must have the form Name: value, Name: value");
      }
    }
    return result;
  }

  private static Settings borrow(Settings settings, String from, String to) {
    return settings
        .get(to)
        .or(() -> settings.get(from))
        .map(value -> settings.with(to, value))
        .orElse(settings);
  }

  private static Setting same(String key) {
    return Setting.of(key).trino(TRINO + key);
  }

  private static Setting oauth(String key) {
    return Setting.of(key).trino(TRINO + "oauth2." + key);
  }
}
