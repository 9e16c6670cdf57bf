package dev.mooring.server;
import dev.mooring.spi.Settings;
import java.util.function.Function;
import java.util.Map;
import dev.mooring.internal.settings.CatalogFile;
import java.util.Optional;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.regex.Pattern;
import java.io.UncheckedIOException;
import org.apache.iceberg.exceptions.NotFoundException;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Fixed tokens, from a properties file. No message quotes it: even a key may be a token. */
final class TokenFile implements Login {
  private static final int SHORTEST = 16;
  private static final Pattern KEY = Pattern.compile("read-(only|write)\\..+");
  private static final Pattern TOKEN = Pattern.compile("[\\w.~+/-]{" + SHORTEST + ",}=*");

  /** By digest, so that the time a lookup takes says nothing about a token. */
  private final Map<String, Right> rights = new HashMap<>();

  TokenFile(Settings settings) {
    Path file = Path.of(settings.require(ServerSettings.TOKEN_FILE).strip());
    Function<String, RuntimeException> invalid =
        problem -> settings.invalid(ServerSettings.TOKEN_FILE, "names " + file + ", " + problem);
    Map<String, String> lines;
    try {
      lines = CatalogFile.read(file).properties();
    } catch (NotFoundException | UncheckedIOException | IllegalArgumentException e) {
      throw invalid.apply("which cannot be read. " + e.getMessage());
    }
    if (lines.isEmpty()) {
      throw invalid.apply("which has no token");
    }
    lines.forEach(
        (key, token) -> {
          if (!KEY.matcher(key).matches()) {
            throw invalid.apply("each line of which must be read-only.NAME=… or read-write.NAME=…");
          }
          if (!TOKEN.matcher(token).matches()) {
            throw invalid.apply(
                "each token of which must be %d or more letters, digits or -._~+/, without quotes"
                    .formatted(SHORTEST));
          }
          Right right = key.startsWith("read-only") ? Right.READ : Right.WRITE;
          if (rights.put(Digests.of(token.getBytes(UTF_8)), right) != null) {
            throw invalid.apply("which has one token twice");
          }
        });
  }

  @Override
  public Optional<Right> rightOf(String token) {
    return Optional.ofNullable(rights.get(Digests.of(token.getBytes(UTF_8))));
  }
}
