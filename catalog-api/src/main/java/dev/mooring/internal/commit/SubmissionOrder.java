package dev.mooring.internal.commit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a lane's unanswered commits must apply before which: each thread's submissions form a
 * sequence, and so do each job's. The queue's order alone would not do, since commits are set
 * aside, go again, and are merged into earlier ones.
 */
final class SubmissionOrder {
  /** A sequence is named by its thread, or by its job's name. */
  private record Place(long number, List<Object> sequences, @Nullable JobRun run) {}

  private final Map<PendingCommit, Place> places = new HashMap<>();
  private final Map<Object, NavigableMap<Long, PendingCommit>> sequences = new HashMap<>();
  private long count;

  /** Puts a submission behind its thread's and its job's. It is cancelled if its run has ended. */
  synchronized void add(PendingCommit commit, @Nullable JobRun run) {
    Thread thread = Thread.currentThread();
    place(commit, run == null ? List.of(thread) : List.of(thread, run.job()), run);
  }

  /** The same for a job's blocking commit. Returns false if it has nothing to wait for or fear. */
  synchronized boolean addIfBehind(PendingCommit commit, JobRun run) {
    boolean isBehind = sequences.containsKey(run.job()) || run.refusal() != null;
    if (isBehind) {
      place(commit, List.of(run.job()), run);
    }
    return isBehind;
  }

  private void place(PendingCommit commit, List<Object> names, @Nullable JobRun run) {
    Place place = new Place(++count, names, run);
    places.put(commit, place);
    names.forEach(
        name -> sequences.computeIfAbsent(name, absent -> new TreeMap<>()).put(count, commit));
    cancelIfEnded(commit, run);
  }

  /** The unanswered commits that directly precede this one. */
  synchronized List<PendingCommit> before(PendingCommit commit) {
    Place place = places.get(commit);
    return place == null
        ? List.of()
        : place.sequences().stream()
            .flatMap(name -> Stream.ofNullable(sequence(name).lowerEntry(place.number())))
            .map(Map.Entry::getValue)
            .toList();
  }

  /** Ends a failed submission's run, and cancels its job's later commits, which it returns. */
  synchronized List<PendingCommit> fail(PendingCommit commit, Throwable cause) {
    Place place = places.get(commit);
    JobRun run = place == null ? null : place.run();
    if (place == null || run == null) {
      return List.of();
    }
    run.end(cause);
    forgetRun(commit);
    List<PendingCommit> later =
        List.copyOf(sequence(run.job()).tailMap(place.number(), false).values());
    for (PendingCommit each : later) {
      JobRun its = Objects.requireNonNull(places.get(each)).run();
      if (its != null) {
        its.end(cause);
        cancelIfEnded(each, its);
      }
    }
    return later;
  }

  synchronized void remove(PendingCommit commit) {
    Place place = Objects.requireNonNull(places.remove(commit));
    for (Object name : place.sequences()) {
      sequence(name).remove(place.number());
      sequences.remove(name, Map.of());
    }
  }

  /** Its failure is dealt with, and must not reach a new run that queues behind it. */
  private void forgetRun(PendingCommit commit) {
    places.computeIfPresent(commit, (same, old) -> new Place(old.number(), old.sequences(), null));
  }

  private NavigableMap<Long, PendingCommit> sequence(Object name) {
    return Objects.requireNonNull(sequences.get(name));
  }

  private void cancelIfEnded(PendingCommit commit, @Nullable JobRun run) {
    RuntimeException refusal = run == null ? null : run.refusal();
    if (refusal != null) {
      commit.cancel(refusal);
      forgetRun(commit);
    }
  }
}
