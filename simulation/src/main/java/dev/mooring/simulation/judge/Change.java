package dev.mooring.simulation.judge;

import dev.mooring.simulation.model.Entry;
import dev.mooring.simulation.schedule.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One write that the store applied.
 *
 * @param index how many came before it
 * @param before the catalog by subject, as is {@code after}
 */
record Change(int index, Node sender, Map<String, Entry> before, Map<String, Entry> after) {
  boolean touches(String subject) {
    return !Objects.equals(before.get(subject), after.get(subject));
  }

  /** Whether it drops or renames the subject. */
  boolean takesNameOf(String subject) {
    Entry old = before.get(subject);
    return old != null
        && !Objects.equals(old.name(), Objects.requireNonNull(after.get(subject)).name());
  }

  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    after.forEach(
        (subject, entry) -> {
          Entry old = before.get(subject);
          String oldName = old == null ? null : old.name();
          if (entry.name() == null && oldName != null) {
            parts.add(oldName + " is dropped");
          } else if (oldName != null && !oldName.equals(entry.name())) {
            parts.add(oldName + " is renamed to " + entry.name());
          } else if (touches(subject)) {
            parts.add(entry.name() + ": " + entry.version());
          }
        });
    return "change " + (index + 1) + ", " + String.join(" | ", parts);
  }
}
