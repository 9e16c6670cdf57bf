package dev.mooring.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.servers.MinioServer;
import dev.mooring.servers.PostgresServer;
import dev.mooring.servers.RestServer;
import dev.mooring.servers.TestProxy;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsTest extends CommandFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          show                                  | 2 | NAME
          show sales..orders                    | 2 | is no name
          show sales.`orders                    | 2 | is no name
          show sales.odrers                     | 1 | sales.odrers
          history sales.orders.snapshots        | 1 | does not exist
          history sales.orders --limit 0        | 2 | --limit
          ls nowhere                            | 1 | nowhere
          ls --jsn                              | 2 | --jsn
          rollback sales.orders                 | 2 | --to
          rollback sales.orders --to latest     | 2 | latest
          rollback sales.orders --to 1          | 1 | not in the history
          maintain sales.orders --only all      | 2 | COMPACTION
          maintain sales.orders --orphan-hours 0 | 2 | --orphan-hours
          """)
  void badInputGetsOneLineAndChangesNothing(String line, int code, String reason)
      throws IOException {
    String[] words = line.split(" ");
    List<Path> before = files();

    on(words[0], Arrays.copyOfRange(words, 1, words.length)).assertRefused(code, reason);

    assertThat(files()).isEqualTo(before);
  }

  @Test
  void aMissingCommandOrFileIsNamed() throws IOException {
    run().assertRefused(2, "Name a command");
    run("sl").assertRefused(2, "sl");
    run("ls", "--catalog", folder + "/none.properties").assertRefused(2, "none.properties");
    run("ls", "--catalog", folder.toString()).assertRefused(2, folder.toString());
    run("ls", "--catalog", file("odd", Map.of("backend", "jbdc")).toString())
        .assertRefused(2, "jbdc");
  }

  @Test
  void aWrongPasswordIsReportedAndNotShown() throws IOException {
    Map<String, String> settings =
        new HashMap<>(PostgresServer.shared().newDatabase().catalogProperties());
    settings.put("jdbc.password", "hunter2-hunter2");

    Result result = run("check", "--catalog", file("locked", settings).toString());

    assertThat(result.code()).isNotZero();
    assertThat(result.err()).hasLineCount(1).contains("password").doesNotContain("hunter2");
  }

  @Test
  void checkSaysWhatToFixInStorage() throws IOException {
    Map<String, String> settings = new HashMap<>(MinioServer.shared().properties());
    settings.putAll(
        Map.of(
            "backend",
            "jdbc",
            "uri",
            "jdbc:sqlite:" + folder.resolve("other.db"),
            "warehouse",
            "s3://no-such-bucket/lake"));

    run("check", "--catalog", file("other", settings).toString())
        .assertRefused(1, "Check warehouse");
  }

  @Test
  void anUnknownOutcomeHasACodeOfItsOwn() throws IOException {
    try (TestProxy proxy = new TestProxy(RestServer.shared().uri(), null, "Content-Type")) {
      lake =
          file(
              "rest",
              Map.of(
                  "backend",
                  "rest",
                  "uri",
                  proxy.uri(),
                  "commit.status-check.total-timeout-ms",
                  "50"));
      json(
          "register", "sales.orders", TableUtil.metadataFileLocation(orders), "--create-namespace");
      proxy.on(request -> request.is("POST", "/tables/orders"), request -> TestProxy.Response.LOST);

      Result result = on("rollback", "sales.orders", "--to", history().get(2).toString());

      assertThat(result.code()).as(result.toString()).isEqualTo(3);
      assertThat(result.err())
          .contains("mooring: The request to commit")
          .doesNotContain("\tat ", "Orphan");
    }
  }

  @Test
  void progressIsOneLineThatTheResultClears() {
    StringWriter err = new StringWriter();
    try (Console console =
        new Console(new PrintWriter(new StringWriter()), new PrintWriter(err), false)) {
      console.progress("Moving \033[2J");
      console.tick();
      console.print("Done");
    }

    assertThat(err.toString()).matches("\r\033\\[K\\d+ s  Moving \\\\u001b\\[2J\r\033\\[K");
  }
}
