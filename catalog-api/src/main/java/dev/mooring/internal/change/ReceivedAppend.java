package dev.mooring.internal.change;

import dev.mooring.internal.batch.AppendIds;
import dev.mooring.internal.batch.SnapshotLoads;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandedAppend;
import dev.mooring.internal.handover.HandedLoad;
import dev.mooring.internal.handover.Layout;
import dev.mooring.spi.Metadata;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** An append that a client has handed over. It applies once, and only while its terms hold. */
public final class ReceivedAppend extends GuardedUpdate {
  /** This send applied nothing. */
  public static final class Missed extends RuntimeException {
    private final HandOverReply.Rest why;

    Missed(HandOverReply.Rest why) {
      super("An append that was handed over is not applied: " + why, null, false, false);
      this.why = why;
    }

    public HandOverReply.Rest why() {
      return why;
    }
  }

  private static final Method APPEND_FILE = method("appendFile", DataFile.class);
  private static final Method TO_BRANCH = method("toBranch", String.class);
  private static final Method SET = method("set", String.class, String.class);

  private final HandOver request;
  private final HandedAppend handed;
  private final boolean hasFiles;
  private final @Nullable LoadChange load;
  private volatile Optional<Snapshot> earlier = Optional.empty();
  private volatile boolean mayHaveApplied;

  /** Without its files, which another layout describes, it can only be found to be there. */
  public ReceivedAppend(
      OperationContext context,
      HandOver request,
      HandedAppend handed,
      Optional<List<DataFile>> files) {
    super(
        new SnapshotChange(
            context,
            callsOf(handed, files.orElse(List.of())),
            handed.sharing() != HandedAppend.Sharing.NEVER));
    this.request = request;
    this.handed = handed;
    this.hasFiles = files.isPresent();
    HandedLoad job = handed.load();
    this.load = job == null || !hasFiles ? null : new LoadChange(update, job.toLoad(), false);
  }

  /** After its commit: the snapshot that carries it. Empty if its job had loaded it before. */
  public Optional<Snapshot> snapshotIn(TableMetadata committed) {
    return earlier.isPresent() || (load != null && !load.loads())
        ? earlier
        : Optional.of(update.snapshotIn(committed));
  }

  @Override
  public void lostSightOfTable() {
    mayHaveApplied = true;
  }

  /** Whether it may have applied, although its commit has failed. */
  public boolean mayHaveApplied() {
    return mayHaveApplied;
  }

  long id() {
    return handed.id();
  }

  /** It runs after each read of the base, and no swap on that base can follow another commit. */
  @Override
  boolean joins(SnapshotLoads snapshot) {
    AppendIds.Trace trace = AppendIds.trace(snapshot.base(), handed.id(), request.lastSeen());
    earlier = trace.found();
    if (earlier.isPresent()) {
      return false;
    }
    if (!trace.isComplete()) {
      throw new Missed(HandOverReply.Rest.UNTRACEABLE);
    }
    long left = request.deadline() - update.context.env().currentTimeMillis();
    if (left <= 0 || left > HandOver.FENCE.toMillis()) {
      throw new Missed(HandOverReply.Rest.LATE);
    }
    if (!hasFiles || !request.layout().equals(Layout.of(snapshot.base()))) {
      throw new Missed(HandOverReply.Rest.OUTDATED);
    }
    if (load != null && !load.joins(snapshot)) {
      return false;
    }
    // Iceberg adds this process's own entries, and refuses a key that is there twice.
    Map<String, String> environment = new HashMap<>(request.environment());
    environment.keySet().removeAll(EnvironmentContext.get().keySet());
    snapshot.carry(handed.id(), environment);
    return true;
  }

  @Override
  boolean mayShareSnapshot() {
    return load == null ? update.isPlainAppend() : load.mayShareSnapshot();
  }

  @Override
  public boolean asksToMerge() {
    return handed.sharing() == HandedAppend.Sharing.WANTED;
  }

  /** The client tells its own listeners. */
  @Override
  public StagedChange stage(Metadata base) {
    return super.stage(base).unannounced();
  }

  private static List<RecordedCall> callsOf(HandedAppend handed, List<DataFile> files) {
    List<RecordedCall> calls = new ArrayList<>();
    calls.add(RecordedCall.of(TO_BRANCH, new Object[] {handed.branch()}));
    files.forEach(file -> calls.add(RecordedCall.of(APPEND_FILE, new Object[] {file})));
    new TreeMap<>(handed.summary())
        .forEach((key, value) -> calls.add(RecordedCall.of(SET, new Object[] {key, value})));
    return calls;
  }

  private static Method method(String name, Class<?>... parameters) {
    try {
      return AppendFiles.class.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new LinkageError("Iceberg's appends have no method " + name, e);
    }
  }
}
