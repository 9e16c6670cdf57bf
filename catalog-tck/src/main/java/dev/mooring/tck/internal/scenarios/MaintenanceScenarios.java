package dev.mooring.tck.internal.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.AuditBranch;
import dev.mooring.Maintenance;
import dev.mooring.MooringCatalog;
import dev.mooring.spi.Gap;
import dev.mooring.tck.internal.Answer;
import dev.mooring.tck.internal.Client;
import dev.mooring.tck.internal.Rule;
import dev.mooring.tck.internal.Run;
import dev.mooring.tck.internal.Scenario;
import dev.mooring.tck.internal.Tables;
import dev.mooring.tck.internal.Task;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ValidationException;

/** Maintenance, on request and beside writers. The audit afterwards finds any file that is lost. */
final class MaintenanceScenarios {
  private static final int KEPT = 2;

  /** As many manifests as fill a tier. */
  private static final int TIER = 16;

  private final Run run;
  private final TableIdentifier name;
  private final Client client;
  private final Table table;
  private final Maintenance maintenance;
  private final boolean ownsFiles;

  private MaintenanceScenarios(Run run) {
    run.can().needSpi();
    run.can().needHistory();
    this.run = run;
    // History also outlasts the search for an unknown outcome, so that search gets no time.
    name =
        Tables.create(
            run,
            Map.of(
                TableProperties.GC_ENABLED,
                "true",
                TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                "2",
                TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                "false",
                TableProperties.COMMIT_STATUS_CHECKS_TOTAL_WAIT_MS,
                "0",
                "maintenance.enabled",
                "false",
                "maintenance.max-snapshots",
                Integer.toString(KEPT),
                "maintenance.min-history-ms",
                "0"));
    client = run.newClient();
    table = client.load(name);
    maintenance = Maintenance.of((MooringCatalog) client.catalog(), name);
    ownsFiles = !run.can().isManaged() && !run.can().traits().sharesFiles();
  }

  static List<Scenario> all() {
    return List.of(
        of(Rule.DELETE_ON_PROOF, "a run deletes only files of its own", MaintenanceScenarios::once),
        of(
            Rule.DELETE_ON_PROOF,
            "orphan removal spares young files",
            MaintenanceScenarios::orphans),
        of(Rule.CURRENT_BASE, "a rival deletes during a merge", MaintenanceScenarios::rivalDeletes),
        of(Rule.CURRENT_BASE, "a rival tags during an expiry", MaintenanceScenarios::rivalTags),
        of(Rule.SETTLE, "the reply to a merge is lost", MaintenanceScenarios::lostReply),
        of(Rule.VISIBLE, "an audit outlives it", MaintenanceScenarios::audit),
        of(Rule.RACE_IS_NO_ERROR, "two writers have it on", MaintenanceScenarios::background));
  }

  private static Scenario of(Rule rule, String name, Consumer<MaintenanceScenarios> body) {
    return new Scenario(
        rule, "maintenance: " + name, run -> body.accept(new MaintenanceScenarios(run)));
  }

  private void once() {
    DataFile dead = append(1);
    List<String> old =
        List.of(
            dead.location(),
            table.currentSnapshot().manifestListLocation(),
            ((HasTableOperations) table).operations().current().metadataFileLocation());
    Tables.tryDelete(run, table, dead).mustSucceed();
    append(TIER);

    maintain().mustSucceed();

    Table after = run.peer().load(name);
    assertThat(after.snapshots()).as("snapshots").hasSize(KEPT);
    assertThat(after.currentSnapshot().allManifests(after.io())).as("manifests").hasSize(1);
    for (String location : old) {
      assertThat(after.io().newInputFile(location).exists())
          .as("%s exists", location)
          .isEqualTo(!ownsFiles);
    }
  }

  private void orphans() {
    append(1);
    Tables.newFile(table, 0);
    if (!ownsFiles) {
      assertThatThrownBy(maintenance::removeOrphans).isInstanceOf(ValidationException.class);
      return;
    }
    try {
      assertThat(maintenance.removeOrphans().files()).as("deleted files").isEmpty();
    } catch (ForbiddenException | ValidationException refusal) {
      if (refusal instanceof ValidationException
          && !String.valueOf(refusal.getMessage()).contains("cannot be loaded")) {
        throw refusal;
      }
      run.can().need(false, "this login cannot read every table of the catalog");
    }
  }

  private void rivalDeletes() {
    DataFile file = append(TIER);
    run.race(
            client,
            this::maintain,
            () -> Tables.tryDelete(run, run.peer().load(name), file).mustSucceed())
        .mustSucceed();
  }

  private void rivalTags() {
    run.can().needNo(Gap.MOVE_BY_REQUIREMENTS);
    append(1);
    long first = table.currentSnapshot().snapshotId();
    append(KEPT + 1);
    Runnable tag = () -> run.peer().load(name).manageSnapshots().createTag("tag", first).commit();

    run.race(client, this::maintain, tag).mustSucceed();

    assertThat(run.peer().load(name).refs()).containsKey("tag");
  }

  private void lostReply() {
    append(TIER);
    Strikes.withReplyLost(client, this::maintain, () -> Tables.append(run, name)).mustSucceed();
  }

  private void audit() {
    AuditBranch audit = AuditBranch.of(table, "audit");
    audit.start();
    List<DataFile> files = List.of(Tables.newFile(table, 0), Tables.newFile(table, 1));
    files.forEach(file -> table.newAppend().appendFile(file).toBranch("audit").commit());
    append(KEPT + 1);

    maintain().mustSucceed();

    Tables.tryChange(run, table, "publish", () -> audit.publish(audit.head()), files, List.of())
        .mustSucceed();
  }

  private void background() {
    table.updateProperties().set("maintenance.enabled", "true").commit();
    List<Client> writers = List.of(client, run.newClient());
    Task.together(
        writers.size(),
        writer -> {
          Table own = writers.get(writer).load(name);
          IntStream.range(0, TIER).forEach(i -> Tables.tryAppend(run, own).mustSucceed());
          return writer;
        });
    // Closing lets the writers' background work end. A server's may go on.
    writers.forEach(Client::close);

    assertThat(run.peer().load(name).snapshots()).as("snapshots").hasSizeLessThan(2 * TIER);
  }

  private Answer maintain() {
    return run.attempt("maintain", maintenance::run);
  }

  /** Returns the last file. */
  private DataFile append(int count) {
    List<DataFile> files = Stream.generate(() -> Tables.newFile(table, 0)).limit(count).toList();
    files.forEach(file -> Tables.tryAppend(run, table, file).mustSucceed());
    return files.get(count - 1);
  }
}
