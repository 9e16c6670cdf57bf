package dev.mooring.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manual's examples, each page's in order, and compares what they print. */
class ManualTest extends CommandFixture {
  private static final Path DOCS = Path.of(System.getProperty("mooring.root"), "docs");
  private static final Pattern EXAMPLE =
      Pattern.compile("(?ms)^\\$ mooring ([^\n]+)\n(.*?)(?=^\\$ |^```)");
  private static final Pattern SNAPSHOT = Pattern.compile("\\b\\d{14,19}\\b");

  /** UUIDs, times and sizes. */
  private static final String VARYING =
      "[0-9a-f]{8}-[-0-9a-f]{27}|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z|(?<=ytes) +\\d+";

  /** The manual's folder. */
  private static final String HOME = "/srv";

  @ParameterizedTest
  @ValueSource(strings = {"command.md", "moving-a-catalog.md"})
  void eachExamplePrintsWhatThePageShows(String page) throws IOException {
    file("postgres", PostgresServer.shared().newDatabase().catalogProperties());
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(DOCS.resolve(page))).results().toList();
    Map<String, String> realIds = new HashMap<>();

    assertThat(examples).hasSizeGreaterThan(1);
    for (MatchResult example : examples) {
      Result result =
          run(
              Stream.of(example.group(1).split(" "))
                  .map(
                      word ->
                          word.endsWith(".properties")
                              ? folder.resolve(word).toString()
                              : word.replace(HOME, folder.toString()))
                  .map(word -> realIds.getOrDefault(word, word))
                  .toArray(String[]::new));

      assertThat(plain(result.err() + result.out()))
          .as(example.group(1))
          .isEqualTo(plain(example.group(2)));
      Iterator<MatchResult> real = SNAPSHOT.matcher(result.out()).results().iterator();
      SNAPSHOT
          .matcher(example.group(2))
          .results()
          .forEach(shown -> realIds.put(shown.group(), real.next().group()));
    }
  }

  @Test
  void everyOptionIsInTheManual() throws IOException {
    String manual = Files.readString(DOCS.resolve("command.md"));
    String commands = run("--help").out().split("Commands:")[1];
    List<String> options =
        Pattern.compile("(?m)^  ([a-z]+) ")
            .matcher(commands)
            .results()
            .flatMap(
                command ->
                    Pattern.compile("--[a-z][a-z-]*[a-z]")
                        .matcher(run(command.group(1), "--help").out())
                        .results())
            .map(MatchResult::group)
            .toList();

    assertThat(options)
        .contains("--writers-stopped")
        .allSatisfy(option -> assertThat(manual).contains(option));
  }

  private String plain(String text) {
    return SNAPSHOT
        .matcher(text.replace(folder.toString(), HOME).replaceAll(VARYING, "*"))
        .replaceAll("*")
        .replaceAll(" +", " ")
        .strip();
  }
}
