package dev.mooring.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Names as they are typed and shown: levels between dots, in backticks if they hold one. */
final class Names {
  private static final Pattern LEVEL =
      Pattern.compile("\\G(?:`((?:[^`]|``)*+)`|([^.`]++))(\\.|\\z)");
  private static final int LONGEST = 2000;

  private Names() {}

  static Namespace namespace(String text) {
    return Namespace.of(levels(text));
  }

  static TableIdentifier table(String text) {
    String[] levels = levels(text);
    if (levels[levels.length - 1].isEmpty()) {
      throw malformed(text);
    }
    return TableIdentifier.of(levels);
  }

  static String of(Namespace namespace) {
    return Stream.of(namespace.levels()).map(Names::quoted).collect(Collectors.joining("."));
  }

  static String of(TableIdentifier name) {
    return (name.hasNamespace() ? of(name.namespace()) + "." : "") + quoted(name.name());
  }

  private static String quoted(String level) {
    return level.isEmpty() || level.contains(".") || level.contains("`")
        ? "`" + level.replace("`", "``") + "`"
        : level;
  }

  private static String[] levels(String text) {
    if (text.length() > LONGEST) {
      throw new Failures.BadInputException("A name has at most " + LONGEST + " characters");
    }
    List<String> levels = new ArrayList<>();
    Matcher level = LEVEL.matcher(text);
    while (level.find()) {
      levels.add(level.group(2) != null ? level.group(2) : level.group(1).replace("``", "`"));
      if (level.group(3).isEmpty()) {
        return levels.toArray(String[]::new);
      }
    }
    throw malformed(text);
  }

  private static RuntimeException malformed(String text) {
    return new Failures.BadInputException(
        "'%s' is no name. Write sales.orders, with backticks around a part that holds a dot"
            .formatted(text));
  }
}
