package dev.mooring.internal.commit;

import dev.mooring.internal.env.BackgroundTask;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.store.LoadedMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * Waits for a commit, and runs what follows it on the caller's thread, where it holds up nobody.
 */
public final class BlockingCommits {
  /** Reports and deletions are shared by a group, and a stuck one must not keep all its callers. */
  private static final Duration WAIT_FOR_SHARED_WORK = Duration.ofSeconds(10);

  /**
   * The cause of a clean failure after which the engine may still be using the caller's changes.
   */
  public static final class InterruptedWhileStaging extends InterruptedException {}

  private final Environment env;
  private final CommitLoop loop;

  public BlockingCommits(Environment env, CommitLoop loop) {
    this.env = env;
    this.loop = loop;
  }

  /** Returns a version that includes the change, once that is durable. */
  public LoadedMetadata commit(Lane lane, Change change, TableFiles files) {
    return commit(List.of(new CommitPart(lane, change, files)), versions -> {}).get(0);
  }

  /**
   * Commits all parts or none.
   *
   * @param parts in the order of their names
   * @param beforeListeners gets the new versions first, so that a listener finds its handle current
   */
  public List<LoadedMetadata> commit(
      List<CommitPart> parts, Consumer<List<LoadedMetadata>> beforeListeners) {
    return commit(new PendingCommit(env, parts), beforeListeners);
  }

  List<LoadedMetadata> commit(
      PendingCommit commit, Consumer<List<LoadedMetadata>> beforeListeners) {
    try {
      if (Thread.currentThread().isInterrupted()) {
        commit.outcome().completeExceptionally(notSent(commit, new InterruptedException()));
      } else {
        env.await(loop.submit(commit));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      giveUp(commit, e);
    }
    return finish(commit, beforeListeners);
  }

  /**
   * Commits a change just ahead of the next append, so that main moves only while its callers
   * expect it to. If none comes in time, or {@code hurry} is done, the change goes alone.
   */
  public void commitBeforeAppend(CommitPart part, Duration wait, CompletableFuture<?> hurry) {
    PendingCommit commit = new PendingCommit(env, List.of(part));
    if (!hurry.isDone() && part.lane().parked.compareAndSet(null, commit)) {
      env.awaitBriefly(CompletableFuture.anyOf(commit.outcome(), hurry), wait);
      loop.submitParked(part.lane());
      env.awaitUninterruptibly(commit.outcome());
      finish(commit, versions -> {});
    } else {
      commit(commit, versions -> {});
    }
  }

  /** Returns only if the commit has an outcome. */
  private void giveUp(PendingCommit commit, InterruptedException interrupt) {
    boolean neverSent = commit.cancel();
    commit.awaitFence();

    if (commit.outcome().isDone()
        || (neverSent && loop.withdraw(commit, notSent(commit, interrupt)))) {
      return;
    }
    env.executeAfter(
        commit.outcome(), new BackgroundTask<>(env, () -> finish(commit, versions -> {})));
    // The swap that is under way is on a base that was read before now, and no other follows it.
    throw neverSent
        ? notSent(commit, new InterruptedWhileStaging())
        : new CommitStateUnknownException(
            "Interrupted while committing to " + names(commit), interrupt);
  }

  /** Runs what follows a commit that has its outcome, and returns or throws that. */
  List<LoadedMetadata> finish(
      PendingCommit commit, Consumer<List<LoadedMetadata>> beforeListeners) {
    Throwable failure = commit.outcome().handle((receipt, error) -> error).getNow(null);
    PendingCommit.Receipt receipt = failure == null ? commit.outcome().getNow(null) : null;
    if (receipt != null) {
      beforeListeners.accept(receipt.versions());
      receipt.afterCommit().run();
    }
    if (!(failure instanceof CommitStateUnknownException)) {
      for (CommitPart part : commit.parts()) {
        Throwables.runOrWarn(
            part.change()::release,
            "Cannot delete the unused files of a commit to {}",
            part.lane().name());
      }
    }
    env.awaitBriefly(commit.backgroundWork(), WAIT_FOR_SHARED_WORK);
    if (failure != null) {
      loop.reportFailure(commit, names(commit), failure);
      throw Throwables.unchecked(failure);
    }
    return Objects.requireNonNull(receipt).versions();
  }

  private static CommitFailedException notSent(PendingCommit commit, InterruptedException cause) {
    return new CommitFailedException(
        cause, "Interrupted before committing to %s. Nothing was committed", names(commit));
  }

  private static String names(PendingCommit commit) {
    return commit.lanes().stream()
        .map(lane -> lane.name().toString())
        .collect(Collectors.joining(", "));
  }
}
