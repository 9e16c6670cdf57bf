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
import dev.mooring.internal.retention.Supersession;
import dev.mooring.spi.Metadata;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Expires the oldest snapshots that may go, and deletes the files that only they used. */
final class ExpiryStep implements Step {
  private static final Logger LOG = LoggerFactory.getLogger(ExpiryStep.class);
  private static final int MOST_AT_ONCE = 2000;

  /** Each expiry needs all manifest lists, so it waits until this part of the snapshots can go. */
  private static final int WORTHWHILE_PART = 20;

  private final MaintenanceSettings settings;
  private final boolean inBackground;
  private final Supersession supersession = new Supersession();
  private final ManifestIndex index = new ManifestIndex();
  private final Set<Long> marksWarnedOf = ConcurrentHashMap.newKeySet();
  private @Nullable Long waitingSince;

  ExpiryStep(MaintenanceSettings settings, boolean inBackground) {
    this.settings = settings;
    this.inBackground = inBackground;
  }

  @Override
  public Agenda.Next run(MaintainedTable table, MaintenancePolicy policy, Tally tally) {
    TableMetadata seen = table.latest();
    ExpiryPlan plan = plan(table, seen);
    if (plan.snapshots().isEmpty() && !plan.removesRefs()) {
      waitingSince = null;
      return new Agenda.Next(BETWEEN_LOOKS, plan.untilMore());
    }
    if (tally.isDryRun()) {
      tally.expired(plan.snapshots().size());
      deleteFiles(table, seen, plan.snapshots(), () -> plan.apply(plan.snapshots()), tally);
      return Agenda.Next.afterCommit(BETWEEN_LOOKS);
    }
    Duration patience = patience(table.env(), plan, seen, policy);
    if (patience.compareTo(Duration.ZERO) > 0) {
      return new Agenda.Next(BETWEEN_LOOKS, Optional.of(patience));
    }
    waitingSince = null;
    if (policy.mayDelete()) {
      // The long read comes first: if it fails, or the process ends, no file is left an orphan.
      SnapshotReader reader = table.newReader();
      SnapshotReader.onFresh(table::refresh, now -> reader.allManifests(now, index));
    }
    Expiry expiry = new Expiry(table, seen);
    table.commit(expiry);
    tally.expired(expiry.expired.size());
    deleteFiles(table, expiry.before, expiry.expired, table::refresh, tally);
    // A snapshot whose ref went only now starts to age.
    return expiry.expired.size() == MOST_AT_ONCE || expiry.removedRefs
        ? Agenda.Next.NOW
        : new Agenda.Next(BETWEEN_LOOKS, Optional.of(BETWEEN_LOOKS));
  }

  private Duration patience(
      Environment env, ExpiryPlan plan, TableMetadata table, MaintenancePolicy policy) {
    int worthwhile = Math.min(MOST_AT_ONCE, table.snapshots().size() / WORTHWHILE_PART);
    if (!inBackground || plan.snapshots().size() >= worthwhile) {
      return Duration.ZERO;
    }
    waitingSince = waitingSince != null ? waitingSince : env.nanoTime();
    return Duration.ofMillis(policy.history()).minus(env.since(waitingSince));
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
    ExpiryPlan plan =
        new ExpiryPlan(
            version, settings.policyOf(version), supersession, table.env().currentTimeMillis());
    marksWarnedOf.removeIf(id -> version.snapshot(id) == null);
    for (SinkMark mark : plan.endangeredMarks()) {
      if (marksWarnedOf.add(mark.snapshot().snapshotId())) {
        LOG.warn(
            "The last commit of {} to {} expires in {} s. If that sink restarts later, it may commit rows twice. Restart it now, or raise {}",
            mark.sink(),
            table.name(),
            plan.holdLeft(mark) / 1000,
            MaintenanceSettings.SINK_HOLD);
      }
    }
    return plan;
  }

  /** It chooses again on each base, where a rival may have added a ref or changed a setting. */
  private final class Expiry implements Change {
    private final MaintainedTable table;
    private volatile TableMetadata before;
    private volatile List<Snapshot> expired = List.of();
    private volatile boolean removedRefs;

    Expiry(MaintainedTable table, TableMetadata seen) {
      this.table = table;
      this.before = seen;
    }

    @Override
    public StagedChange stage(Metadata base) {
      before = base.asTable();
      expired = List.of();
      removedRefs = false;
      if (inBackground && !settings.isEnabled(before)) {
        return StagedChange.of(before);
      }
      before.snapshots().forEach(table.files()::bindInlineManifests);
      ExpiryPlan plan = plan(table, before);
      expired = plan.snapshots().stream().limit(MOST_AT_ONCE).toList();
      removedRefs = plan.removesRefs();
      return StagedChange.of(plan.apply(expired));
    }

    @Override
    public boolean isMaintenance() {
      return true;
    }
  }
}
