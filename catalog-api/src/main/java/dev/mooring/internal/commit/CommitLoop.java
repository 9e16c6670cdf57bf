package dev.mooring.internal.commit;

import dev.mooring.internal.env.BoundedExecutor;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.handover.HandedAppend;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.MoveWrite;
import dev.mooring.internal.write.StoreWrite;
import dev.mooring.internal.write.StoreWriter;
import dev.mooring.internal.write.SwapFigures;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/**
 * The one loop behind every commit: to a table, to several tables, to a view, or of a new one.
 *
 * <pre>
 * queue → wait for a turn → read the base → stage → upload → swap and settle → answer
 *   ▲                                                              │
 *   └────────────────────── a rival was first ─────────────────────┘
 * </pre>
 *
 * <p>It runs on its own threads, out of reach of any caller's interrupt, and runs none of the
 * user's callbacks: see {@link Stager} and {@link BlockingCommits}.
 */
public final class CommitLoop {
  private static final int LANES_AT_ONCE = 256;

  /** A conflict on an unmoved table may be due to a rival that is not done yet. */
  private static final int TRIES_OF_SEVERAL_SNAPSHOTS = 8;

  private final Environment env;
  private final StoreClient store;
  private final StoreWriter writer;
  private final MaintenanceSettings maintenance;
  private final Optional<Grouping> chosenGrouping;
  private final Chaining chaining = new Chaining();
  private final RetryPolicy retries;
  private final CommitQueue queue;
  private final Courier courier;
  private final BoundedExecutor servers;
  private volatile CommitObserver observer = (part, table, metadataBytes) -> {};

  public CommitLoop(
      Environment env,
      StoreClient store,
      StoreWriter writer,
      MaintenanceSettings maintenance,
      Settings settings) {
    this.env = env;
    this.store = store;
    this.writer = writer;
    this.maintenance = maintenance;
    this.chosenGrouping = Grouping.of(settings);
    this.retries = RetryPolicy.of(settings);
    this.queue = new CommitQueue(env, chosenGrouping.orElse(Grouping.CHAIN));
    this.courier = new Courier(env, store, writer, maintenance);
    this.servers = new BoundedExecutor(env, LANES_AT_ONCE);
  }

  /** Maintenance commits through this loop, so it cannot exist before it. */
  public void observeWith(CommitObserver chosen) {
    observer = chosen;
  }

  /** Any failure but a {@link CommitStateUnknownException} means that nothing was committed. */
  CompletableFuture<PendingCommit.Receipt> submit(PendingCommit commit) {
    try {
      // While closing, callbacks run on the lane's thread, where one that queued would wait for
      // itself.
      store.checkOpen();
    } catch (IllegalStateException closed) {
      commit.outcome().completeExceptionally(closed);
      return commit.outcome();
    }
    if (commit.parts().get(0).change().appendsToMain()) {
      submitParked(commit.lanes().get(0));
    }
    enqueue(commit);
    return commit.outcome();
  }

  /** Submits the commit that waits there for an append, if one does. */
  @SuppressWarnings("FutureReturnValueIgnored")
  void submitParked(Lane lane) {
    Optional.ofNullable(lane.parked.getAndSet(null)).ifPresent(this::submit);
  }

  private void enqueue(PendingCommit commit) {
    if (!commit.lanes().get(0).gap.admit(commit, queue::addFirst)) {
      queue.add(commit);
    }
    serveIfReady(commit.lanes());
  }

  /** Takes a commit out of the queue, and fails it. Returns false if it is not waiting there. */
  boolean withdraw(PendingCommit commit, RuntimeException failure) {
    boolean wasWaiting = queue.remove(commit);
    if (wasWaiting) {
      commit.outcome().completeExceptionally(failure);
      serveIfReady(commit.lanes());
    }
    return wasWaiting;
  }

  /** Reports, on this thread, a commit's failure that no write's report has told of. */
  void reportFailure(PendingCommit commit, String names, Throwable failure) {
    if (!commit.isReported() && !commit.isMaintenance()) {
      writer
          .reports()
          .unsent(
              "commit to " + names,
              commit.lanes().stream().map(Lane::name).toList(),
              SwapFigures.unsent(List.of(commit.elapsed()), queue.lengthAt(commit.lanes().get(0))),
              failure);
    }
  }

