package dev.mooring.simulation.judge;

import static java.util.Objects.requireNonNull;

import dev.mooring.simulation.model.CatalogDraft;
import dev.mooring.simulation.model.Entry;
import dev.mooring.simulation.model.Forbidden;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for each change that the store made, the calls that account for it. Each call may account
 * for one change, and an acknowledged call must, unless it had nothing to do. Calls can look alike,
 * so a choice that leads nowhere is taken back.
 */
final class Attribution {
  private final History history;
  private final Upkeep upkeep;
  private final List<Change> changes;
  private final Set<Call> used = new HashSet<>();
  private final Set<List<Object>> deadEnds = new HashSet<>();

  /** The complaint of the attempt that got furthest. */
  private @Nullable Supplier<Violation> complaint;

  private int furthest = -1;

  Attribution(History history, Upkeep upkeep) {
    this.upkeep = upkeep;
    this.history = history;
    this.changes = history.changes();
  }

  void check() {
    if (!accountFrom(0)) {
      throw requireNonNull(complaint).get();
    }
  }

  private boolean accountFrom(int index) {
    for (Call call : history.calls()) {
      boolean endedHere = Math.min(call.ended, changes.size()) == index;
      if (endedHere && isOwedAChange(call) && !used.contains(call)) {
        complain(2 * index, () -> new Violation(Rule.ACKNOWLEDGED, "Nothing came of " + call));
        return false;
      }
    }
    if (index == changes.size()) {
      return true;
    }
    List<Call> stillMatter =
        history.calls().stream()
            .filter(call -> used.contains(call))
            .filter(call -> call.ended > index || call.end == Call.End.UNKNOWN)
            .toList();
    if (!deadEnds.add(List.of(index, stillMatter))) {
      return false;
    }
    Change change = changes.get(index);
    List<Call> candidates =
        history.calls().stream()
            .filter(call -> isSuspect(call, change) && objection(call, change).isEmpty())
            .toList();
    complain(2 * index + 1, diagnosis(change, Set.copyOf(used)));
    return extend(change, new ArrayList<>(), candidates, new HashSet<>())
        || ((upkeep.explains(change)
                || candidates.stream().anyMatch(call -> renamesAgain(call, change)))
            && accountFrom(index + 1));
  }

  /** A gap of every backend: a rename that was undone before it was settled is made again. */
  private boolean renamesAgain(Call call, Change change) {
    List<String> renamed = change.after().keySet().stream().filter(change::touches).toList();
    return call.isRename
        && used.contains(call)
        && mismatch(call, change).isEmpty()
        && changes.subList(call.began, change.index()).stream()
            .filter(earlier -> renamed.stream().allMatch(earlier::touches))
            .anyMatch(earlier -> mismatch(call, earlier).isEmpty());
  }

  /**
   * Tries the orders of the groups of candidates that start with these. A replica's groups are too
   * large to try all, so it leaves out what has gone astray, or comes to the same as an earlier
   * try.
   */
  private boolean extend(
      Change change, List<Call> group, List<Call> candidates, Set<Object> tried) {
    for (Call call : candidates) {
      if (call.successors.stream().noneMatch(used::contains) && used.add(call)) {
        group.add(call);
        boolean found = false;
        try {
          CatalogDraft draft = draft(change, group);
          found =
              (draft.difference().isEmpty()
                      && !(call.mustChange && draft.isUnchanged())
                      && accountFrom(change.index() + 1))
                  || (!draft.isUnchanged()
                      && draft.isOnItsWay()
                      && tried.add(List.of(Set.copyOf(group), draft.outline()))
                      && extend(change, group, sharing(call, candidates), tried));
        } catch (Forbidden e) {
          found = false;
        }
        if (found) {
          return true;
        }
        group.remove(call);
        used.remove(call);
      }
    }
    return false;
  }

  /** Only commits to one table share a swap. */
  private static List<Call> sharing(Call call, List<Call> candidates) {
    return candidates.stream()
        .filter(other -> call.subjects.size() == 1 && other.subjects.equals(call.subjects))
        .toList();
  }

