package dev.mooring.tck.internal.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.AuditBranch;
import dev.mooring.tck.internal.Answer;
import dev.mooring.tck.internal.Client;
import dev.mooring.tck.internal.Rule;
import dev.mooring.tck.internal.Run;
import dev.mooring.tck.internal.Scenario;
import dev.mooring.tck.internal.Tables;
import dev.mooring.tck.internal.faults.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;

/** Write, audit, publish. */
final class AuditBranchScenarios {
  private static final String BRANCH = "audit";

  private final Run run;
  private final Client client;
  private final TableIdentifier name;
  private final Table table;
  private final AuditBranch audit;
  private final List<DataFile> written = new ArrayList<>();

  private AuditBranchScenarios(Run run, boolean initialSnapshot) {
    run.can().needSpi();
    run.can().needHistory();
    this.run = run;
    client = run.newClient(Map.of("create.initial-snapshot", Boolean.toString(initialSnapshot)));
    name = run.scratch().newName();
    Tables.tryCreate(run, client, name, Map.of()).mustSucceed();
    table = client.load(name);
    assertThat(table.snapshots()).as("a new table's snapshots").hasSize(initialSnapshot ? 1 : 0);
    audit = AuditBranch.of(table, BRANCH);
  }

  static List<Scenario> all() {
    return List.of(
        new Scenario(
            Rule.VISIBLE,
            "audit branch: a crash and rerun on a table with an empty snapshot",
            run -> new AuditBranchScenarios(run, true).rerun()),
        of(
            Rule.VISIBLE,
            "a crash and rerun on a table with no snapshot",
            AuditBranchScenarios::rerun),
        of(Rule.CURRENT_BASE, "start against a first append", AuditBranchScenarios::startRace),
        of(Rule.CURRENT_BASE, "appends are replayed on a rival's", AuditBranchScenarios::replay),
        of(
            Rule.RACE_IS_NO_ERROR,
            "an unrelated commit in between",
            AuditBranchScenarios::unrelated),
        of(Rule.ONE_WINNER, "a delete is refused once main moves", AuditBranchScenarios::delete),
        of(
            Rule.ONE_WINNER,
            "a write to the branch as it is published",
            AuditBranchScenarios::lateWrite),
        of(Rule.ONE_WINNER, "two copies publish at once", AuditBranchScenarios::twoCopies),
        of(Rule.SETTLE, "the reply to a publish is lost", AuditBranchScenarios::lostReply));
  }

  private static Scenario of(Rule rule, String name, Consumer<AuditBranchScenarios> body) {
    return new Scenario(
        rule, "audit branch: " + name, run -> body.accept(new AuditBranchScenarios(run, false)));
  }

  private void rerun() {
    write();
    write();
    long audited = write();
    assertThat(run.peer().load(name).currentSnapshot().allManifests(table.io()))
        .as("main")
        .isEmpty();
    publish(audited).mustSucceed();
    publish(audited).mustSucceed();
    assertThat(published().currentSnapshot().snapshotId()).isEqualTo(audited);
  }

  private void startRace() {
    run.race(client, () -> run.attempt("start", audit::start), () -> Tables.append(run, name))
        .mustSucceed();
    assertThat(audit.head()).isEqualTo(run.peer().load(name).currentSnapshot().snapshotId());
  }

  private void replay() {
    long audited = write();
    run.race(client, () -> publish(audited), () -> Tables.append(run, name)).mustSucceed();
    published();
  }

  private void unrelated() {
    Tables.append(run, name);
    long audited = write();
    Runnable rival =
        () -> {
          Table other = run.peer().load(name);
          other.updateProperties().set("owner", "sales").commit();
          other.newAppend().appendFile(Tables.newFile(other, 0)).toBranch("side").commit();
        };
    run.race(client, () -> publish(audited), rival).mustSucceed();
    Table after = published();
    assertThat(after.currentSnapshot().snapshotId()).isEqualTo(audited);
    assertThat(after.properties()).containsEntry("owner", "sales");
    assertThat(after.refs()).containsKey("side");
  }

  private void delete() {
    DataFile old = Tables.append(run, name);
    write();
    table.newDelete().deleteFile(old).toBranch(BRANCH).commit();
    long audited = audit.head();
    Answer answer = run.race(client, () -> publish(audited), () -> Tables.append(run, name));
    answer.mustFailWith(ValidationException.class);
    assertThat(answer.error().orElseThrow()).hasMessageContainingAll("main has moved", "delete");
    assertThat(audit.head()).isEqualTo(audited);
  }

  private void lateWrite() {
    long audited = write();
    DataFile late = Tables.newFile(table, 0);
    Runnable rival = run.peer().load(name).newAppend().appendFile(late).toBranch(BRANCH)::commit;
    run.race(client, () -> publish(audited), rival).mustFailWith(ValidationException.class);
    written.add(late);
    publish(audit.head()).mustSucceed();
  }

  private void twoCopies() {
    long audited = write();
    Tables.append(run, name);
    Runnable copy = () -> AuditBranch.of(run.peer().load(name), BRANCH).publish(audited);
    run.race(client, () -> publish(audited), copy).mustSucceed();
    published();
  }

  /** A fast-forward adds no snapshot by which it could be recognised. */
  private void lostReply() {
    if (run.can().isManaged()) {
      // There the rival's commit can hide ours, and no search finds it.
      Trial.SHORT_SETTLING.forEach(
          (key, value) -> table.updateProperties().set(key, value).commit());
    }
    long audited = write();
    Answer answer =
        Strikes.withReplyLost(client, () -> publish(audited), () -> Tables.append(run, name));
    if (run.can().isManaged() && answer.verdict() == Answer.Verdict.UNKNOWN) {
      answer = publish(audited);
    }
    answer.mustSucceed();
    published();
  }

  /** Starts the branch, appends to it twice, and returns the snapshot to audit. */
  private long write() {
    audit.start();
    written.clear();
    for (int partition = 0; partition < 2; partition++) {
      DataFile file = Tables.newFile(table, partition);
      table.newAppend().appendFile(file).toBranch(BRANCH).commit();
      written.add(file);
    }
    return audit.head();
  }

  private Answer publish(long audited) {
    return Tables.tryChange(
        run, table, "publish", () -> audit.publish(audited), written, List.of());
  }

  private Table published() {
    Table after = run.peer().load(name);
    assertThat(after.refs()).doesNotContainKey(BRANCH);
    return after;
  }
}
