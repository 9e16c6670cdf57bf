package dev.mooring.server;

import org.junit.jupiter.api.BeforeAll;
import java.util.List;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;

class TlsTest extends ServerFixture {
  private static final String PASSWORD = "keystore-secret";
  private static final String KEYSTORE = "server.tls.keystore";
  private static final String KEYSTORE_PASSWORD = "server.tls.keystore-password";

  private static Path keystore;

  @BeforeAll
  static void makeCertificate(@TempDir Path keys) throws Exception {
    keystore = keys.resolve("server.p12");
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    String request = "-genkeypair -keyalg EC -dname CN=test -ext SAN=ip:127.0.0.1";
    keytool.command().addAll(List.of(request.split(" ")));
    keytool.command().addAll(List.of("-storepass", PASSWORD, "-keystore", keystore.toString()));
    assertThat(keytool.start().waitFor()).isZero();
  }

  @Test
  void withAKeyItSpeaksOnlyTls() throws Exception {
    start(KEYSTORE, keystore.toString(), KEYSTORE_PASSWORD, PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(keystore.toFile(), PASSWORD.toCharArray()));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    Http trusting = new Http(Http.newClient().sslContext(tls).build(), server.uri(), http.headers());

    assertThat(server.uri()).hasScheme("https");
    trusting.post(NAMESPACES, "{'namespace':['sales']}").is(200);
    assertThatThrownBy(() -> http.get(NAMESPACES)).hasCauseInstanceOf(SSLHandshakeException.class);
    assertThat(http.raw("GET /v1/namespaces HTTP/1.1", "Host: localhost")).doesNotContain("HTTP");
  }

  @Test
  void aKeyThatCannotBeUsedStopsTheStart() {
    assertThatThrownBy(() -> start(KEYSTORE, keystore.toString(), KEYSTORE_PASSWORD, "wrong-words"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(KEYSTORE)
        .hasMessageNotContaining("wrong-words");
    assertThatThrownBy(() -> start(KEYSTORE, folder + "/none.p12", KEYSTORE_PASSWORD, PASSWORD))
        .hasMessageContaining(KEYSTORE);
    assertThatThrownBy(() -> start(KEYSTORE, keystore.toString()))
        .hasMessageContaining(KEYSTORE_PASSWORD);
    assertThatThrownBy(() -> start(KEYSTORE_PASSWORD, PASSWORD)).hasMessageContaining(KEYSTORE);
  }
}
