package dev.mooring.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.internal.settings.Backends;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In this module because it has every backend, and in this package to read the declarations. */
class DocumentedSettingsTest {
  private static final Path DOCS = Path.of(System.getProperty("mooring.root"), "docs");
  private static final Pattern QUOTED_KEY = Pattern.compile("`([\\w.*-]+)(?:=[^`\\s]*)?`");

  @ParameterizedTest
  @ValueSource(strings = {"glue", "hms", "jdbc", "nessie", "rest", "s3"})
  void everySettingThatIsReadStandsOnItsPageOrACommonOne(String name) throws IOException {
    Backend backend =
        ServiceLoader.load(Backend.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(found -> found.name().equals(name))
            .findFirst()
            .orElseThrow();
    List<Set<String>> pages = new ArrayList<>();
    String more = name.equals("rest") ? "rest-login" : name;
    for (String page : List.of(name, more, "settings", "data-on-s3", "commits", "long-running")) {
      pages.add(keysIn(DOCS.resolve(page + ".md")));
    }

    assertThat(Backends.declared(backend))
        .filteredOn(setting -> setting.use == Setting.Use.READ)
        .map(setting -> setting.key)
        .filteredOn(key -> pages.stream().noneMatch(page -> names(page, key)))
        .isEmpty();
  }

  /** A page may give a shared prefix once, and each key by its rest. */
  private static boolean names(Set<String> page, String key) {
    return page.contains(key)
        || page.stream()
            .filter(prefix -> prefix.endsWith(".") && key.startsWith(prefix))
            .anyMatch(prefix -> page.contains(key.substring(prefix.length())));
  }

  private static Set<String> keysIn(Path page) throws IOException {
    return QUOTED_KEY
        .matcher(Files.readString(page))
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toSet());
  }
}