  private CatalogDraft draft(Change change, List<Call> group) {
    CatalogDraft draft = new CatalogDraft(change.before(), change.after());
    group.forEach(call -> call.applyTo(draft, subject -> !isLeftOut(call, subject, change)));
    return draft;
  }

  /** A publication neither swaps nor checks a table on which it found nothing to do. */
  private boolean isLeftOut(Call call, String subject, Change change) {
    return call.subjects.size() > 1
        && call.subjects.contains(subject)
        && !change.touches(subject)
        && wasDone(call, subject::equals);
  }

  private static boolean isSuspect(Call call, Change change) {
    return (call.node == change.sender() || change.sender().isReplica())
        && call.began <= change.index()
        && call.asksForChange()
        && (call.subjects.isEmpty() || call.subjects.stream().anyMatch(change::touches));
  }

  /** The rule that would be broken if this call had made this change. */
  private Optional<Rule> objection(Call call, Change change) {
    return switch (call.end) {
      case REFUSED, DECLINED -> Optional.of(Rule.REFUSED);
      case ACKNOWLEDGED -> {
        if (change.index() >= call.ended) {
          yield Optional.of(Rule.EXPLAINED);
        }
        yield isBehind(call, change) ? Optional.of(Rule.FORWARD) : Optional.empty();
      }
      case UNKNOWN -> isFenced(call, change) ? Optional.of(Rule.FENCED) : Optional.empty();
    };
  }

  private static boolean isBehind(Call call, Change change) {
    return call.subjects.stream()
        .map(change.after()::get)
        .anyMatch(entry -> entry != null && entry.version().number() > call.shown);
  }

  private boolean isFenced(Call call, Change change) {
    return call.ended < change.index()
        && changes.subList(call.ended, change.index()).stream()
            .anyMatch(fence -> call.subjects.stream().anyMatch(fence::touches));
  }

  private boolean isOwedAChange(Call call) {
    if (used.contains(call) || !call.asksForChange()) {
      return false;
    }
    return switch (call.end) {
      case REFUSED, UNKNOWN -> false;
      case ACKNOWLEDGED, DECLINED ->
          call.mustChange
              || !(call.subjects.size() > 1
                  ? call.subjects.stream().allMatch(subject -> wasDone(call, subject::equals))
                  : wasDone(call, subject -> true));
    };
  }

  private boolean wasDone(Call call, Predicate<String> subjects) {
    return history.statesDuring(call).anyMatch(state -> isDone(call, subjects, state));
  }

  private static boolean isDone(Call call, Predicate<String> subjects, Map<String, Entry> state) {
    try {
      CatalogDraft draft = new CatalogDraft(state, state);
      call.applyTo(draft, subjects);
      return draft.isUnchanged();
    } catch (Forbidden e) {
      return false;
    }
  }

  private void complain(int progress, Supplier<Violation> violation) {
    if (progress > furthest) {
      furthest = progress;
      complaint = violation;
    }
  }

  /** Says what speaks against each call that might have made a change. */
  private Supplier<Violation> diagnosis(Change change, Set<Call> spent) {
    return () -> {
      StringBuilder text = new StringBuilder("No call accounts for " + change);
      for (Call call : history.calls()) {
        if (!isSuspect(call, change)) {
          continue;
        }
        Optional<String> mismatch = mismatch(call, change);
        Optional<Rule> broken =
            spent.contains(call) ? Optional.of(Rule.EXPLAINED) : objection(call, change);
        boolean underWay = change.index() < call.ended;
        if (mismatch.isEmpty() && broken.isPresent() && broken.get() != Rule.EXPLAINED) {
          return new Violation(broken.get(), call + " made " + change);
        }
        if (underWay || broken.isEmpty() || mismatch.isEmpty()) {
          text.append("\n  " + call + ": " + mismatch.orElse("it has had its effect"));
        }
      }
      return new Violation(Rule.EXPLAINED, text.toString());
    };
  }

  private Optional<String> mismatch(Call call, Change change) {
    try {
      return draft(change, List.of(call)).difference();
    } catch (Forbidden e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
