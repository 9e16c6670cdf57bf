package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.retention.MaintenancePolicy;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.retention.RefRetention;
import dev.mooring.spi.Metadata;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Spaces a lane's swaps while the table makes more snapshots than it can keep for long enough. Each
 * pause pays for all snapshots since the lane's last swap, so several processes share one rate. For
 * the thread that serves the lane.
 */
final class Pacer {
  private static final Logger LOG = LoggerFactory.getLogger(Pacer.class);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(1);

  /** Short pauses are saved up into one, in which an engine that takes no turns can commit. */
  private static final Duration QUIET_GAP = Duration.ofMillis(750);

  /** Saving up must not add much to the count, however short the history is. */
  private static final int GAPS_IN_HISTORY = 20;

  private final Environment env;
  private final TableIdentifier name;
  private long began;
  private long paidUntil;
  private Duration gap = QUIET_GAP;
  private Duration lastDelay = Duration.ZERO;
  private @Nullable TableMetadata lastPaced;
  private @Nullable Long lastPacedAt;

  Pacer(Environment env, TableIdentifier name) {
    this.env = env;
    this.name = name;
    this.began = env.nanoTime();
    this.paidUntil = began;
  }

  /** Waits until callers' next swap may begin. Runs {@code beforeWaiting} if that is not now. */
  void await(Runnable beforeWaiting) {
    Duration owed = Duration.ofNanos(paidUntil - env.nanoTime());
    lastDelay = owed.compareTo(gap) < 0 ? Duration.ZERO : owed;
    if (!lastDelay.isZero()) {
      beforeWaiting.run();
      env.sleep(lastDelay);
    }
    began = env.nanoTime();
  }

  /** How long the swap that is under way was held back. A further try at it was not. */
  Duration takeDelay() {
    Duration delay = lastDelay;
    lastDelay = Duration.ZERO;
    return delay;
  }

  /** After a swap that carried callers' commits. */
  void won(Metadata result, Optional<MaintenancePolicy> maintenance) {
    TableMetadata before = lastPaced;
    lastPaced = null;
    MaintenancePolicy policy = maintenance.orElse(null);
    if (policy == null || !policy.mayExpire() || !outruns(result.asTable(), policy)) {
      return;
    }
    lastPaced = result.asTable();
    long made =
        before == null
            ? 1
            : lastPaced.snapshots().stream()
                .filter(snapshot -> before.snapshot(snapshot.snapshotId()) == null)
                .count();
    Duration history = Duration.ofMillis(policy.history());
    Duration owed =
        history
            .dividedBy(policy.maxSnapshots())
            .multipliedBy(made)
            .plusNanos(Math.max(0, paidUntil - began));
    paidUntil =
        began + Collections.min(List.of(owed, env.since(began).plus(LONGEST_DELAY))).toNanos();
    gap = Collections.min(List.of(QUIET_GAP, history.dividedBy(GAPS_IN_HISTORY)));
    if (lastPacedAt == null || env.since(lastPacedAt).toMillis() > policy.history()) {
      LOG.warn(
          "Pacing begins at {}: it has made {} snapshots within {} ms, so its commits now wait for up to a second. Raise {} to allow more",
          name,
          policy.maxSnapshots(),
          policy.history(),
          MaintenanceSettings.MAX_SNAPSHOTS);
    }
    lastPacedAt = env.nanoTime();
  }

  private boolean outruns(TableMetadata table, MaintenancePolicy policy) {
    long now = env.currentTimeMillis();
    List<Snapshot> recent =
        table.snapshots().stream()
            .filter(
                each ->
                    MaintenancePolicy.remaining(policy.history(), each.timestampMillis(), now) > 0)
            .toList();
    if (recent.size() < policy.maxSnapshots()) {
      return false;
    }
    try {
      RefRetention refs = new RefRetention(table, policy.auditHold(), now);
      return recent.stream().filter(each -> !refs.pins(each)).count() >= policy.maxSnapshots();
    } catch (NumberFormatException nothingCanExpire) {
      return false;
    }
  }
}
