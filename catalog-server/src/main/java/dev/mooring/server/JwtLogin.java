package dev.mooring.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import dev.mooring.spi.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signed JWTs of one issuer, for one audience. Their scopes give the right. */
final class JwtLogin implements Login {
  private static final Logger LOG = LoggerFactory.getLogger(JwtLogin.class);
  private static final int TIMEOUT_MILLIS = 5000;
  private static final int MOST_KEY_BYTES = 1 << 20;

  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
  private final Settings settings;
  private final String readScope;
  private final String writeScope;
  private volatile boolean lastFetchFailed;

  JwtLogin(Settings settings) {
    this.settings = settings;
    this.readScope = scope(ServerSettings.JWT_READ_SCOPE, "catalog:read");
    this.writeScope = scope(ServerSettings.JWT_WRITE_SCOPE, "catalog:write");
    // None with a shared secret: a public key must not be able to sign.
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(JWSAlgorithm.Family.EC);
    processor.setJWSKeySelector(new JWSVerificationKeySelector<>(algorithms, keys()));
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            unquoted(ServerSettings.JWT_AUDIENCE),
            new JWTClaimsSet.Builder().issuer(unquoted(ServerSettings.JWT_ISSUER)).build(),
            new HashSet<>(Set.of("exp"))));
  }

  static boolean isUrl(String keys) {
    return keys.strip().matches("(?i)https?://.*");
  }

  @Override
  public Optional<Right> rightOf(String token) {
    JWTClaimsSet claims;
    try {
      claims = processor.process(token, null);
    } catch (KeySourceException e) {
      // Tokens with unknown key ids soon reach the limit on asking for new keys.
      if (e instanceof RateLimitReachedException && !lastFetchFailed) {
        return Optional.empty();
      }
      lastFetchFailed = true;
      throw new ServiceUnavailableException(e, "Cannot fetch the keys that tokens are signed with");
    } catch (ExpiredJWTException expired) {
      return Optional.empty();
    } catch (BadJWTException claim) {
      // A mistake in the issuer or audience that was set shows only here.
      LOG.warn("A token is refused: {}", claim.getMessage());
      return Optional.empty();
    } catch (ParseException | BadJOSEException | JOSEException | RuntimeException invalid) {
      LOG.debug("A token is no valid JWT: {}", invalid.getClass().getSimpleName());
      return Optional.empty();
    }
    if (claims.getExpirationTime() == null) {
      return Optional.empty();
    }
    List<?> scopes =
        Stream.of("scope", "scp").flatMap(name -> words(claims.getClaim(name))).toList();
    if (scopes.contains(writeScope)) {
      return Optional.of(Right.WRITE);
    }
    return Optional.of(scopes.contains(readScope) ? Right.READ : Right.NONE);
  }

  private static Stream<?> words(@Nullable Object claim) {
    if (claim instanceof List<?> list) {
      return list.stream();
    }
    return claim instanceof String text ? Stream.of(text.split(" ", -1)) : Stream.empty();
  }

  private String scope(String key, String otherwise) {
    return settings.get(key).isPresent() ? unquoted(key) : otherwise;
  }

  private String unquoted(String key) {
    String value = settings.require(key).strip();
    if (value.matches("[\"'“].*")) {
      throw settings.invalid(key, "must be written without quotes");
    }
    return value;
  }

  private JWKSource<SecurityContext> keys() {
    String where = settings.require(ServerSettings.JWT_KEYS).strip();
    try {
      return isUrl(where) ? fetched(URI.create(where)) : read(Path.of(where));
    } catch (IOException | ParseException | IllegalArgumentException e) {
      // A parser's message could quote a private key.
      String why = e instanceof ParseException ? "it is no JWK set" : e.toString();
      throw settings.invalid(ServerSettings.JWT_KEYS, "cannot be used: " + why);
    }
  }

  private JWKSource<SecurityContext> fetched(URI url) throws IOException {
    if (!url.getScheme().equalsIgnoreCase("https")
        && !Gatekeeper.isLoopback(String.valueOf(url.getHost()))) {
      throw new IOException("keys from another machine must come by https");
    }
    ResourceRetriever http =
        new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MOST_KEY_BYTES);
    // Refreshing ahead would need a thread of its own.
    return JWKSourceBuilder.<SecurityContext>create(
            url.toURL(),
            where -> {
              Resource keys = http.retrieveResource(where);
              lastFetchFailed = false;
              return keys;
            })
        .refreshAheadCache(false)
        .build();
  }

  private static JWKSource<SecurityContext> read(Path file) throws IOException, ParseException {
    try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
      JWKSet keys = JWKSet.parse(new String(in.readNBytes(MOST_KEY_BYTES), UTF_8)).toPublicJWKSet();
      if (keys.isEmpty()) {
        throw new IOException(file + " has no public key");
      }
      return new ImmutableJWKSet<>(keys);
    }
  }
}
