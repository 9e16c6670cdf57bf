package dev.mooring.tck.internal.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.LoadJob;
import dev.mooring.PositionConflictException;
import dev.mooring.Range;
import dev.mooring.tck.internal.Answer;
import dev.mooring.tck.internal.Client;
import dev.mooring.tck.internal.Rule;
import dev.mooring.tck.internal.Run;
import dev.mooring.tck.internal.Scenario;
import dev.mooring.tck.internal.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** A job's positions. Every try at a range brings a new file, so the ledger shows a double. */
final class PositionScenarios {
  private static final String JOB = "feed";
  private static final String SOURCE = "orders-0";

  private final Run run;
  private final TableIdentifier name;

  private PositionScenarios(Run run) {
    run.can().needSpi();
    this.run = run;
    this.name = Tables.create(run, Map.of(TableProperties.GC_ENABLED, "true"));
  }

  static List<Scenario> all() {
    return List.of(
        of(
            Rule.VISIBLE,
            "many sources outlive a restart and expiry",
            PositionScenarios::remembered),
        of(Rule.ONE_WINNER, "two copies commit ranges that overlap", PositionScenarios::overlap),
        of(Rule.SAFE_RESEND, "the first request arrives after the second", PositionScenarios::late),
        of(Rule.VISIBLE, "a rewind after a rollback", PositionScenarios::rewound),
        of(Rule.ONE_WINNER, "submitted ranges are chained", test -> test.submitted("chain")),
        of(Rule.ONE_WINNER, "submitted ranges are merged", test -> test.submitted("merge")));
  }

  private static Scenario of(Rule rule, String name, Consumer<PositionScenarios> body) {
    return new Scenario(rule, "positions: " + name, run -> body.accept(new PositionScenarios(run)));
  }

  private void remembered() {
    Map<String, Range> ranges = new HashMap<>();
    Map<String, Long> ends = new HashMap<>();
    for (int i = 0; i < 2000; i++) {
      ranges.put("commandes, été=" + i, new Range(i, Long.MAX_VALUE));
      ends.put("commandes, été=" + i, Long.MAX_VALUE);
    }
    assertThat(load(run.peer(), ranges)).isTrue();
    Tables.append(run, name);
    Tables.tryExpire(run, run.peer().load(name)).mustSucceed();

    Client restarted = run.newClient();
    assertThat(job(restarted).positions()).isEqualTo(ends);
    assertThat(load(restarted, ranges)).isFalse();
    job(restarted).resetPositions(Map.of(SOURCE, 7L));
    assertThat(job(run.peer()).positions()).isEqualTo(Map.of(SOURCE, 7L));
  }

  private void overlap() {
    load(run.peer(), range(0, 10));
    Client client = run.newClient();
    run.race(
            client,
            () -> run.attempt("load", () -> load(client, range(10, 30))),
            () -> assertThat(load(run.peer(), range(10, 20))).isTrue())
        .mustFailWith(PositionConflictException.class);
    assertThat(job(client).positions()).isEqualTo(Map.of(SOURCE, 20L));
  }

  private void late() {
    Client dying = run.newClient(Strikes.MORTAL);
    List<Runnable> late = new CopyOnWriteArrayList<>();
    dying.tap().onNextWrite(Strikes.dieWhileSending(dying, late::add));
    run.attempt("load", () -> load(dying, range(0, 30)))
        .mustFailWith(CommitStateUnknownException.class);

    assertThat(load(run.newClient(), range(0, 10))).isTrue();
    late.get(0).run();

    assertThat(job(run.peer()).positions()).isEqualTo(Map.of(SOURCE, 10L));
  }

  private void rewound() {
    run.can().needHistory();
    run.ledger().forget(name);
    load(run.peer(), range(0, 10));
    long survivor = run.peer().load(name).currentSnapshot().snapshotId();
    load(run.peer(), range(10, 20));
    run.peer().load(name).manageSnapshots().rollbackTo(survivor).commit();

    assertThat(job(run.newClient()).rewindPositions()).isEqualTo(Map.of(SOURCE, 10L));

    assertThat(load(run.peer(), range(0, 10))).isFalse();
    assertThat(load(run.peer(), range(10, 20))).isTrue();
  }

  /** A rival loads the first of them at the last moment. */
  private void submitted(String grouping) {
    Group group = Group.of(run, grouping, name);
    Table table = group.table();
    LoadJob job = LoadJob.of(table, JOB);
    List<CompletableFuture<Boolean>> futures = new ArrayList<>();
    for (long from = 0; from < 40; from += 10) {
      DataFile file = Tables.newFile(table, 0);
      futures.add(
          job.submit(range(from, from + 10), table.newAppend().appendFile(file))
              .thenApply(loaded -> enter(table, file, loaded)));
    }
    group.joinAppends(1);

    group
        .releaseAfter(() -> assertThat(load(run.peer(), range(0, 10))).isTrue())
        .forEach(Answer::mustSucceed);

    assertThat(futures).map(CompletableFuture::join).containsExactly(false, true, true, true);
    assertThat(job(run.peer()).positions()).isEqualTo(Map.of(SOURCE, 40L));
  }

  private static Map<String, Range> range(long from, long to) {
    return Map.of(SOURCE, new Range(from, to));
  }

  private LoadJob job(Client client) {
    return LoadJob.of(client.load(name), JOB);
  }

  /** The file of a call that throws is not entered, so the audit fails if the table has it. */
  private boolean load(Client client, Map<String, Range> ranges) {
    Table table = client.load(name);
    DataFile file = Tables.newFile(table, 0);
    return enter(
        table, file, LoadJob.of(table, JOB).commit(ranges, table.newAppend().appendFile(file)));
  }

  private boolean enter(Table table, DataFile file, boolean loaded) {
    Answer.Verdict verdict = loaded ? Answer.Verdict.ACKNOWLEDGED : Answer.Verdict.REFUSED;
    run.ledger().added(table.uuid(), SnapshotRef.MAIN_BRANCH, file.location(), verdict);
    return loaded;
  }
}
