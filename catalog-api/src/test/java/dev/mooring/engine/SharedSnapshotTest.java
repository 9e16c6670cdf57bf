package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.AuditBranch;
import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.Range;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Under merge, loads share a snapshot on main, and each keeps its own answer. */
class SharedSnapshotTest extends SubmitFixture {
  private LoadJob job;

  @BeforeEach
  void startAJob() {
    start("merge");
    job = LoadJob.of(table, "feed");
  }

  @Test
  void batchesRangesAndPlainAppendsMakeOneSnapshotThatTheFirstReleaseCanRead() {
    LoadJob other = LoadJob.of(table, "other");
    Gate lane = holdLane(table);
    List<CompletableFuture<Boolean>> loads =
        List.of(
            job.submit(1, adding("1")),
            job.submit(1, adding("1 again")),
            job.submit(2, adding("2")),
            other.submit(Map.of("a", new Range(0, 5)), adding("a0")),
            other.submit(Map.of("a", new Range(5, 9)), adding("a5")),
            other.submit(Map.of("a", new Range(2, 7)), adding("a2")));
    CompletableFuture<Snapshot> plain = Mooring.submit(adding("plain"));
    Caller blocking = Caller.queue(() -> assertThat(other.commit(7, adding("7"))).isTrue());

    lane.open();

    blocking.assertSucceeds();
    assertThat(loads)
        .map(SubmitFixture::valueOf)
        .containsExactly(true, false, true, true, true, false);
    assertThat(table.snapshots()).containsExactly(valueOf(plain));
    assertThat(valueOf(plain).summary())
        .doesNotContainKeys("mooring.job", "mooring.batch")
        .containsEntry("mooring.batches.feed", "1..2")
        .containsEntry("mooring.ranges.0.other", "a=0..9");
    assertThat(table.properties())
        .containsEntry("mooring.last-batch.feed", "2")
        .containsEntry("mooring.last-batch.other", "7")
        .containsEntry("mooring.positions.0.other", "a=0..9");
    assertEndsWith("1", "2", "a0", "a5", "plain", "7");
  }

  @Test
  void aGroupThatIsLoadedAlreadyCommitsNothing() {
    job.commit(2, adding("2"));
    assertThat(loadTogether(MAIN, 1, 2)).containsOnly(false);
    assertThat(table.snapshots()).hasSize(1);
  }

  @Test
  void aRivalsBatchIsLeftOutOfTheNextAttempt() {
    Table theirs = rival.loadTable(ORDERS);
    Gate lane = holdLane(table);
    backend.fates.add(
        after(
            () ->
                LoadJob.of(theirs, "feed")
                    .commit(1, theirs.newAppend().appendFile(file("theirs")))));
    CompletableFuture<Boolean> first = job.submit(1, adding("1"));
    CompletableFuture<Boolean> second = job.submit(2, adding("2"));

    lane.open();

    assertThat(valueOf(first)).isFalse();
    assertThat(valueOf(second)).isTrue();
    assertEndsWith("theirs", "2");
  }

  @Test
  void onABranchEachBatchKeepsItsOwnSnapshot() {
    AuditBranch.of(table, AUDIT).start();
    assertThat(loadTogether(AUDIT, 1, 2)).containsOnly(true);
    assertThat(table.snapshots())
        .map(each -> each.summary().get("mooring.batch"))
        .containsExactly(null, "1", "2");
  }

  @Test
  void aRewindFindsTheBatchesOfASharedSnapshot() {
    loadTogether(MAIN, 1, 2);
    long survivor = table.currentSnapshot().snapshotId();
    loadTogether(MAIN, 3, 4);
    table.manageSnapshots().rollbackTo(survivor).commit();

    assertThat(job.rewind()).hasValue(2);
  }

  @Test
  void aSharedSnapshotIsNotCherryPickedOverOneOfItsBatches() {
    long survivor = appendTo(table, MAIN, "plain");
    loadTogether(MAIN, 1, 2);
    long shared = table.currentSnapshot().snapshotId();
    table.manageSnapshots().rollbackTo(survivor).commit();
    job.rewind();
    job.commit(1, adding("1 again"));

    assertThatThrownBy(table.manageSnapshots().cherrypick(shared)::commit)
        .isInstanceOf(ValidationException.class);
  }

  private List<Boolean> loadTogether(String branch, long one, long next) {
    table.updateProperties().remove("holds").commit();
    Gate lane = holdLane(table);
    CompletableFuture<Boolean> first = job.submit(one, adding("f" + one).toBranch(branch));
    CompletableFuture<Boolean> second = job.submit(next, adding("f" + next).toBranch(branch));
    lane.open();
    return List.of(valueOf(first), valueOf(second));
  }
}
