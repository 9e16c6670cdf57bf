package dev.mooring.simulation.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A snapshot: one that was stored, or one that the model expects. It outlives its expiry. */
public final class Commit {
  /** What a snapshot did, as far as cherry-picks and audit branches care. */
  public record Delta(
      boolean isAppend, List<Row> added, List<Row> removed, @Nullable Commit copyOf) {
    static final Delta UNTOLD = new Delta(false, List.of(), List.of(), null);
  }

  private final long id;
  private final int age;
  private final List<Row> rows;
  private final List<Batch> labels;
  private final Delta delta;
  private @Nullable Commit parent;
  private boolean parentIsUnknown;

  /**
   * Makes a snapshot.
   *
   * @param age counts the run's snapshots in the order in which they were stored
   * @param labels each job's first batch in it, and then its last if that is another
   */
  public Commit(
      long id, int age, @Nullable Commit parent, List<Row> rows, List<Batch> labels, Delta delta) {
    this.id = id;
    this.age = age;
    this.parent = parent;
    this.rows = rows.stream().sorted().toList();
    this.labels = labels;
    this.delta = delta;
  }

  /** This snapshot and all before it, newest first. Empty for null. */
  public static List<Commit> lineage(@Nullable Commit head) {
    List<Commit> lineage = new ArrayList<>();
    for (Commit commit = head; commit != null; commit = commit.parent) {
      lineage.add(commit);
    }
    return lineage;
  }

  /** The job's last batch in a lineage, whether or not a reader could still tell. */
  public static long newestBatch(List<Commit> lineage, String job) {
    for (Commit commit : lineage) {
      Long last = commit.lastBatches().get(job);
      if (last != null) {
        return last;
      }
    }
    return Batch.NONE;
  }

  /** Each job's last batch, as far as a reader can tell from the snapshots that are kept. */
  public static Map<String, Long> shownBatches(@Nullable Commit head, Predicate<Commit> isKept) {
    Map<String, Long> batches = new TreeMap<>();
    for (Commit commit = head; commit != null && isKept.test(commit); commit = commit.parent) {
      if (commit.showsBatch(isKept)) {
        commit.lastBatches().forEach(batches::putIfAbsent);
      }
    }
    return batches;
  }

  public long id() {
    return id;
  }

  public int age() {
    return age;
  }

  public @Nullable Commit parent() {
    return parent;
  }

  public List<Row> rows() {
    return rows;
  }

  boolean addsOnly() {
    List<Row> before = parent == null ? List.of() : parent.rows;
    return rows.size() > before.size() && rows.containsAll(before);
  }

  /** A cherry-picked copy has no label, but holds the batches of its original. */
  public List<Batch> batches() {
    return labels.isEmpty() && delta.copyOf != null ? delta.copyOf.batches() : labels;
  }

  Map<String, Long> lastBatches() {
    Map<String, Long> last = new TreeMap<>();
    batches().forEach(batch -> last.put(batch.job(), batch.number()));
    return last;
  }

  public Delta delta() {
    return delta;
  }

  /** Its parent was made and expired by one transaction, and so never stored. */
  public void markParentUnknown() {
    parentIsUnknown = true;
  }

  boolean parentIsUnknown() {
    return parentIsUnknown;
  }

  /** Takes the model's word for a parent that was never stored. */
  void adoptParentOf(Commit expected) {
    if (parentIsUnknown) {
      parent = expected.parent;
    }
  }

  private boolean showsBatch(Predicate<Commit> isKept) {
    Commit original = delta.copyOf;
    return !labels.isEmpty()
        || (original != null && isKept.test(original) && original.showsBatch(isKept));
  }

  @Override
  public String toString() {
    return "s" + age;
  }
}
