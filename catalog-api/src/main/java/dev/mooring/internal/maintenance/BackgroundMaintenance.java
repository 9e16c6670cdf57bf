package dev.mooring.internal.maintenance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mooring.MaintenanceReport;
import dev.mooring.internal.commit.CommitObserver;
import dev.mooring.internal.commit.CommitPart;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.env.Backoff;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.spi.Settings;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts maintenance after commits, on the tables that have it on. It never fails a commit. */
public final class BackgroundMaintenance implements CommitObserver, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundMaintenance.class);
  private static final int MOST_TABLES = 10_000;
  private static final Duration FORGOTTEN_AFTER = Duration.ofHours(1);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

  private record Key(TableIdentifier name, @Nullable String uuid) {}

  private final Environment env;
  private final Settings catalogSettings;
  private final MaintenanceSettings settings;
  private final Upkeep upkeep;
  private final Agenda agenda;
  private final GrowthWarnings warnings = new GrowthWarnings();
  private final Cache<Key, Keeper> keepers;
  private volatile boolean closed;

  public BackgroundMaintenance(
      Environment env, Settings catalogSettings, MaintenanceSettings settings, Upkeep upkeep) {
    this.env = env;
    this.catalogSettings = catalogSettings;
    this.settings = settings;
    this.upkeep = upkeep;
    this.agenda = new Agenda(env);
    this.keepers =
        Caffeine.newBuilder()
            .maximumSize(MOST_TABLES)
            .expireAfterAccess(FORGOTTEN_AFTER)
            .ticker(env::nanoTime)
            .executor(Runnable::run)
            .build();
  }

  @Override
  public void committed(CommitPart part, TableMetadata table, long metadataBytes) {
    TableIdentifier name = part.lane().name();
    boolean enabled;
    try {
      enabled = settings.isEnabled(table);
    } catch (IllegalArgumentException malformed) {
      warnings.malformed(name, malformed);
      return;
    }
    if (!enabled) {
      warnings.unmaintained(name, table, metadataBytes);
      return;
    }
    warnings.maintained(name, table, settings.policyOf(table));
    Keeper keeper = keepers.get(new Key(name, table.uuid()), key -> new Keeper(key, part));
    Objects.requireNonNull(keeper).committed(part);
  }

  @Override
  public void close() {
    agenda.close();
    closed = true;
    keepers.invalidateAll();
  }

  /** One table's chores. While they wait, it does not keep the table's metadata in memory. */
  private final class Keeper {
    private final Key key;
    private final List<Agenda.Chore> chores = new ArrayList<>();
    private volatile WeakReference<Lane> lane;
    private volatile TableFiles files;

    Keeper(Key key, CommitPart first) {
      this.key = key;
      this.lane = new WeakReference<>(first.lane());
      this.files = first.files();
      for (Step step : upkeep.newSteps(true, agenda.closing())) {
        AtomicInteger failures = new AtomicInteger();
        chores.add(agenda.newChore(() -> attempt(step, failures)));
      }
    }

    void committed(CommitPart part) {
      lane = new WeakReference<>(part.lane());
      files = part.files();
      chores.forEach(Agenda.Chore::request);
    }

    private Agenda.Next attempt(Step step, AtomicInteger failures) {
      try {
        AtomicReference<Agenda.Next> next = new AtomicReference<>();
        MaintenanceReport done =
            upkeep.reporting(key.name(), false, tally -> next.set(take(step, tally)));
        if (done.mergedManifests() > 0) {
          // That made a snapshot, and perhaps no commit follows it.
          chores.forEach(Agenda.Chore::request);
        }
        failures.set(0);
        return Objects.requireNonNull(next.get());
      } catch (Throwable failure) {
        Duration pause =
            Backoff.jitter(env, FIRST_PAUSE, LONGEST_PAUSE, failures.getAndIncrement());
        if (!closed) {
          LOG.warn(
              "Maintenance of {} failed. Commits go on, and the first after {} s starts it again",
              key.name(),
              pause.toSeconds(),
              catalogSettings.redact(failure));
        }
        return Agenda.Next.afterCommit(pause);
      }
    }

    private Agenda.Next take(Step step, Tally tally) {
      try {
        Lane known = lane.get();
        MaintainedTable table = known != null ? upkeep.on(known, files) : upkeep.load(key.name());
        if (Objects.equals(table.latest().uuid(), key.uuid())
            && settings.isEnabled(table.latest())) {
          return upkeep.take(step, table, tally);
        }
      } catch (NoSuchTableException gone) {
        LOG.debug("{} is gone, and its maintenance ends", key.name());
      }
      return Agenda.Next.afterCommit(Duration.ZERO);
    }
  }
}
