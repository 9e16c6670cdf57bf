package dev.mooring.simulation.judge;

import static java.util.Objects.requireNonNull;

import dev.mooring.simulation.model.CatalogDraft;
import dev.mooring.simulation.model.Commit;
import dev.mooring.simulation.model.Entry;
import dev.mooring.simulation.model.TableDraft;
import dev.mooring.simulation.model.Version;
import dev.mooring.simulation.schedule.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What maintenance may do in a run, with no call that asks for each change. */
public final class Upkeep {
  /** The run has no maintenance. */
  public static final int OFF = 0;

  /** It merges manifests, and no snapshot is ever old enough to go. */
  public static final int KEEPS_ALL = Integer.MAX_VALUE;

  private final int snapshots;
  private final Set<Node> inDoubt = new HashSet<>();
  private final List<String> failures = new ArrayList<>();

  /** Takes the count down to which it may expire. */
  public Upkeep(int snapshots) {
    this.snapshots = snapshots;
  }

  /** One of its swaps ended unknown, so that its files must stay. */
  public void endedUnknown(Node node) {
    inDoubt.add(node);
  }

  public void failed(Node node, Throwable failure) {
    failures.add(node + "'s maintenance failed with " + failure);
  }

  Optional<String> firstFailure() {
    return failures.stream().findFirst();
  }

  public boolean isOn() {
    return snapshots != OFF;
  }

  boolean isInDoubt(Node node) {
    return inDoubt.contains(node);
  }

  /** Whether the change only expires what may go, or only rewrites main with the same rows. */
  boolean explains(Change change) {
    List<String> touched = change.after().keySet().stream().filter(change::touches).toList();
    Entry before = touched.size() == 1 ? change.before().get(touched.get(0)) : null;
    return isOn()
        && before != null
        && (expires(change, touched.get(0), before) || merges(change, touched.get(0)));
  }

  private boolean expires(Change change, String subject, Entry before) {
    int left = requireNonNull(change.after().get(subject)).version().snapshots().size();
    // It may also record a time and remove nothing, which the model does not see.
    return left >= Math.min(snapshots, before.version().snapshots().size())
        && fits(change, subject, table -> table.expireAllBut(1, true));
  }

  private static boolean merges(Change change, String subject) {
    Commit head = requireNonNull(change.after().get(subject)).version().refs().get(Version.MAIN);
    return head != null
        && !head.delta().isAppend()
        && fits(change, subject, table -> table.commit(Version.MAIN, null, rows -> {}));
  }

  private static boolean fits(Change change, String subject, Consumer<TableDraft> effect) {
    CatalogDraft draft = new CatalogDraft(change.before(), change.after());
    effect.accept(draft.subject(subject));
    return draft.difference().isEmpty();
  }
}
