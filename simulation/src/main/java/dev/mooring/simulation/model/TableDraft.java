package dev.mooring.simulation.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table, view or namespace as the model expects it after some calls. */
public final class TableDraft {
  final Entry before;
  final Map<String, String> facts;
  final Map<String, Commit> refs;
  final Map<String, Long> counts;
  final List<Commit> made = new ArrayList<>();

  /** Snapshots that an expiry was free to remove. */
  final Set<Commit> expirable = new HashSet<>();

  @Nullable String name;

  private Map<String, Long> countsBeforeRefCalls = Map.of();

  TableDraft(Entry before) {
    this.before = before;
    this.name = before.name();
    this.facts = new TreeMap<>(before.version().facts());
    this.refs = new TreeMap<>(before.version().refs());
    this.counts = new TreeMap<>(before.version().counts());
  }

  public void set(String fact, String value) {
    facts.put(fact, value);
  }

  public void unset(String fact) {
    facts.remove(fact);
  }

  public void renameFact(String from, String to) {
    String value = facts.remove(from);
    if (value == null) {
      throw Forbidden.because("there is no %s", from);
    }
    facts.put(to, value);
  }

  public void ensureSnapshot() {
    if (!refs.containsKey(Version.MAIN)) {
      commit(Version.MAIN, null, rows -> {});
    }
  }

  public void setIfKept(Commit snapshot, String fact, String value) {
    if (keeps(snapshot)) {
      set(fact, value);
    }
  }

  /** A replace: a new definition and an empty main. Properties, other refs and counts stay. */
  public void redefine(Map<String, String> definition) {
    facts.keySet().removeIf(key -> key.startsWith(Facts.COLUMN));
    facts.keySet().removeAll(List.of(Facts.PARTITIONED, Facts.ORDER));
    facts.putAll(definition);
    refs.remove(Version.MAIN);
  }

  /** Adds a snapshot to a branch. A branch that is missing starts at main. */
  public void commit(String branch, @Nullable Batch batch, Consumer<List<Row>> change) {
    commitBatches(branch, batch == null ? List.of() : List.of(batch), change);
  }

  void commitBatches(String branch, List<Batch> batches, Consumer<List<Row>> change) {
    refs.put(branch, make(head(branch), batches, change));
    if (branch.equals(Version.MAIN)) {
      batches.forEach(batch -> raiseCount(batch.job(), batch.number()));
    }
  }

  /** Adds a snapshot that no ref names. */
  public void stage(String branch, Consumer<List<Row>> change) {
    make(head(branch), List.of(), change);
  }

  public boolean hasLoaded(Batch batch, String branch) {
    return count(batch.job()) >= batch.number()
        || shownBatch(refs.get(branch), batch.job()) >= batch.number();
  }

  /**
   * Lets all but each branch's newest snapshots go.
   *
   * @param keepsBatches whether a branch must still show each job's newest unpublished batch
   */
  public void expireAllBut(int newest, boolean keepsBatches) {
    Set<Commit> needed = new HashSet<>();
    refs.forEach(
        (ref, head) -> {
          List<Commit> lineage = keptLineage(head);
          int depth = Version.isTag(ref) ? 1 : newest;
          if (keepsBatches && !Version.isTag(ref)) {
            depth = Math.max(depth, depthOfUnpublishedBatches(lineage));
          }
          needed.addAll(lineage.subList(0, Math.min(depth, lineage.size())));
        });
    Stream.concat(before.version().snapshots().stream(), made.stream())
        .filter(snapshot -> !needed.contains(snapshot))
        .forEach(expirable::add);
  }

  public void expire(Commit snapshot) {
    Forbidden.unless(!refs.containsValue(snapshot), "a ref names %s", snapshot);
    expirable.add(snapshot);
  }

  /** Of several calls on one builder, only where they leave main makes batches count. */
  public void beginRefCalls() {
    countsBeforeRefCalls = Map.copyOf(counts);
  }

  public void endRefCalls() {
    counts.clear();
    counts.putAll(countsBeforeRefCalls);
    Commit.shownBatches(refs.get(Version.MAIN), this::keeps).forEach(this::raiseCount);
  }

  long count(String job) {
    return counts.getOrDefault(job, Batch.NONE);
  }

  void setCount(String job, long number) {
    if (number == Batch.NONE) {
      counts.remove(job);
    } else {
      counts.put(job, number);
    }
  }

  /** Points a ref at a snapshot. Batches count once main has them. */
  void point(String ref, Commit snapshot) {
    refs.put(ref, snapshot);
    if (ref.equals(Version.MAIN)) {
      Commit.shownBatches(snapshot, this::keeps).forEach(this::raiseCount);
    }
  }

  @Nullable Commit head(String branch) {
    return refs.getOrDefault(branch, refs.get(Version.MAIN));
  }

  boolean keeps(Commit snapshot) {
    return made.contains(snapshot) || before.version().snapshots().contains(snapshot);
  }

  /** The lineage as far as a reader of the table can follow it. */
  List<Commit> keptLineage(@Nullable Commit head) {
    return Commit.lineage(head).stream().takeWhile(this::keeps).toList();
  }

  long shownBatch(@Nullable Commit head, String job) {
    return Commit.shownBatches(head, this::keeps).getOrDefault(job, Batch.NONE);
  }

  Commit make(@Nullable Commit parent, List<Batch> batches, Consumer<List<Row>> change) {
    List<Row> rows = new ArrayList<>(parent == null ? List.of() : parent.rows());
    change.accept(rows);
    int age = before.version().horizon() + 1 + made.size();
    Commit commit = new Commit(0, age, parent, rows, batches, Commit.Delta.UNTOLD);
    made.add(commit);
    return commit;
  }

  boolean isUnchanged() {
    return made.isEmpty()
        && Objects.equals(name, before.name())
        && facts.equals(before.version().facts())
        && refs.equals(before.version().refs())
        && counts.equals(before.version().counts());
  }

  private void raiseCount(String job, long number) {
    setCount(job, Math.max(count(job), number));
  }

  private int depthOfUnpublishedBatches(List<Commit> lineage) {
    Set<String> jobs = new HashSet<>();
    List<Commit> main = Commit.lineage(refs.get(Version.MAIN));
    int depth = 0;
    for (int i = 0; i < lineage.size() && !main.contains(lineage.get(i)); i++) {
      for (Map.Entry<String, Long> last : lineage.get(i).lastBatches().entrySet()) {
        if (jobs.add(last.getKey()) && last.getValue() > count(last.getKey())) {
          depth = i + 1;
        }
      }
    }
    return depth;
  }
}