  void serveIfReady(List<Lane> lanes) {
    lanes.forEach(
        lane -> queue.claim(lane).ifPresent(ready -> servers.execute(() -> serve(ready))));
  }

  /** Serves one lane while commits come for it, or several lanes for one attempt. */
  private void serve(List<Lane> lanes) {
    try {
      boolean fillsGap = false;
      do {
        // Iceberg sets the interrupt flag on some I/O errors. It must not stop the next attempt.
        Thread.interrupted();
        Predicate<PendingCommit> isMadeHere = Predicate.not(courier::takes);
        if (!fillsGap) {
          queue.next(lanes).filter(isMadeHere).ifPresent(CommitLoop::awaitPace);
        }
        queue.next(lanes).filter(isMadeHere).ifPresent(this::awaitTurns);
        List<PendingCommit> group = queue.take(lanes);
        Duration pause;
        try {
          Grouping grouping = groupingAt(lanes.get(0));
          List<PendingCommit> wanted = group.stream().filter(CommitLoop::isStillWanted).toList();
          pause =
              !wanted.isEmpty() && courier.takes(wanted.get(0))
                  ? handOver(wanted, grouping)
                  : attempt(chaining.admit(wanted, grouping), grouping);
        } finally {
          answerOrRequeue(group);
        }
        fillsGap = lanes.get(0).gap.await();
        if (!fillsGap) {
          lanes.forEach(lane -> lane.turns.passIfOver());
          env.sleep(pause);
          queue.gather(lanes.get(0));
        }
      } while (lanes.size() == 1 && !servers.hasBacklog() && queue.next(lanes).isPresent());
    } finally {
      lanes.forEach(lane -> lane.turns.pass());
      queue.release(lanes);
      serveIfReady(lanes);
    }
  }

  private Grouping groupingAt(Lane lane) {
    return chosenGrouping.orElseGet(
        () ->
            maintenance.ifEnabled(lane.latest().metadata()).isPresent()
                ? Grouping.MERGE
                : Grouping.CHAIN);
  }

  private static void awaitPace(PendingCommit next) {
    if (!next.isMaintenance() && next.losses() == 0) {
      next.lanes().forEach(lane -> lane.pacer.await(lane.turns::pass));
    }
  }

  /** A commit to several tables takes only the turns that it has proved to need, in name order. */
  private void awaitTurns(PendingCommit next) {
    next.parts()
        .forEach(
            part -> part.lane().turns.await(part, next.losses() > 0, next.parts().size() == 1));
  }

  private static boolean isStillWanted(PendingCommit commit) {
    if (commit.isCancelled()) {
      commit.fail(commit.cancellation());
      return false;
    }
    return true;
  }

  /** In place of an attempt. The server does the pacing, and needs no turn of ours. */
  private Duration handOver(List<PendingCommit> group, Grouping grouping) {
    Lane lane = group.get(0).lanes().get(0);
    HandedAppend.Sharing unmerged =
        chosenGrouping.isPresent() ? HandedAppend.Sharing.NEVER : HandedAppend.Sharing.OPEN;
    try {
      lane.turns.pass();
      courier.carry(
          group,
          grouping == Grouping.MERGE ? HandedAppend.Sharing.WANTED : unmerged,
          () -> queue.lengthAt(lane));
      queue.won(lane, (int) group.stream().filter(PendingCommit::hasSucceeded).count());
    } catch (Throwable failure) {
      failUnsent(group, failure);
    }
    return Duration.ZERO;
  }

  /**
   * Decides the outcome of as many commits as it can. Returns how long to pause before the next.
   */
  private Duration attempt(List<PendingCommit> group, Grouping grouping) {
    if (group.isEmpty()) {
      return Duration.ZERO;
    }
    CommitAttempt attempt = new CommitAttempt(env, maintenance, group);
    try {
      attempt.readBases();
      for (GroupMember member : GroupMember.of(group, grouping)) {
        if (attempt.isReadyFor(member) && !stage(attempt, member)) {
          return lost(attempt, group);
        }
      }
      if (attempt.staged.isEmpty()) {
        return Duration.ZERO;
      }
      StoreWrite write = attempt.writeMetadata(store);
      if (!attempt.awaitFiles() || !attempt.prepareToSend()) {
        return Duration.ZERO;
      }
      Optional<Outcome.Applied> applied = swap(attempt, write);
      if (applied.isEmpty()) {
        return lost(attempt, group);
      }
      won(attempt, applied.get());
    } catch (Throwable failure) {
      failed(attempt, group, failure);
    } finally {
      attempt.discardUnlessKept();
    }
    return Duration.ZERO;
  }

