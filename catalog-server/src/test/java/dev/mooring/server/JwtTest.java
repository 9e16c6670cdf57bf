package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.mooring.servers.TestProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class JwtTest extends ServerFixture {
  private static final String ISSUER = "https://login.example";
  private static final String SALES = "{'namespace':['sales']}";

  private static RSAKey rsa;
  private static ECKey ec;

  @BeforeAll
  static void makeKeys() throws JOSEException {
    rsa = new RSAKeyGenerator(2048).keyID("rsa").generate();
    ec = new ECKeyGenerator(Curve.P_256).keyID("ec").generate();
  }

  @Test
  void theScopeGivesTheRight() throws Exception {
    startWithKeys(keyFile());
    Http reader = http.as(signed(claims().claim("scope", "openid catalog:read")));

    reader.get(NAMESPACES).is(200);
    reader.post(NAMESPACES, SALES).is(403).says("read-only");
    http.as(signed(claims().claim("scope", "catalog:writer"))).get(NAMESPACES).is(403);
    http.as(signed(claims().claim("scope", null))).get(NAMESPACES).is(403);
    http.as(signed(claims().claim("scope", null).claim("scp", List.of("catalog:write"))))
        .post(NAMESPACES, SALES)
        .is(200);
    http.as(sign(claims(), JWSAlgorithm.RS256, "rsa", new RSASSASigner(rsa)))
        .send("DELETE", NAMESPACES + "/sales")
        .is(204);
  }

  @Test
  void theOwnerNamesTheScopesAndMayKeepATokenFileToo() throws Exception {
    Path tokens = Files.writeString(folder.resolve("tokens"), "read-only.me=fixed-0123456789");
    startWithKeys(
        keyFile(), "server.jwt.write-scope", "lake.admin", "server.token-file", tokens.toString());

    http.as(signed(claims())).post(NAMESPACES, SALES).is(403);
    http.as(signed(claims().claim("scope", "lake.admin"))).post(NAMESPACES, SALES).is(200);
    http.as("fixed-0123456789").get(NAMESPACES).is(200);
  }

  @Test
  void aTokenThatIsNotForThisServerNowIsRefused() throws Exception {
    startWithKeys(keyFile());
    ECKey stranger = new ECKeyGenerator(Curve.P_256).generate();
    MACSigner byPublicKey = new MACSigner(rsa.toRSAPublicKey().getEncoded());
    Map<String, String> tokens =
        Map.of(
            "expired", signed(claims().expirationTime(inHours(-1))),
            "endless", signed(claims().expirationTime(null)),
            "early", signed(claims().notBeforeTime(inHours(1))),
            "another issuer's", signed(claims().issuer("https://other.example")),
            "for another audience", signed(claims().audience("mail")),
            "for no audience", signed(claims().audience(List.of())),
            "by another key", sign(claims(), JWSAlgorithm.ES256, "ec", new ECDSASigner(stranger)),
            "by the public key", sign(claims(), JWSAlgorithm.HS256, "rsa", byPublicKey),
            "unsigned", new PlainJWT(claims().build()).serialize(),
            "no JWT", "a.b.c");

    tokens.forEach(
        (what, token) ->
            assertThat(http.as(token).get(NAMESPACES).status()).as(what).isEqualTo(401));
    http.as(signed(claims())).get(NAMESPACES).is(200);
  }

  @Test
  void keysAreFetchedOnceAndAgainForANewOne() throws Exception {
    TestProxy issuer = issuer();
    issuer.always(request -> TestProxy.Response.of(200, new JWKSet(ec).toString()));
    startWithKeys(issuer.uri() + "/keys");

    http.as(signed(claims())).get(NAMESPACES).is(200);
    http.as(signed(claims())).get(NAMESPACES).is(200);
    assertThat(issuer.requests).hasSize(1);

    issuer.always(request -> TestProxy.Response.of(200, new JWKSet(rsa).toString()));
    http.as(sign(claims(), JWSAlgorithm.RS256, "rsa", new RSASSASigner(rsa)))
        .get(NAMESPACES)
        .is(200);
  }

  @Test
  void whileTheKeysCannotBeFetchedNobodyGetsIn() throws Exception {
    TestProxy issuer = issuer();
    issuer.always(request -> TestProxy.Response.of(500, "down"));
    startWithKeys(issuer.uri() + "/keys");

    http.as(signed(claims())).get(NAMESPACES).is(503);
    http.as(signed(claims())).post(NAMESPACES, SALES).is(429);
    // By now the limit on fetches is reached. A 401 would end the client's job.
    http.as(signed(claims())).get(NAMESPACES).is(503);
  }

  @Test
  void aWrongIssuerCanBeFound() throws Exception {
    assertThatThrownBy(() -> startWithKeys(keyFile(), "server.jwt.issuer", '"' + ISSUER + '"'))
        .hasMessageContainingAll("server.jwt.issuer", "quotes");
    startWithKeys(keyFile(), "server.jwt.issuer", ISSUER + "/");
    String token = signed(claims());

    assertThat(logDuring(() -> http.as(token).get(NAMESPACES).is(401)))
        .contains("A token is refused", "iss")
        .doesNotContain(token);
  }

  @Test
  void clocksMayDifferByAMinute() throws Exception {
    startWithKeys(keyFile());
    Date justNow = Date.from(Instant.now().minusSeconds(1));
    Date earlier = Date.from(Instant.now().minusSeconds(61));

    http.as(signed(claims().expirationTime(justNow))).get(NAMESPACES).is(200);
    http.as(signed(claims().expirationTime(earlier))).get(NAMESPACES).is(401);
  }

  @Test
  void halfASetupStopsTheStart() throws IOException {
    String keys = keyFile();
    Path notKeys = Files.writeString(folder.resolve("private.pem"), "confidential");

    assertThatThrownBy(() -> start("server.jwt.issuer", ISSUER))
        .hasMessageContaining("server.jwt.keys");
    assertThatThrownBy(() -> start("server.jwt.keys", keys, "server.jwt.issuer", ISSUER))
        .hasMessageContaining("server.jwt.audience");
    assertThatThrownBy(() -> start("server.jwt.keys", keys, "server.jwt.audience", "lake"))
        .hasMessageContaining("server.jwt.issuer");
    assertThatThrownBy(() -> startWithKeys(notKeys.toString()))
        .hasMessageContaining("no JWK set")
        .hasMessageNotContaining("confidential");
    // Keys are not fetched before a token comes, so nothing is sent there.
    assertThatThrownBy(() -> startWithKeys("http://login.invalid/keys"))
        .hasMessageContaining("https");
  }

  /** Its rules answer every request, so it forwards none. */
  private TestProxy issuer() {
    return closedLater(new TestProxy("", null));
  }

  private void startWithKeys(String keys, String... more) {
    Stream<String> login =
        Stream.of(
            "server.jwt.keys", keys, "server.jwt.issuer", ISSUER, "server.jwt.audience", "lake");
    start(Stream.concat(login, Stream.of(more)).toArray(String[]::new));
  }

  private String keyFile() throws IOException {
    String keys = new JWKSet(List.of(rsa, ec)).toString();
    return Files.writeString(folder.resolve("keys.json"), keys).toString();
  }

  private static JWTClaimsSet.Builder claims() {
    return new JWTClaimsSet.Builder()
        .issuer(ISSUER)
        .audience("lake")
        .expirationTime(inHours(2))
        .claim("scope", "catalog:write");
  }

  private static Date inHours(int hours) {
    return Date.from(Instant.now().plus(Duration.ofHours(hours)));
  }

  private static String signed(JWTClaimsSet.Builder claims) throws JOSEException {
    return sign(claims, JWSAlgorithm.ES256, "ec", new ECDSASigner(ec));
  }

  private static String sign(
      JWTClaimsSet.Builder claims, JWSAlgorithm algorithm, String keyId, JWSSigner signer)
      throws JOSEException {
    SignedJWT jwt =
        new SignedJWT(new JWSHeader.Builder(algorithm).keyID(keyId).build(), claims.build());
    jwt.sign(signer);
    return jwt.serialize();
  }
}
