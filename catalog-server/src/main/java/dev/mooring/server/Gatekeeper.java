package dev.mooring.server;

import dev.mooring.spi.Settings;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Request;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides who is let in. Without a login that is any program on this machine, but no web page. */
final class Gatekeeper {
  private static final Logger LOG = LoggerFactory.getLogger(Gatekeeper.class);
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");
  private static final Pattern JSON = Pattern.compile("(?i)application/json *(;.*)?");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::1|0(:0){6}:1)]");

  private final List<Login> logins;
  private final String ownHost;

  private Gatekeeper(List<Login> logins, String ownHost) {
    this.logins = logins;
    this.ownHost = ownHost;
  }

  static Gatekeeper of(Settings settings, InetAddress address) {
    List<Login> logins = new ArrayList<>();
    if (settings.get(ServerSettings.TOKEN_FILE).isPresent()) {
      logins.add(new TokenFile(settings));
    }
    if (!settings.withPrefix("server.jwt.").isEmpty()) {
      logins.add(new JwtLogin(settings));
    }
    if (logins.isEmpty() && !address.isLoopbackAddress()) {
      throw settings.invalid(
          ServerSettings.HOST,
          "is not a loopback address, so the server needs a login: set %s or %s"
              .formatted(ServerSettings.TOKEN_FILE, ServerSettings.JWT_KEYS));
    }
    if (logins.isEmpty()) {
      LOG.warn("The server has no login: every program on this machine may read and write");
    }
    return new Gatekeeper(logins, settings.get(ServerSettings.HOST).orElse("localhost").strip());
  }

  static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  /** With a login there is nothing to check: a browser adds no bearer token by itself. */
  void checkNoWebPage(Request request) {
    if (!logins.isEmpty()) {
      return;
    }
    HttpFields headers = request.getHeaders();
    // A page whose own name now resolves to this machine still sends that name.
    String host = Objects.requireNonNullElse(request.getHttpURI().getHost(), "");
    if (!isLoopback(host) && !host.equalsIgnoreCase(ownHost)) {
      throw forbidden("Without a login, the server answers only to localhost, 127.x.x.x or [::1]");
    }
    if (headers.contains("Forwarded") || headers.contains("X-Forwarded-For")) {
      throw forbidden("Without a login, the server answers no proxy");
    }
    // "none" is an address that the user typed.
    String site = Objects.requireNonNullElse(headers.get("Sec-Fetch-Site"), "none");
    if (headers.contains("Origin") || !site.equals("none")) {
      throw forbidden("Without a login, the server answers no web page");
    }
    // An old browser sends neither header with a form, but no form can have this type.
    if (request.getMethod().equals("POST")
        && !JSON.matcher(Objects.requireNonNullElse(headers.get("Content-Type"), "")).matches()) {
      throw new Refusal(415, "BadRequestException", "The Content-Type must be application/json");
    }
  }

  void check(Request request, Right needed) {
    if (logins.isEmpty() || needed == Right.NONE) {
      return;
    }
    Matcher bearer =
        BEARER.matcher(Objects.requireNonNullElse(request.getHeaders().get("Authorization"), ""));
    if (!bearer.matches()) {
      throw notAuthorized("The request has no bearer token");
    }
    Right held =
        logins.stream()
            .flatMap(login -> login.rightOf(bearer.group(1)).stream())
            .findFirst()
            .orElseThrow(() -> notAuthorized("The token is unknown, or has expired"));
    if (held.compareTo(needed) < 0) {
      throw forbidden(
          held == Right.READ ? "The token is read-only" : "The token has no scope here");
    }
  }

  private static Refusal notAuthorized(String message) {
    return new Refusal(401, "NotAuthorizedException", message).with("WWW-Authenticate", "Bearer");
  }

  private static Refusal forbidden(String message) {
    return new Refusal(403, "ForbiddenException", message);
  }
}