  /** Returns false if another process has expired the base's files, which is only a lost race. */
  private boolean stage(CommitAttempt attempt, GroupMember member) {
    try {
      member.stage(attempt.tips()).ifPresent(results -> attempt.add(member, results));
    } catch (Throwable failure) {
      Thread.interrupted();
      if (Throwables.isMissingFile(failure)
          && attempt.drafts.stream()
              .anyMatch(draft -> draft.part.lane().hasMovedFrom(draft.base))) {
        return false;
      }
      if (attempt.staged.isEmpty()) {
        member.fail(failure);
        if (failure instanceof CommitFailedException && attempt.drafts.size() == 1) {
          CommitPart part = attempt.drafts.get(0).part;
          part.lane().refused(part.change());
        }
      } else {
        attempt.provisionalFailures.put(member, failure);
      }
    }
    return true;
  }

  /** Empty if a rival was first. */
  private Optional<Outcome.Applied> swap(CommitAttempt attempt, StoreWrite write) {
    Duration timeout =
        Collections.max(
            attempt.drafts.stream()
                .map(draft -> writer.settleTimeout(draft.base.metadata()))
                .toList());
    SwapFigures figures = attempt.figures(queue.lengthAt(attempt.drafts.get(0).part.lane()));
    Thread.interrupted();
    try {
      Optional<Outcome.Applied> applied =
          writer.send(write, figures, timeout, attempt::inBackground);
      applied.ifPresent(proof -> attempt.keepFiles());
      return applied;
    } catch (RuntimeException | Error e) {
      if (e instanceof CommitStateUnknownException || e instanceof Error) {
        attempt.keepFiles();
      }
      if (writer.reports().hasReported(e)) {
        attempt.carried().forEach(PendingCommit::markReported);
      }
      throw e;
    }
  }

  private void won(CommitAttempt attempt, Outcome.Applied applied) {
    int size = attempt.carried().size();
    chaining.won(attempt);
    // A swap of several tables returns no pointers, and a managed store's files are unknown then.
    boolean several = attempt.drafts.size() > 1;
    boolean hasCallers = !attempt.carried().get(0).isMaintenance();
    List<LoadedMetadata> versions = new ArrayList<>();
    for (CommitAttempt.Draft draft : attempt.drafts) {
      Lane lane = draft.part.lane();
      lane.turns.won();
      queue.won(lane, several || !hasCallers ? 0 : size);
      LoadedMetadata version =
          draft.write == null || (several && store.isManaged())
              ? draft.base
              : lane.learnCommitted(
                  draft.base,
                  draft.write.result(several ? new Outcome.Applied(Optional.empty()) : applied),
                  size);
      versions.add(version);
      draft.part.change().senderSnapshotId().ifPresent(id -> lane.gap.won(version.location()));
      attempt.tidyMetadataFolder(draft, version, store);
      if (hasCallers && draft.write instanceof MoveWrite && draft.tip.kind() == Kind.TABLE) {
        Throwables.runOrWarn(
            () -> maintain(draft),
            "Committed to {}, but what follows a commit failed",
            lane.name());
      }
    }
    attempt.staged.forEach(
        (member, results) -> member.succeed(results, versions, attempt::inBackground));
    attempt.provisionalFailures.forEach(GroupMember::fail);
  }

  private void maintain(CommitAttempt.Draft draft) {
    draft.part.lane().pacer.won(draft.tip, maintenance.ifEnabled(draft.tip));
    observer.committed(draft.part, draft.tip.asTable(), draft.metadataFile.writtenBytes());
  }

