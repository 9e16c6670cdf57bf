package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The commits that wait, in one line for each lane. First come, first served, so that appends
 * cannot starve a schema change. A commit to several tables joins all their lines at one instant,
 * and is served when it heads them all, so two such commits never wait for each other. A submission
 * lets others pass while one that must apply before it is set aside.
 */
final class CommitQueue {
  private static final int LARGEST_GROUP = 256;

  /** Writers that were just answered tend to come straight back, and are worth a short wait. */
  private static final Duration GATHERING = Duration.ofMillis(3);

  /** A large group takes longer, above all if one thread submits it. */
  private static final Duration GATHERING_EACH = Duration.ofNanos(50_000);

  /** One lane's share of the queue, guarded by the queue's monitor. */
  static final class Line {
    private final Deque<PendingCommit> waiting = new ArrayDeque<>();
    private CompletableFuture<Boolean> gathered = new CompletableFuture<>();
    private boolean served;
    private int expected;
    private int largestGroup = LARGEST_GROUP;
  }

  private final Environment env;
  private final Grouping grouping;

  CommitQueue(Environment env, Grouping grouping) {
    this.env = env;
    this.grouping = grouping;
  }

  synchronized void add(PendingCommit commit) {
    for (Lane lane : commit.lanes()) {
      if (commit.isMaintenance()) {
        lane.line.waiting.addFirst(commit);
      } else {
        lane.line.waiting.addLast(commit);
      }
      if (lane.line.waiting.size() >= lane.line.expected) {
        lane.line.gathered.complete(true);
      }
    }
  }

  /** Puts a commit that must go again at the head. Only while its lanes are served. */
  synchronized void addFirst(PendingCommit commit) {
    commit.lanes().forEach(lane -> lane.line.waiting.addFirst(commit));
  }

  /** Returns false if it is not waiting. */
  synchronized boolean remove(PendingCommit commit) {
    return commit.lanes().stream().filter(lane -> lane.line.waiting.remove(commit)).count() > 0;
  }

  synchronized int lengthAt(Lane lane) {
    return lane.line.waiting.size();
  }

  synchronized List<PendingCommit> waitingIn(Lane lane) {
    return List.copyOf(lane.line.waiting);
  }

  /** The lanes of this one's first commit, if all are ready. The caller must then serve them. */
  synchronized Optional<List<Lane>> claim(Lane lane) {
    if (lane.line.served) {
      return Optional.empty();
    }
    Optional<List<Lane>> ready =
        head(lane, Set.of())
            .map(PendingCommit::lanes)
            .filter(
                lanes ->
                    next(lanes).isPresent() && lanes.stream().noneMatch(each -> each.line.served));
    ready.ifPresent(lanes -> lanes.forEach(each -> each.line.served = true));
    return ready;
  }

  synchronized void release(List<Lane> lanes) {
    lanes.forEach(lane -> lane.line.served = false);
  }

  /** The commit that heads all these lanes, if it needs no others. */
  synchronized Optional<PendingCommit> next(List<Lane> lanes) {
    return next(lanes, Set.of());
  }

  private static Optional<PendingCommit> next(List<Lane> lanes, Set<PendingCommit> taken) {
    return head(lanes.get(0), taken)
        .filter(first -> first.lanes().equals(lanes))
        .filter(
            first ->
                lanes.stream().skip(1).allMatch(lane -> head(lane, taken).orElse(null) == first));
  }

  /** The first in a line that waits for no commit but those already taken. */
  private static Optional<PendingCommit> head(Lane lane, Set<PendingCommit> taken) {
    return lane.line.waiting.stream()
        .filter(commit -> taken.containsAll(commit.predecessors()))
        .findFirst();
  }

  /** The next group, which is empty if everyone has withdrawn. */
  synchronized List<PendingCommit> take(List<Lane> lanes) {
    List<PendingCommit> group = new ArrayList<>();
    Set<PendingCommit> taken = new HashSet<>();
    int largest = grouping == Grouping.OFF ? 1 : lanes.get(0).line.largestGroup;
    while (group.size() < largest) {
      PendingCommit next = next(lanes, taken).orElse(null);
      if (next == null
          || !(group.isEmpty() || (group.get(0).isGroupable() && next.isGroupable()))) {
        break;
      }
      remove(next);
      group.add(next);
      taken.add(next);
    }
    return group;
  }

  /** After a win, and before its callers are answered: counts the writers that are about. */
  synchronized void won(Lane lane, int groupSize) {
    Line line = lane.line;
    line.largestGroup = Math.min(LARGEST_GROUP, line.largestGroup * 2);
    line.expected =
        grouping == Grouping.OFF ? 1 : Math.min(groupSize + line.waiting.size(), line.largestGroup);
  }

  /** A group that takes longer to build than a steady rival takes to commit would never win. */
  synchronized void takeFewer(Lane lane, int groupSize) {
    lane.line.largestGroup = Math.max(1, groupSize / 4);
  }

  /** Waits briefly for as many writers as were last about. */
  void gather(Lane lane) {
    CompletableFuture<Boolean> gathered = new CompletableFuture<>();
    boolean complete;
    Duration wait;
    synchronized (this) {
      lane.line.gathered = gathered;
      complete = lane.line.waiting.size() >= lane.line.expected;
      wait = Collections.max(List.of(GATHERING, GATHERING_EACH.multipliedBy(lane.line.expected)));
    }
    if (!complete) {
      env.awaitBriefly(gathered, wait);
    }
    synchronized (this) {
      lane.line.expected = 0;
    }
  }
}
