package dev.mooring.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report for people: its single values first, and then each list or map as a table. */
final class TextReport {
  /** One long cell must not push all the other rows apart. */
  private static final int WIDEST_COLUMN = 60;

  private TextReport() {}

  static String of(Report report) {
    List<List<String>> singles = new ArrayList<>();
    List<String> blocks = new ArrayList<>();
    report
        .values()
        .forEach(
            (key, value) -> {
              if (value instanceof Map<?, ?> map) {
                blocks.add(
                    titled(
                        key,
                        map.entrySet().stream()
                            .map(entry -> List.of(cell(entry.getKey()), cell(entry.getValue())))
                            .toList()));
              } else if (value instanceof List<?> list) {
                blocks.add(titled(key, rows(list)));
              } else if (value != null) {
                singles.add(List.of(title(key), cell(value)));
              }
            });
    blocks.add(0, aligned(singles, ""));
    blocks.removeIf(String::isEmpty);
    return blocks.isEmpty() ? "None\n" : String.join("\n", blocks);
  }

  /** Leaves out the columns that are empty throughout. */
  private static List<List<String>> rows(List<?> list) {
    if (list.isEmpty() || !(list.get(0) instanceof Report first)) {
      return list.stream().map(line -> List.of(cell(line))).toList();
    }
    List<Map<String, @Nullable Object>> records =
        list.stream().map(row -> ((Report) row).values()).toList();
    List<String> columns =
        first.values().keySet().stream()
            .filter(key -> records.stream().anyMatch(row -> !cell(row.get(key)).isEmpty()))
            .toList();
    return Stream.concat(
            Stream.of(columns.stream().map(key -> title(key).toUpperCase(Locale.ROOT)).toList()),
            records.stream().map(row -> columns.stream().map(key -> cell(row.get(key))).toList()))
        .toList();
  }

  private static String titled(String key, List<List<String>> rows) {
    return rows.isEmpty() ? "" : title(key) + "\n" + aligned(rows, "  ");
  }

  private static String aligned(List<List<String>> rows, String indent) {
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDEST_COLUMN, row.get(i).length())));
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder(indent);
      for (int i = 0; i < row.size(); i++) {
        line.append(row.get(i))
            .append(" ".repeat(2 + Math.max(0, widths[i] - row.get(i).length())));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  private static String title(String key) {
    return key.substring(0, 1).toUpperCase(Locale.ROOT) + key.substring(1).replace('-', ' ');
  }

  private static String cell(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(TextReport::cell).collect(Collectors.joining(", "));
    }
    if (value instanceof Boolean flag) {
      return flag ? "yes" : "no";
    }
    return value == null ? "" : Printable.of(value.toString());
  }
}
