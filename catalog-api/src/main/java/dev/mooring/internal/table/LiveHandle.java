package dev.mooring.internal.table;

import dev.mooring.internal.change.TransactionSteps;
import dev.mooring.internal.commit.BlockingCommits;
import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.CommitPart;
import dev.mooring.internal.commit.JobRun;
import dev.mooring.internal.commit.Submissions;
import dev.mooring.internal.handover.Layout;
import dev.mooring.internal.store.LoadedMetadata;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table in the store, as last read or written through this handle. Safe to share. */
final class LiveHandle extends TableHandle {
  /**
   * A server has made a commit of this handle's, which only a read after the tick is sure to show.
   */
  private record Lag(long tick, boolean inLayout) {}

  private final BlockingCommits commits;
  private final Submissions submissions;
  private final AtomicReference<LoadedMetadata> version;
  private final AtomicReference<Lag> lag = new AtomicReference<>(new Lag(0, false));

  LiveHandle(
      Target target, BlockingCommits commits, Submissions submissions, LoadedMetadata version) {
    super(target);
    this.commits = commits;
    this.submissions = submissions;
    this.version = new AtomicReference<>(version);
  }

  @Override
  public TableMetadata current() {
    return isBehind(Objects.requireNonNull(lag.get())) ? refresh() : lastRead();
  }

  @Override
  TableMetadata withCurrentLayout() {
    Lag known = Objects.requireNonNull(lag.get());
    return known.inLayout() && isBehind(known) ? refresh() : lastRead();
  }

  /** It may lack appends that this handle has handed over. */
  TableMetadata lastRead() {
    return Objects.requireNonNull(version.get()).table();
  }

  @Override
  public TableMetadata refresh() {
    return version.accumulateAndGet(target.lane().refresh(), LoadedMetadata::orNewer).table();
  }

  /** Returns the table as it is after a transaction's steps. */
  TableMetadata commitSteps(TransactionSteps steps) {
    if (!steps.isEmpty()) {
      submit(steps);
    }
    // A read could fail, and the caller would take that for the commit's outcome.
    return lastRead();
  }

  @Override
  void submit(Change change) {
    commits.commit(List.of(partOf(change)), this::show);
  }

  /** Commits a job's load, after the job's submissions. */
  void commitLoad(Change change, JobRun run) {
    submissions.commit(partOf(change), run, this::show);
  }

  /** Commits without waiting. The result is made from a version that includes the change. */
  <T> CompletableFuture<T> enqueue(
      Change change, @Nullable JobRun run, Function<TableMetadata, T> result) {
    return submissions.submit(
        partOf(change), run, this::show, after -> result.apply(after.table()));
  }

  private CommitPart partOf(Change change) {
    return new CommitPart(target.lane(), change, target.files());
  }

  private void show(List<LoadedMetadata> versions) {
    LoadedMetadata shown = version.accumulateAndGet(versions.get(0), LoadedMetadata::orNewer);
    target
        .lane()
        .serverView()
        .filter(view -> view.tick() > versions.get(0).began())
        .map(view -> new Lag(view.tick(), !view.layout().equals(Layout.of(shown.table()))))
        .ifPresent(
            next ->
                lag.accumulateAndGet(
                    next, (one, other) -> one.tick() > other.tick() ? one : other));
  }

  private boolean isBehind(Lag known) {
    return Objects.requireNonNull(version.get()).began() < known.tick();
  }
}
