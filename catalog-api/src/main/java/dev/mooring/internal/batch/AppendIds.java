package dev.mooring.internal.batch;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * The ids of the appends that were handed over, as the summary of their snapshot lists them: {@code
 * 3k9x,7fq2+15}, in base 36, each with the count of the consecutive ids after it.
 */
public final class AppendIds {
  private static final String KEY = "mooring.appends";
  private static final int RADIX = 36;

  /**
   * What a table's history says of an id.
   *
   * @param isComplete whether no snapshot that could have held it is gone
   */
  public record Trace(Optional<Snapshot> found, boolean isComplete) {}

  private AppendIds() {}

  /**
   * Looks at the snapshots after a sequence number, on any branch or none. Each new snapshot takes
   * the next number, so a missing number is a snapshot that has expired.
   */
  public static Trace trace(TableMetadata table, long id, long lastSeen) {
    Set<Long> numbers = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.sequenceNumber() <= lastSeen) {
        continue;
      }
      if (lists(snapshot, id)) {
        return new Trace(Optional.of(snapshot), true);
      }
      // Iceberg lets a snapshot without a parent repeat a number, as a replace that was late does.
      if (snapshot.parentId() != null || Labels.own(snapshot).containsKey(KEY)) {
        numbers.add(snapshot.sequenceNumber());
      }
    }
    return new Trace(Optional.empty(), numbers.size() == table.lastSequenceNumber() - lastSeen);
  }

  static Map<String, String> label(NavigableSet<Long> ids) {
    StringJoiner text = new StringJoiner(",");
    for (long first : ids) {
      if (!ids.contains(first - 1)) {
        int more = 0;
        while (ids.contains(first + more + 1)) {
          more++;
        }
        text.add(Long.toString(first, RADIX) + (more == 0 ? "" : "+" + more));
      }
    }
    return ids.isEmpty() ? Map.of() : Map.of(KEY, text.toString());
  }

  private static boolean lists(Snapshot snapshot, long id) {
    String text = Labels.own(snapshot).get(KEY);
    return text != null && Arrays.stream(text.split(",", -1)).anyMatch(run -> holds(run, id));
  }

  private static boolean holds(String run, long id) {
    int plus = run.indexOf('+');
    try {
      long first = Long.parseLong(run, 0, plus < 0 ? run.length() : plus, RADIX);
      return first <= id
          && id - first <= (plus < 0 ? 0 : Integer.parseInt(run, plus + 1, run.length(), 10));
    } catch (NumberFormatException e) {
      throw new ValidationException("%s must list ids, but has %.100s", KEY, run);
    }
  }
}