  /**
   * Rule 10: the commits go again, unless their limits are spent. Returns the pause before that.
   */
  private Duration lost(CommitAttempt attempt, List<PendingCommit> group) {
    List<CommitAttempt.Draft> overtaken =
        attempt.drafts.stream().filter(CommitAttempt.Draft::wasOvertaken).toList();
    List<CommitAttempt.Draft> contested = overtaken.isEmpty() ? attempt.drafts : overtaken;
    boolean tooManySnapshots =
        overtaken.isEmpty() && attempt.drafts.stream().anyMatch(chaining::explainsLoss);
    if (tooManySnapshots && attempt.staged.size() > 1) {
      // That was no race, and counts against nobody.
      return Duration.ZERO;
    }
    Optional<RuntimeException> objection =
        overtaken.isEmpty() ? attempt.objection() : Optional.empty();
    Lane first = contested.get(0).part.lane();
    RetryPolicy policy = retries.with(contested.get(0).base.metadata().properties());
    List<String> locations = attempt.drafts.stream().map(draft -> draft.base.location()).toList();
    for (PendingCommit commit : group) {
      // Conflicts that no rival's commit explains are not a race, and will not end by themselves.
      Duration unexplained = commit.lose(locations);
      if (unexplained.compareTo(store.retryTimeout()) > 0
          || (tooManySnapshots && commit.losses() >= TRIES_OF_SEVERAL_SNAPSHOTS)) {
        String what = "commit to " + first.name() + ", which nobody else is changing";
        commit.fail(objection.orElseGet(() -> CatalogErrors.gaveUp(store, what)));
      }
      policy
          .refusal(first.name(), commit.losses(), commit.elapsed())
          .ifPresent(spent -> commit.fail(objection.orElse(spent)));
    }
    if (MoveWrite.renameMayHideSuccess(attempt.moves)) {
      attempt.keepFiles();
      group.forEach(commit -> commit.parts().forEach(part -> part.change().lostSightOfTable()));
    }
    int lossesInARow = 0;
    for (CommitAttempt.Draft draft : contested) {
      if (draft.write instanceof MoveWrite move) {
        draft.part.lane().learn(move.latest());
      }
      lossesInARow = Math.max(lossesInARow, draft.part.lane().turns.lost());
    }
    // One lost race is chance.
    if (lossesInARow > 1 && attempt.drafts.size() == 1) {
      queue.takeFewer(first, group.size());
    }
    return group.stream().allMatch(PendingCommit::isDecided)
        ? Duration.ZERO
        : policy.pauseAfter(env, lossesInARow);
  }

  private void failed(CommitAttempt attempt, List<PendingCommit> group, Throwable failure) {
    if (attempt.mayHaveApplied()) {
      Throwable unknown =
          failure instanceof CommitStateUnknownException
              ? failure
              : new CommitStateUnknownException(failure);
      attempt.carried().forEach(commit -> commit.fail(unknown));
    } else {
      failUnsent(group, failure);
    }
  }

  private void failUnsent(List<PendingCommit> group, Throwable failure) {
    group.forEach(commit -> commit.fail(failure));
    if (failure instanceof ServiceUnavailableException outage) {
      // Those who have waited as long in the queue need not wait the outage out again.
      group.get(0).lanes().stream()
          .flatMap(lane -> queue.waitingIn(lane).stream())
          .filter(commit -> commit.elapsed().compareTo(store.retryTimeout()) >= 0)
          .forEach(commit -> withdraw(commit, outage));
    }
  }

  /** A slow commit goes to the back, so that it cannot keep the others waiting again and again. */
  private void answerOrRequeue(List<PendingCommit> group) {
    Deque<PendingCommit> decided = new ArrayDeque<>();
    for (int i = group.size() - 1; i >= 0; i--) {
      PendingCommit commit = group.get(i);
      if (commit.stager().wasSetAside()) {
        env.executeAfter(commit.stager().idle(), () -> answerOr(commit, this::enqueue));
      } else if (commit.isDecided()) {
        decided.addFirst(commit);
      } else {
        answerOr(commit, queue::addFirst);
      }
    }
    // In their order, so that a job hears first of the failure that caused the others.
    decided.forEach(PendingCommit::answerIfDecided);
  }

  private static void answerOr(PendingCommit commit, Consumer<PendingCommit> requeue) {
    if (!commit.answerIfDecided()) {
      requeue.accept(commit);
    }
  }
}
