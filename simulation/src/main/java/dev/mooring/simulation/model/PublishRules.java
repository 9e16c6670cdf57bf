package dev.mooring.simulation.model;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How snapshots and their batches reach main from elsewhere, and how a job's count is set back. */
public final class PublishRules {
  private final TableDraft table;

  public PublishRules(TableDraft table) {
    this.table = table;
  }

  /** Whether main has this snapshot, or a copy of it. */
  public static boolean isOnMain(@Nullable Commit main, Commit snapshot) {
    return Commit.lineage(main).stream()
        .anyMatch(commit -> commit == snapshot || commit.delta().copyOf() == snapshot);
  }

  public void cherryPick(Commit snapshot) {
    Forbidden.unless(table.keeps(snapshot), "%s has expired", snapshot);
    if (snapshot.parent() == main()) {
      table.point(Version.MAIN, snapshot);
      return;
    }
    for (Batch batch : snapshot.batches()) {
      long earlier = table.shownBatch(snapshot.parent(), batch.job());
      long held = survivingBatch(batch.job());
      Forbidden.unless(held < batch.number(), "main has %s already", batch);
      Forbidden.unless(
          earlier <= Math.max(held, table.count(batch.job())),
          "%s would skip batch %d",
          batch,
          earlier);
    }
    copyToMain(snapshot);
  }

  public void startAudit(String branch) {
    table.ensureSnapshot();
    table.point(branch, requireNonNull(main()));
  }

  public void publishAudit(String branch, Commit audited) {
    Commit head = table.refs.get(branch);
    if (head == null) {
      Forbidden.unless(wasPublished(audited), "%s is gone, and %s is not on main", branch, audited);
      return;
    }
    Forbidden.unless(head == audited, "%s has moved to %s", branch, head);
    List<Commit> own = Commit.lineage(audited);
    own.removeAll(Commit.lineage(main()));
    Collections.reverse(own);
    if (!own.isEmpty() && own.get(0).parent() == main()) {
      table.point(Version.MAIN, audited);
    } else {
      for (Commit commit : own) {
        Forbidden.unless(commit.delta().isAppend(), "%s is no append", commit);
        Forbidden.unless(!isOnMain(main(), commit), "%s is on main already", commit);
        for (Batch batch : commit.batches()) {
          Forbidden.unless(!table.hasLoaded(batch, Version.MAIN), "main has %s already", batch);
        }
        copyToMain(commit);
      }
    }
    table.refs.remove(branch);
  }

  public void rewind(String job) {
    long held = survivingBatch(job);
    // The count is lower if another engine's expiry has made a branch forget its batch.
    if (table.count(job) > held) {
      reset(job, held);
    }
  }

  public void reset(String job, long number) {
    table.commit(Version.MAIN, number == Batch.NONE ? null : new Batch(job, number), rows -> {});
    table.setCount(job, number);
  }

  /** The last batch whose rows main still descends from, whatever has expired. */
  private long survivingBatch(String job) {
    return Commit.newestBatch(Commit.lineage(main()), job);
  }

  private boolean wasPublished(Commit audited) {
    Commit main = main();
    List<Row> added = audited.delta().added();
    return isOnMain(main, audited) || (main != null && main.rows().containsAll(added));
  }

  private void copyToMain(Commit snapshot) {
    table.commitBatches(
        Version.MAIN,
        snapshot.batches(),
        rows -> {
          snapshot.delta().removed().forEach(row -> RowRules.remove(rows, row));
          rows.addAll(snapshot.delta().added());
        });
  }

  private @Nullable Commit main() {
    return table.refs.get(Version.MAIN);
  }
}
