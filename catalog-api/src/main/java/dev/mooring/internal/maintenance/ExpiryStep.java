package dev.mooring.internal.maintenance;

import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.ExpiredFiles;
import dev.mooring.internal.files.ManifestIndex;
import dev.mooring.internal.files.SnapshotReader;
import dev.mooring.internal.retention.ExpiryPlan;
import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.retention.SinkMark;
import dev.mooring.spi.Metadata;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Expires the snapshots that may go, and then deletes the files that only they used. */
final class ExpiryStep implements Step {
  private static final Logger LOG = LoggerFactory.getLogger(ExpiryStep.class);

  /** How many snapshots one step clears up after, or names in one request to a server. */
  private static final int MOST_AT_ONCE = 2000;

  /** Each expiry needs all manifest lists, so it waits until this part of the snapshots can go. */
  private static final int WORTHWHILE_PART = 20;

  private static final Agenda.Next LOOK_AGAIN =
      new Agenda.Next(BETWEEN_LOOKS, Optional.of(BETWEEN_LOOKS));

  private final MaintenanceSettings settings;
  private final boolean inBackground;
  private final ManifestIndex index = new ManifestIndex();
  private @Nullable Long waitingSince;

  /** The last expiry, while some of its files are left. */
  private @Nullable Expiry unfinished;

  ExpiryStep(MaintenanceSettings settings, boolean inBackground) {
    this.settings = settings;
    this.inBackground = inBackground;
  }

  @Override
  public Agenda.Next run(MaintainedTable table, MaintenancePolicy policy, Tally tally) {
    if (unfinished != null) {
      return deleteSome(table, unfinished, tally);
    }
    TableMetadata seen = table.latest();
    ExpiryPlan plan = plan(table, seen);
    if (plan.snapshots().isEmpty() && !plan.changesMore()) {
      waitingSince = null;
      return new Agenda.Next(BETWEEN_LOOKS, plan.untilMore());
    }
    if (tally.isDryRun()) {
      tally.expired(plan.snapshots().size());
      deleteFiles(table, seen, plan.snapshots(), () -> plan.apply(plan.snapshots()), tally);
      return LOOK_AGAIN;
    }
    Duration patience = patience(table.env(), plan, seen, policy);
    if (patience.compareTo(Duration.ZERO) > 0) {
      return new Agenda.Next(BETWEEN_LOOKS, Optional.of(patience));
    }
    waitingSince = null;
    if (policy.mayDelete() && !plan.snapshots().isEmpty()) {
      readWhatStays(table, plan);
    }
    Expiry expiry = new Expiry(table, seen);
    table.commit(expiry);
    tally.expired(expiry.expired.size());
    expiry.endangered.forEach(mark -> warn(table, mark, policy));
    if (policy.mayDelete()) {
      return deleteSome(table, expiry, tally);
    }
    return expiry.expired.size() == MOST_AT_ONCE ? Agenda.Next.NOW : LOOK_AGAIN;
  }

  private Duration patience(
      Environment env, ExpiryPlan plan, TableMetadata table, MaintenancePolicy policy) {
    int worthwhile = Math.min(MOST_AT_ONCE, table.snapshots().size() / WORTHWHILE_PART);
    if (!inBackground || plan.changesMore() || plan.snapshots().size() >= worthwhile) {
      return Duration.ZERO;
    }
    waitingSince = waitingSince != null ? waitingSince : env.nanoTime();
    return Duration.ofMillis(policy.history()).minus(env.since(waitingSince));
  }

  /** The long read comes first: if it fails, or the process ends, no file is left an orphan. */
  private void readWhatStays(MaintainedTable table, ExpiryPlan plan) {
    Set<Snapshot> going = Set.copyOf(plan.snapshots());
    SnapshotReader reader = table.newReader();
    SnapshotReader.onFresh(
        table::refresh,
        now ->
            reader.allManifests(
                now.snapshots().stream().filter(snapshot -> !going.contains(snapshot)).toList(),
                index));
  }

  /** The newest first, since a manifest that leads to lost files is not in the snapshots after. */
  private Agenda.Next deleteSome(MaintainedTable table, Expiry expiry, Tally tally) {
    List<Snapshot> left = expiry.expired;
    int rest = Math.max(0, left.size() - MOST_AT_ONCE);
    expiry.expired = left.subList(0, rest);
    unfinished = rest > 0 ? expiry : null;
    deleteFiles(table, expiry.before, left.subList(rest, left.size()), table::refresh, tally);
    return rest > 0 ? Agenda.Next.NOW : LOOK_AGAIN;
  }

  private void deleteFiles(
      MaintainedTable table,
      TableMetadata before,
      List<Snapshot> expired,
      Supplier<TableMetadata> after,
      Tally tally) {
    if (!expired.isEmpty() && settings.policyOf(before).mayDelete()) {
      new ExpiredFiles(table.newReader(), index, false)
          .find(before, expired, after)
          .forEach(files -> table.delete(files, tally));
    }
  }

  private ExpiryPlan plan(MaintainedTable table, TableMetadata version) {
    return new ExpiryPlan(version, settings.policyOf(version), table.env().currentTimeMillis());
  }

  private static void warn(MaintainedTable table, SinkMark mark, MaintenancePolicy policy) {
    LOG.warn(
        "The last commit of {} to {} expires in {} s. If that sink restarts later, it may commit rows twice. Unless it has ended for good, restart it or raise {}",
        mark.sink(),
        table.name(),
        Duration.ofMillis(policy.sinkHold() / 2).toSeconds(),
        MaintenanceSettings.SINK_HOLD);
  }

  /** It chooses again on each base, where a rival may have added a ref or changed a setting. */
  private final class Expiry implements Change {
    private final MaintainedTable table;
    private volatile TableMetadata before;
    private volatile List<Snapshot> expired = List.of();
    private volatile List<SinkMark> endangered = List.of();

    Expiry(MaintainedTable table, TableMetadata seen) {
      this.table = table;
      this.before = seen;
    }

    @Override
    public StagedChange stage(Metadata base) {
      before = base.asTable();
      expired = List.of();
      endangered = List.of();
      if (inBackground && !settings.isEnabled(before)) {
        return StagedChange.of(before);
      }
      before.snapshots().forEach(table.files()::bindInlineManifests);
      ExpiryPlan plan = plan(table, before);
      // Deleting needs the list of each snapshot that stays, so a backlog must go in one piece.
      boolean whole = settings.policyOf(before).mayDelete();
      expired = whole ? plan.snapshots() : plan.snapshots().stream().limit(MOST_AT_ONCE).toList();
      endangered = plan.endangeredMarks();
      return StagedChange.of(plan.apply(expired));
    }

    @Override
    public boolean isMaintenance() {
      return true;
    }
  }
}
