package dev.mooring.simulation.workload;

import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.Range;
import dev.mooring.simulation.judge.Call;
import dev.mooring.simulation.judge.Rule;
import dev.mooring.simulation.judge.Violation;
import dev.mooring.simulation.model.Batch;
import dev.mooring.simulation.model.Row;
import dev.mooring.simulation.model.Version;
import dev.mooring.simulation.world.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.SnapshotAncestryValidator;

/** One thread submits a few commits, perhaps cancels one, and only then waits for them. */
final class SubmitOperations {
  private record Submitted(Call call, CompletableFuture<?> future, CompletableFuture<?> heard) {}

  private final Session session;
  private final Handle handle;
  private final String jobName;
  private final LoadJob job;
  private final Map<String, Long> positions;
  private final List<Submitted> submitted = new ArrayList<>();
  private long lastBatch;

  private SubmitOperations(Session session, Handle handle) {
    this.session = session;
    this.handle = handle;
    this.jobName = session.dice.pick(Edit.JOBS);
    this.job = LoadJob.of(handle.table(), jobName);
    this.positions = PositionOperations.positionsIn(handle.look(), jobName);
    this.lastBatch = handle.look().counts().getOrDefault(jobName, Batch.NONE);
  }

  static void any(Session session) {
    session.handle().ifPresent(handle -> new SubmitOperations(session, handle).run());
  }

  private void run() {
    int kind = session.dice.between(0, 2);
    List<Function<Edit, CompletableFuture<?>>> kinds =
        List.of(this::plain, this::batch, this::ranges);
    for (int left = session.dice.between(2, 4); left > 0; left--) {
      submit(kinds.get(kind));
      if (session.dice.chance(0.3)) {
        session.client.step();
      }
    }
    if (session.dice.chance(0.3)) {
      session.client.step();
      Submitted chosen = session.dice.pick(submitted);
      chosen.call().describe(chosen.future().cancel(true) ? "cancelled" : "not cancelled");
    }
    ((Instance) session.client)
        .waitUntil(() -> submitted.stream().allMatch(each -> each.heard().isDone()));
    if (kind > 0) {
      checkNoneFollowsAFailure();
    }
  }

  private void submit(Function<Edit, CompletableFuture<?>> how) {
    Call call = session.workload.judge.history().begin(session.client.node());
    call.describe("submit to " + Commits.nameOf(handle.table()));
    submitted.forEach(earlier -> earlier.call().precedes(call));
    CompletableFuture<?> future = how.apply(Edit.direct(session, call, handle));
    CompletableFuture<?> heard =
        future.whenComplete(
            (value, failure) -> {
              if (value instanceof Boolean loaded) {
                call.answerChanged(loaded);
              }
              if (failure == null) {
                handle.read().ifPresent(call::leavesHandleAt);
              }
              session.end(call, failure);
              session.client.runUserCode("a future's callback");
            });
    submitted.add(new Submitted(call, future, heard));
  }

  private CompletableFuture<?> plain(Edit edit) {
    Row row = edit.newRow();
    String branch = edit.anyBranch();
    edit.expect(
        "append " + row + " on " + branch,
        draft -> draft.commit(branch, null, rows -> rows.add(row)));
    return Mooring.submit(appendOf(edit, row).toBranch(branch));
  }

  private CompletableFuture<?> batch(Edit edit) {
    lastBatch = Math.max(1, lastBatch + edit.dice.pick(List.of(0, 1, 1, 1, 1, 2)));
    Batch batch = new Batch(jobName, lastBatch);
    Row row = edit.newRow();
    edit.expect(
        "append " + row + " as " + batch,
        draft -> {
          if (!draft.hasLoaded(batch, Version.MAIN)) {
            draft.commit(Version.MAIN, batch, rows -> rows.add(row));
          }
        });
    return job.submit(batch.number(), appendOf(edit, row));
  }

  private CompletableFuture<?> ranges(Edit edit) {
    Map<String, Range> ranges = PositionOperations.draw(edit.dice, positions);
    ranges.forEach((source, range) -> positions.merge(source, range.to(), Math::max));
    Row row = edit.newRow();
    PositionOperations.expectLoad(edit, jobName, ranges, row);
    return job.submit(ranges, appendOf(edit, row));
  }

  /** Some have a snapshot of their own, and some a validator, which may get them set aside. */
  private AppendFiles appendOf(Edit edit, Row row) {
    AppendFiles append = edit.table.newFastAppend().appendFile(edit.files.fileOf(row));
    SnapshotAncestryValidator validator =
        ancestors -> {
          session.workload.validating.add(Thread.currentThread());
          try {
            session.client.runUserCode("a validator");
          } finally {
            session.workload.validating.remove(Thread.currentThread());
          }
          return true;
        };
    return switch (edit.dice.between(0, 6)) {
      case 0 -> append.set("note", "its own");
      case 1 -> append.validateWith(validator);
      default -> append;
    };
  }

  private void checkNoneFollowsAFailure() {
    submitted.stream()
        .dropWhile(each -> !each.future().isCompletedExceptionally())
        .filter(each -> !each.future().isCompletedExceptionally())
        .map(each -> new Violation(Rule.IN_ORDER, each.call() + " passed over a failure"))
        .forEach(session.workload.judge::report);
  }
}
