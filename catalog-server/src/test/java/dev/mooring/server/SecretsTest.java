package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.server.Http.Answer;
import dev.mooring.spi.UnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nothing that opens the backend or its storage reaches a client, or the log. */
class SecretsTest extends ServerFixture {
  private static final String PASSWORD = "database-password";
  private static final String KEY = "storage-secret-key";

  @BeforeEach
  void startWithSecrets() {
    startWithOrders(
        "jdbc.password", PASSWORD,
        "s3.access-key-id", "storage-access-key",
        "s3.secret-access-key", KEY,
        "backend.retry-timeout-ms", "1",
        "commit.status-check.total-timeout-ms", "1");
  }

  @Test
  void noReplyCarriesSettingsOrCredentials() {
    Http asking = http.with("X-Iceberg-Access-Delegation", "vended-credentials,remote-signing");

    for (Answer answer :
        List.of(
            asking.get(ORDERS),
            asking.post(TABLES, newTable("staged", ",'stage-create':true")),
            asking.post(VIEWS, newView("v", "")))) {
      assertThat(answer.is(200).json().fieldNames())
          .toIterable()
          .isSubsetOf("metadata", "metadata-location");
    }
    for (String path : List.of("/v1/config", "/metrics", "/health", NAMESPACES + "/sales")) {
      assertThat(asking.get(path).is(200).body()).doesNotContain(PASSWORD, "storage-", "sqlite");
    }
    asking.get(ORDERS + "/credentials").is(400).says("no endpoint");
  }

  @Test
  void aNameThatEqualsThePasswordDoesNotGiveItAway() {
    http.get(TABLES + "/" + PASSWORD).is(404).says(PASSWORD);
  }

  @Test
  void aFailureThatQuotesASecretIsMasked() {
    String message = "cannot log in with " + PASSWORD + " and " + KEY;
    List<RuntimeException> failures =
        List.of(
            new UnavailableException(message, new IOException(message)),
            new IllegalArgumentException(message),
            new ForbiddenException("%s", message),
            new IllegalStateException("wrapped", new IOException(message)));
    List<Answer> answers = new ArrayList<>();

    String log =
        logDuring(
            () -> {
              for (RuntimeException failure : failures) {
                HookedBackend.reset();
                HookedBackend.fail("swap", failure);
                answers.add(http.post(ORDERS, append(1, null)));
                HookedBackend.fail("load", failure);
                answers.add(http.get(ORDERS));
              }
            });

    assertThat(answers)
        .allSatisfy(
            answer -> assertThat(answer.text("/error/message")).doesNotContain(PASSWORD, KEY))
        .anySatisfy(answer -> answer.says("cannot log in with *** and ***"));
    assertThat(log).contains("cannot log in with ***").doesNotContain(PASSWORD, KEY);
  }
}
