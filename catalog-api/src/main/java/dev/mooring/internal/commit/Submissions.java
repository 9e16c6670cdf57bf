package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Relay;
import dev.mooring.internal.store.LoadedMetadata;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/**
 * Commits for callers who do not wait. What a blocking caller would do after its answer runs on a
 * {@link Relay}, and so do the callbacks of the futures.
 */
public final class Submissions {
  private static final Duration WAIT_AT_CLOSE = Duration.ofSeconds(10);

  private final Environment env;
  private final CommitLoop loop;
  private final BlockingCommits blocking;
  private final Relay relay;
  private final Set<Submission<?>> underWay = new LinkedHashSet<>();
  private boolean closed;

  public Submissions(Environment env, CommitLoop loop, BlockingCommits blocking) {
    this.env = env;
    this.loop = loop;
    this.blocking = blocking;
    this.relay = new Relay(env);
  }

  /**
   * Queues a commit, once its table has room for it.
   *
   * @param beforeListeners gets the new version first, so that a listener finds its handle current
   * @param result makes the future's value from that version
   */
  public <T> CompletableFuture<T> submit(
      CommitPart part,
      @Nullable JobRun run,
      Consumer<List<LoadedMetadata>> beforeListeners,
      Function<LoadedMetadata, T> result) {
    Submission<T> submission = new Submission<>(part, beforeListeners, result);
    Lane lane = part.lane();
    if (!submission.awaitRoom()) {
      submission.refuse(
          run,
          new CommitFailedException(
              new InterruptedException(),
              "Interrupted while waiting to submit to %s. Nothing was committed",
              lane.name()));
    } else if (!accept(submission)) {
      lane.undecided.leave();
      submission.leaveUnanswered();
      submission.refuse(run, closedAt(lane));
    } else {
      submission.start(run);
    }
    return submission.future;
  }

  /** A job's blocking commit, which goes behind that job's submissions and fails if one does. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void commit(CommitPart part, JobRun run, Consumer<List<LoadedMetadata>> beforeListeners) {
    PendingCommit commit = new PendingCommit(env, List.of(part));
    if (part.lane().order.addIfBehind(commit, run)) {
      commit.outcome().whenComplete((receipt, failure) -> letLaterOnesGo(commit));
    }
    blocking.commit(commit, beforeListeners);
  }

  /** Refuses new submissions, waits a while for the others, and gives up on those that are left. */
  public void close() {
    List<Submission<?>> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(underWay);
    }
    CompletableFuture<?> all =
        CompletableFuture.allOf(
            open.stream().map(each -> each.answering).toArray(CompletableFuture<?>[]::new));
    if (!env.awaitBriefly(all, WAIT_AT_CLOSE)) {
      // All at once, so that no deadline is put off while another is waited for.
      open.forEach(each -> each.commit.cancel(closedAt(each.lane)));
      open.forEach(Submission::abandon);
    }
  }

  private synchronized boolean accept(Submission<?> submission) {
    return !closed && underWay.add(submission);
  }

  private synchronized void forget(Submission<?> submission) {
    underWay.remove(submission);
  }

  private void letLaterOnesGo(PendingCommit commit) {
    commit.lanes().get(0).order.remove(commit);
    loop.serveIfReady(commit.lanes());
  }

  private static IllegalStateException closedAt(Lane lane) {
    return new IllegalStateException(
        "Cannot commit to " + lane.name() + ": its catalog is closed. Nothing was committed");
  }

  /** The caller's future. Cancelling it succeeds only if the commit will never apply. */
  private static final class CommitFuture<T> extends CompletableFuture<T> {
    /** Null once it is answered, so that a caller who keeps it keeps no table metadata alive. */
    private volatile @Nullable Submission<?> submission;

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      Submission<?> open = submission;
      return (open != null && open.cancel()) ? super.cancel(mayInterruptIfRunning) : isCancelled();
    }
  }

  /** One commit, from the wait for room to the answer. */
  private final class Submission<T> {
    private final CommitFuture<T> future = new CommitFuture<>();
    private final Lane lane;
    private final PendingCommit commit;
    private final Consumer<List<LoadedMetadata>> beforeListeners;
    private final Function<LoadedMetadata, T> result;

    /** A callback waits only for the lane, since the answers that would make room wait for it. */
    private final boolean fromCallback = relay.isCaller();

    /** Done just before the future is, whose callbacks may take any time. */
    private final CompletableFuture<Boolean> answering = new CompletableFuture<>();

    Submission(
        CommitPart part,
        Consumer<List<LoadedMetadata>> beforeListeners,
        Function<LoadedMetadata, T> result) {
      this.lane = part.lane();
      this.commit = new PendingCommit(env, List.of(part));
      this.beforeListeners = beforeListeners;
      this.result = result;
    }

    /** Returns false if interrupted. */
    boolean awaitRoom() {
      if (!fromCallback && !lane.unanswered.enter()) {
        return false;
      }
      boolean entered = lane.undecided.enter();
      if (!entered) {
        leaveUnanswered();
      }
      return entered;
    }

    void leaveUnanswered() {
      if (!fromCallback) {
        lane.unanswered.leave();
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void start(@Nullable JobRun run) {
      future.submission = this;
      lane.order.add(commit, run);
      commit.outcome().whenComplete((receipt, failure) -> ended(failure));
      loop.submit(commit);
    }

    void refuse(@Nullable JobRun run, RuntimeException why) {
      if (run != null) {
        run.end(why);
      }
      commit.outcome().completeExceptionally(why);
      answer();
    }

    boolean cancel() {
      if (future.isDone()
          || !commit.cancelIfUnsent(
              new CancellationException("The commit to " + lane.name() + " was cancelled"))) {
        return false;
      }
      List<PendingCommit> later = lane.order.fail(commit, commit.cancellation());
      withdraw(List.of(commit));
      withdraw(later);
      return true;
    }

    /** Tells the caller now, since the lane would soon have no other thread to do that on. */
    void abandon() {
      RuntimeException why = closedAt(lane);
      boolean neverSent = commit.cancel(why);
      commit.awaitFence();
      if (!commit.outcome().isDone()) {
        Throwable told =
            neverSent
                ? why
                : new CommitStateUnknownException("Closed while committing to " + lane.name(), why);
        relay.execute(() -> future.completeExceptionally(told));
      }
    }

    /** Mostly runs on the lane's thread. */
    private void ended(@Nullable Throwable failure) {
      List<PendingCommit> later = failure == null ? List.of() : lane.order.fail(commit, failure);
      relay.execute(
          () -> {
            leaveUnanswered();
            answer();
          });
      lane.undecided.leave();
      withdraw(later);
      letLaterOnesGo(commit);
    }

    private void withdraw(List<PendingCommit> cancelled) {
      cancelled.forEach(each -> loop.withdraw(each, each.cancellation()));
    }

    private void answer() {
      Runnable tell;
      try {
        T value = result.apply(blocking.finish(commit, beforeListeners).get(0));
        tell = () -> future.complete(value);
      } catch (Throwable failure) {
        tell = () -> future.completeExceptionally(failure);
      }
      future.submission = null;
      forget(this);
      answering.complete(true);
      tell.run();
    }
  }
}
