package dev.mooring.simulation.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The catalog as the model expects it after some calls. */
public final class CatalogDraft {
  private final Map<String, Entry> before;
  private final Map<String, Entry> after;
  private final Map<String, TableDraft> drafts = new LinkedHashMap<>();

  /** Both are keyed by subject. The model asks {@code after} only for a new subject's identity. */
  public CatalogDraft(Map<String, Entry> before, Map<String, Entry> after) {
    this.before = before;
    this.after = after;
  }

  public TableDraft subject(String subject) {
    Entry entry = before.get(subject);
    if (entry == null && !drafts.containsKey(subject)) {
      throw Forbidden.because("its table was never created");
    }
    return drafts.computeIfAbsent(subject, key -> new TableDraft(requireNonNull(entry)));
  }

  public TableDraft create(String name, boolean isView) {
    checkFree(name);
    for (Map.Entry<String, Entry> stored : after.entrySet()) {
      String subject = stored.getKey();
      if (!before.containsKey(subject) && !drafts.containsKey(subject)) {
        Version nothing = Version.plain(subject, "", 0, Map.of());
        TableDraft draft = new TableDraft(new Entry(null, isView, nothing));
        draft.name = name;
        drafts.put(subject, draft);
        return draft;
      }
    }
    throw Forbidden.because("nothing was created");
  }

  public void register(String subject, String name) {
    checkFree(name);
    subject(subject).name = name;
  }

  public Optional<TableDraft> named(String name, boolean isView) {
    return before.entrySet().stream()
        .filter(entry -> name.equals(entry.getValue().name()))
        .filter(entry -> entry.getValue().isView() == isView)
        .findFirst()
        .map(entry -> subject(entry.getKey()));
  }

  public void drop(String name, boolean isView) {
    named(name, isView).ifPresent(draft -> draft.name = null);
  }

  /** After a lost reply, a rival's rename to the same name passes for one's own. */
  public void rename(String from, String to, boolean isView) {
    Optional<TableDraft> source = named(from, isView);
    if (source.isPresent() && !from.equals(to)) {
      checkFree(to);
      source.get().name = to;
    } else {
      Forbidden.unless(named(to, isView).isPresent(), "there is no %s", from);
    }
  }

  public boolean isUnchanged() {
    return drafts.values().stream().allMatch(TableDraft::isUnchanged);
  }

  /** Says how what was stored differs from this, if it does. */
  public Optional<String> difference() {
    for (Map.Entry<String, Entry> stored : after.entrySet()) {
      TableDraft draft = drafts.get(stored.getKey());
      if (draft == null && !stored.getValue().equals(before.get(stored.getKey()))) {
        return Optional.of("it does not concern " + stored.getValue().name());
      }
      Optional<String> difference =
          draft == null ? Optional.empty() : new Match(draft, stored.getValue()).difference();
      if (difference.isPresent()) {
        return difference;
      }
    }
    return Optional.empty();
  }

  /** Whether further commits in the same swap could turn this into what was stored. */
  public boolean isOnItsWay() {
    return drafts.entrySet().stream()
        .allMatch(
            draft ->
                new Match(draft.getValue(), requireNonNull(after.get(draft.getKey())))
                    .isOnItsWay());
  }

  /** Equal for two orders of the same calls that further calls cannot tell apart. */
  public Object outline() {
    List<Object> outline = new ArrayList<>();
    for (TableDraft draft : drafts.values()) {
      draft.refs.forEach((ref, head) -> outline.add(List.of(ref, head.rows())));
      outline.add(List.of(draft.facts, draft.counts));
      // Only appends can share a snapshot, so the others' rows tell two orders apart.
      draft.made.stream()
          .filter(commit -> !commit.addsOnly())
          .map(Commit::rows)
          .forEach(outline::add);
    }
    return outline;
  }

  private void checkFree(String name) {
    Forbidden.unless(
        before.values().stream().noneMatch(entry -> name.equals(entry.name())), "%s exists", name);
  }
}
