package dev.mooring.simulation.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What ref operations do, and that they never drop or publish commits unseen by their caller. */
public final class RefRules {
  private final TableDraft table;
  private final Version seen;

  public RefRules(TableDraft table, Version seen) {
    this.table = table;
    this.seen = seen;
  }

  public void create(String ref, Commit snapshot) {
    Forbidden.unless(!table.refs.containsKey(ref), "%s exists", ref);
    table.point(ref, snapshot);
  }

  /** Branches off a snapshot that the caller's own transaction has put on main. */
  public void createAtOwnMain(String branch) {
    create(branch, require(Version.MAIN));
  }

  /** Where there is no main, a branch starts with an empty snapshot. */
  public void createEmpty(String branch) {
    Forbidden.unless(!table.refs.containsKey(branch), "%s exists", branch);
    table.refs.put(branch, table.make(null, List.of(), rows -> {}));
  }

  public void move(String ref, Commit snapshot) {
    if (!Version.isTag(ref)) {
      checkSeen("drop", table.refs.get(ref), snapshot);
    }
    table.point(ref, snapshot);
  }

  public void rollBack(Commit snapshot) {
    Forbidden.unless(
        Commit.lineage(require(Version.MAIN)).contains(snapshot), "%s is not on main", snapshot);
    move(Version.MAIN, snapshot);
  }

  public void replace(String branch, String source) {
    checkSeen("publish", require(source), table.refs.get(branch));
    move(branch, require(source));
  }

  public void fastForward(String branch, String source) {
    Commit head = table.refs.get(branch);
    Forbidden.unless(
        head == null || Commit.lineage(require(source)).contains(head),
        "%s is no ancestor of %s",
        branch,
        source);
    replace(branch, source);
  }

  public void remove(String ref) {
    Commit head = require(ref);
    if (!Version.isTag(ref)) {
      checkSeen("drop", head, table.refs.get(Version.MAIN));
    }
    table.refs.remove(ref);
  }

  public void rename(String from, String to) {
    create(to, require(from));
    table.refs.remove(from);
  }

  private Commit require(String ref) {
    Commit head = table.refs.get(ref);
    if (head == null) {
      throw Forbidden.because("there is no %s", ref);
    }
    return head;
  }

  /** Checks the commits that lead to {@code head} but not to {@code other}. */
  private void checkSeen(String verb, @Nullable Commit head, @Nullable Commit other) {
    List<Commit> commits = Commit.lineage(head);
    commits.removeAll(Commit.lineage(other));
    for (Commit commit : commits) {
      Forbidden.unless(
          commit.age() <= seen.horizon() || table.made.contains(commit),
          "it would %s %s, which its caller never saw",
          verb,
          commit);
    }
  }
}
