package dev.mooring.simulation.workload;

import dev.mooring.MooringCatalog;
import dev.mooring.Publication;
import dev.mooring.simulation.judge.Call;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

/** The ways in which steps are committed: alone, in a transaction, or in a publication. */
final class Commits {
  private Commits() {}

  static void single(Session session) {
    Step step = session.dice.pick(session.workload.mix.steps());
    session.handle().ifPresent(handle -> single(session, handle, step::take));
  }

  static void stock(Session session) {
    List<Step> steps =
        session.workload.mix.steps().stream()
            .filter(step -> step.reach() == Step.Reach.EVERY_WRITER)
            .toList();
    session.handle().ifPresent(handle -> single(session, handle, session.dice.pick(steps)::take));
  }

  static Call.End single(Session session, Handle handle, Consumer<Edit> step) {
    return session.call(
        call -> {
          call.describe(nameOf(handle.table()));
          step.accept(Edit.direct(session, call, handle));
          if (session.isMooring()) {
            handle.read().ifPresent(call::leavesHandleAt);
          }
        });
  }

  static void transaction(Session session) {
    session.handle().ifPresent(handle -> session.call(call -> transaction(session, call, handle)));
  }

  /** Takes a few steps in a transaction that has begun, and commits it. */
  static void finish(Edit edit, Transaction transaction, int steps) {
    edit.session.workload.keep(transaction);
    edit.call.mayLeaveFiles(true);
    boolean expired = takeSteps(edit, steps);
    edit.call.mayLeaveFiles(expired || !edit.session.isMooring());
    edit.session.client.step();
    edit.commitMaybeTwice(transaction::commitTransaction);
  }

  /** Hands the table's operations new metadata, as engines' own code does. */
  static void finishedMetadata(Session session) {
    session.handle().ifPresent(handle -> single(session, handle, MetadataSteps::finishedMetadata));
  }

  static void publication(Session session) {
    Set<String> names = new TreeSet<>(List.of(session.likelyName(), session.likelyName()));
    session.call(
        call -> {
          call.describe("publication");
          try (Publication publication =
              session.workload.keep(((MooringCatalog) session.catalog()).newPublication())) {
            for (String name : names) {
              call.describe("on " + name);
              Table table = publication.table(Session.identifier(name));

              if (takeSteps(Edit.staged(session, call, table), session.dice.between(1, 2))) {
                call.mayLeaveFiles(true);
              }
            }
            session.client.step();
            publication.commit();
          }
        });
  }

  static String nameOf(Table table) {
    return table.name().substring(table.name().lastIndexOf('.') + 1);
  }

  private static void transaction(Session session, Call call, Handle handle) {
    call.describe("transaction on " + nameOf(handle.table()));
    Transaction transaction = handle.table().newTransaction();
    finish(Edit.staged(session, call, transaction), transaction, session.dice.between(1, 4));
  }

  /**
   * Returns whether the last step was an expiry. Nothing follows one, since the model does not know
   * exactly what it removes. Its clean-up is allowed to miss files that were never committed.
   */
  private static boolean takeSteps(Edit edit, int count) {
    for (int i = 0; i < count; i++) {
      Step step = edit.dice.pick(edit.session.workload.mix.steps());
      step.take(edit);
      if (step == Step.EXPIRE || step == Step.EXPIRE_METADATA) {
        return true;
      }
    }
    return false;
  }
}
