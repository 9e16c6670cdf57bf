package dev.mooring.simulation.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Holds a stored version against the one that the model expects. */
final class Match {
  private final TableDraft expected;
  private final Entry entry;
  private final Version stored;
  private final Version before;

  Match(TableDraft expected, Entry entry) {
    this.expected = expected;
    this.entry = entry;
    this.stored = entry.version();
    this.before = expected.before.version();
  }

  Optional<String> difference() {
    return differs("name", expected.name, entry.name())
        .or(() -> differs("refs", expected.refs.keySet(), stored.refs().keySet()))
        .or(this::inRefs)
        .or(this::inSnapshots)
        .or(() -> differs("facts", expectedFacts(), stored.facts()))
        .or(() -> differs("counts", expected.counts, stored.counts()));
  }

  /** Whether each expected snapshot was stored, or is a part of one that merged appends share. */
  boolean isOnItsWay() {
    List<Commit> added =
        stored.snapshots().stream().filter(each -> !before.snapshots().contains(each)).toList();
    return expected.made.stream()
        .allMatch(made -> added.stream().anyMatch(snapshot -> leadsTo(made, snapshot)));
  }

  private static boolean leadsTo(Commit made, Commit snapshot) {
    Commit parent = snapshot.parent();
    return made.rows().equals(snapshot.rows())
        || (snapshot.rows().containsAll(made.rows())
            && (parent == null || made.rows().containsAll(parent.rows())));
  }

  private Map<String, String> expectedFacts() {
    Map<String, String> facts = new TreeMap<>(expected.facts);
    for (Commit snapshot : expected.expirable) {
      if (!stored.snapshots().contains(snapshot)) {
        facts.keySet().removeIf(key -> Facts.isAbout(key, snapshot));
      }
    }
    return facts;
  }

  private Optional<String> inRefs() {
    for (Map.Entry<String, Commit> ref : expected.refs.entrySet()) {
      Commit wanted = ref.getValue();
      if (!isSame(wanted, requireNonNull(stored.refs().get(ref.getKey())))) {
        return Optional.of("it would leave " + ref.getKey() + " at " + describe(wanted));
      }
    }
    return Optional.empty();
  }

  /** Merged appends share a snapshot, so only the last of a line need have been stored. */
  private Optional<String> inSnapshots() {
    for (Commit snapshot : before.snapshots()) {
      if (!stored.snapshots().contains(snapshot) && !expected.expirable.contains(snapshot)) {
        return Optional.of("it would keep " + snapshot);
      }
    }
    List<Commit> unmatched = new ArrayList<>(expected.made);
    List<Commit> newestFirst = new ArrayList<>(stored.snapshots());
    Collections.reverse(newestFirst);
    Collections.reverse(unmatched);
    for (Commit snapshot : newestFirst) {
      if (!before.snapshots().contains(snapshot)) {
        Optional<Commit> twin =
            unmatched.stream().filter(made -> isSame(made, snapshot)).findFirst();
        if (twin.isEmpty()) {
          return Optional.of("it would not add " + snapshot + snapshot.rows());
        }
        unmatched.remove(twin.get());
        snapshot.adoptParentOf(twin.get());
      }
    }
    unmatched.removeAll(expected.expirable);
    expected.made.forEach(made -> unmatched.remove(made.parent()));
    return unmatched.stream().findFirst().map(made -> "it would add " + describe(made));
  }

  private boolean isSame(Commit wanted, Commit snapshot) {
    if (!expected.made.contains(wanted)) {
      return wanted == snapshot;
    }
    return snapshot.age() > before.horizon()
        && wanted.rows().equals(snapshot.rows())
        && (wanted.batches().equals(snapshot.batches()) || isMergeOf(wanted, snapshot))
        && startsAt(snapshot, origin(wanted));
  }

  /** Whether a snapshot on main names the batches of all the expected ones that it stands for. */
  private boolean isMergeOf(Commit wanted, Commit snapshot) {
    Commit parent = snapshot.parent();
    List<Row> rowsBefore = parent == null ? List.of() : parent.rows();
    Map<String, TreeSet<Long>> numbers = new TreeMap<>();
    Commit.lineage(wanted).stream()
        .takeWhile(each -> expected.made.contains(each) && !each.rows().equals(rowsBefore))
        .flatMap(each -> each.batches().stream())
        .forEach(
            batch ->
                numbers.computeIfAbsent(batch.job(), job -> new TreeSet<>()).add(batch.number()));
    List<Batch> ends = new ArrayList<>();
    numbers.forEach((job, all) -> ends.addAll(Batch.ends(job, all.first(), all.last())));
    return !ends.isEmpty()
        && ends.equals(snapshot.batches())
        && Commit.lineage(stored.refs().get(Version.MAIN)).contains(snapshot);
  }

  private boolean startsAt(Commit snapshot, @Nullable Commit origin) {
    Commit commit = snapshot;
    while (commit != null && commit.age() > before.horizon()) {
      if (commit.parentIsUnknown()) {
        return true;
      }
      commit = commit.parent();
    }
    return commit == origin;
  }

  /** The stored snapshot that an expected one builds on. */
  private @Nullable Commit origin(Commit wanted) {
    Commit commit = wanted;
    while (commit != null && expected.made.contains(commit)) {
      commit = commit.parent();
    }
    return commit;
  }

  private String describe(Commit wanted) {
    if (!expected.made.contains(wanted)) {
      return wanted.toString();
    }
    String batch = wanted.batches().isEmpty() ? "" : " as " + wanted.batches();
    return "a new snapshot " + wanted.rows() + batch + " on top of " + origin(wanted);
  }

  private static Optional<String> differs(
      String what, @Nullable Object wanted, @Nullable Object found) {
    return Objects.equals(wanted, found)
        ? Optional.empty()
        : Optional.of("it would leave the " + what + " " + wanted);
  }
}
