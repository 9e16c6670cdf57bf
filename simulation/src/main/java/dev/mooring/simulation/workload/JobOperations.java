package dev.mooring.simulation.workload;

import dev.mooring.LoadJob;
import dev.mooring.simulation.model.Batch;
import dev.mooring.simulation.model.Commit;
import dev.mooring.simulation.model.Forbidden;
import dev.mooring.simulation.model.PublishRules;
import dev.mooring.simulation.model.Row;
import dev.mooring.simulation.model.TableDraft;
import dev.mooring.simulation.model.Version;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.iceberg.AppendFiles;

/** Numbered batches, and the count of them. */
final class JobOperations {
  private JobOperations() {}

  /** Mostly the batch after the last that the caller sees, and sometimes one that it has loaded. */
  static void batch(Edit edit) {
    if (edit.session.workload.validating.contains(Thread.currentThread())) {
      DataSteps.append(edit);
      return;
    }
    String job = edit.dice.pick(Edit.JOBS);
    String branch = edit.anyBranch();
    long last = edit.seen().counts().getOrDefault(job, Batch.NONE);
    if (!branch.equals(Version.MAIN)) {
      last = Math.max(last, Commit.newestBatch(Commit.lineage(edit.seen().head(branch)), job));
    }
    Batch batch = new Batch(job, Math.max(1, last + edit.dice.pick(List.of(0, 1, 1, 1, 1, 2))));
    Row row = edit.newRow();
    AppendFiles append =
        DataSteps.newAppend(edit).appendFile(edit.files.fileOf(row)).toBranch(branch);
    String text = "append " + row + " on " + branch + " as " + batch;
    Consumer<TableDraft> load = draft -> draft.commit(branch, batch, rows -> rows.add(row));
    edit.session.client.step();
    if (!edit.isStaged()) {
      edit.expect(
          text,
          draft -> {
            if (!draft.hasLoaded(batch, branch)) {
              load.accept(draft);
            }
          });
      edit.call.answerChanged(LoadJob.of(edit.table, job).commit(batch.number(), append));
    } else if (LoadJob.of(edit.table, job).commit(batch.number(), append)) {
      edit.expect(
          text,
          draft -> {
            Forbidden.unless(!draft.hasLoaded(batch, branch), "%s is loaded already", batch);
            load.accept(draft);
          });
    } else {
      edit.call.describe(text + ", which is declined");
    }
  }

  static void count(Session session) {
    String job = session.dice.pick(Edit.JOBS);
    List<BiConsumer<Edit, String>> calls =
        List.of(JobOperations::lastBatch, JobOperations::rewind, JobOperations::reset);
    BiConsumer<Edit, String> call = session.dice.pick(calls);
    session
        .handle()
        .ifPresent(handle -> Commits.single(session, handle, edit -> call.accept(edit, job)));
  }

  private static void lastBatch(Edit edit, String job) {
    edit.call.describe("last batch of " + job);
    expectCount(edit, job, LoadJob.of(edit.table, job).lastBatch());
  }

  private static void rewind(Edit edit, String job) {
    edit.expect("rewind " + job, draft -> new PublishRules(draft).rewind(job));
    expectCount(edit, job, LoadJob.of(edit.table, job).rewind());
  }

  private static void reset(Edit edit, String job) {
    long number = edit.dice.between(1, 3);
    edit.expect(
        "reset " + job + " to " + number, draft -> new PublishRules(draft).reset(job, number));
    LoadJob.of(edit.table, job).resetTo(number);
  }

  private static void expectCount(Edit edit, String job, OptionalLong answer) {
    String subject = edit.seen().subject();
    long count = answer.orElse(Batch.NONE);
    edit.call.answer(
        Long.toString(count),
        state -> Reads.versionOf(state, subject).counts().getOrDefault(job, Batch.NONE) == count);
  }
}
