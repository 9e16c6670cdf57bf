package dev.mooring.internal.table;

import dev.mooring.internal.batch.Load;
import dev.mooring.internal.change.CapturingOperations;
import dev.mooring.internal.change.LoadChange;
import dev.mooring.internal.change.OperationContext;
import dev.mooring.internal.change.OperationKind;
import dev.mooring.internal.change.RecordedCall;
import dev.mooring.internal.change.RecordedChange;
import dev.mooring.internal.change.SnapshotChange;
import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.JobRun;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.spi.Metadata;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for one of Iceberg's operation builders and records its calls, so that they can be made
 * again on the base of each attempt (rule 9).
 */
public final class OperationRecorder implements InvocationHandler {
  private final TableHandle handle;
  private final OperationContext context;
  private final List<RecordedCall> calls = new ArrayList<>();
  private final CommitOnce once = new CommitOnce();

  /** Takes every call at once, to refuse bad arguments where Iceberg would. Never committed. */
  private final @Nullable PendingUpdate<?> draft;

  /** The calls that name a copy of a manifest, each with the call that the caller made. */
  private final IdentityHashMap<RecordedCall, RecordedCall> originals = new IdentityHashMap<>();

  private final List<RecordedChange> previews = new ArrayList<>();
  private boolean previewed;
  private volatile @Nullable RecordedChange submitted;

  private OperationRecorder(MooringTable table, TableHandle handle, OperationKind<?> kind) {
    // Iceberg's ref operations begin with a refresh, and do their work call by call.
    boolean refs = kind.role() == OperationKind.Role.REFS;
    TableMetadata start =
        refs
            ? handle.refresh()
            : kind.role().isAppend() ? handle.withCurrentLayout() : handle.current();
    this.handle = handle;
    this.context = handle.target.begin(kind, table.name(), table.reporter(), start);
    this.draft =
        refs
            ? null
            : context.newBuilder(
                new CapturingOperations(
                    start,
                    any -> handle.refresh(),
                    context.draftFiles(),
                    CapturingOperations.idsFrom(context.snapshotId())));
  }

  static <T extends PendingUpdate<?>> T record(
      MooringTable table, TableHandle handle, OperationKind<T> kind) {
    OperationRecorder recorder = new OperationRecorder(table, handle, kind);
    handle.begin(kind);
    return kind.type()
        .cast(
            Proxy.newProxyInstance(
                kind.type().getClassLoader(), new Class<?>[] {kind.type()}, recorder));
  }

  /** The recorder behind an update. */
  public static OperationRecorder of(SnapshotUpdate<?> update) {
    if (Proxy.isProxyClass(update.getClass())
        && Proxy.getInvocationHandler(update) instanceof OperationRecorder recorder) {
      return recorder;
    }
    throw new IllegalArgumentException(
        "The update was not begun on a table that a MooringCatalog loaded");
  }

  /** Refuses an update that was not begun on this table. */
  public OperationRecorder on(Table table) {
    TableHandle expected = MooringTable.from(table).handle();
    if (handle != expected) {
      throw new IllegalArgumentException(
          "The update was not begun on this Table object of " + expected.target.name());
    }
    return this;
  }

  /** Commits it as a job's load. Returns false if that was loaded before. */
  public boolean commit(Load load, JobRun run) {
    return once.exclusively(
        () -> {
          SnapshotChange change = openChange();
          LoadChange guarded = new LoadChange(change, load, handle instanceof TransactionHandle);
          commit(
              change,
              handle instanceof LiveHandle live
                  ? () -> live.commitLoad(guarded, run)
                  : () -> handle.submit(guarded));
          return guarded.loads();
        });
  }

  public CompletableFuture<Snapshot> submit() {
    return once.exclusively(
        () -> {
          SnapshotChange change = openChange();
          return enqueue(change, change, null, change::snapshotIn);
        });
  }

  public CompletableFuture<Boolean> submit(Load load, JobRun run) {
    return once.exclusively(
        () -> {
          SnapshotChange change = openChange();
          LoadChange guarded = new LoadChange(change, load, false);
          return enqueue(change, guarded, run, after -> guarded.loads());
        });
  }

  private SnapshotChange openChange() {
    once.checkOpen("operation");
    return (SnapshotChange) change();
  }

  private <T> CompletableFuture<T> enqueue(
      RecordedChange change,
      Change whole,
      @Nullable JobRun run,
      Function<TableMetadata, T> result) {
    if (!(handle instanceof LiveHandle live)) {
      throw new IllegalArgumentException(
          "An update in a transaction cannot be submitted; commit it");
    }
    once.leaveToFuture();
    return live.enqueue(
        whole,
        run,
        after -> {
          submitted = change;
          return result.apply(after);
        });
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments) {
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> context.kind().type().getSimpleName() + " on " + context.tableName();
      case "updateEvent" ->
          Optional.ofNullable(submitted).flatMap(RecordedChange::event).orElse(null);
      case "commit" ->
          once.<@Nullable Object>afterAnyCommit(
              () -> answer(proxy, RecordedCall.of(method, arguments)));
      default ->
          once.<@Nullable Object>exclusively(
              () -> answer(proxy, RecordedCall.of(method, arguments)));
    };
  }

  private @Nullable Object answer(Object proxy, RecordedCall call) {
    if (call.is("commit")) {
      RecordedChange change = change();
      commit(change, () -> handle.submit(change));
      return null;
    }

    return call.is("apply") ? preview() : note(proxy, call);
  }

  private @Nullable Object note(Object proxy, RecordedCall call) {
    once.checkOpen("operation");
    boolean takesManifest = call.is("appendManifest") || call.is("addManifest");
    Set<String> earlier = takesManifest ? context.draftFiles().written() : Set.of();
    Object answer = draft == null ? null : call.on(draft);
    if (!call.method().getReturnType().isInstance(proxy)) {
      return answer;
    }
    if (takesManifest) {
      calls.add(
          context.draftFiles().writtenSince(earlier).stream()
              .findFirst()
              .map(copy -> withCopy(call, copy))
              .orElse(call));
    } else if (!(call.is("deleteWith") && context.role().makesSnapshot())) {
      // A failed attempt's files are the engine's to delete, once it knows the outcome.
      calls.add(call);
    }
    return proxy;
  }

  /** Iceberg has copied the manifest, so its owner may now delete it or write it again. */
  private RecordedCall withCopy(RecordedCall call, String location) {
    context.draftFiles().await(Set.of(location));
    ManifestFile copy =
        GenericManifestFile.copyOf((ManifestFile) call.argument(0)).withSnapshotId(-1L).build();
    ((StructLike) copy).set(ManifestFile.schema().columns().indexOf(ManifestFile.PATH), location);
    RecordedCall onCopy = call.with(0, copy);
    originals.put(onCopy, call);
    return onCopy;
  }

  private @Nullable Object preview() {
    previewed = true;
    if (draft != null) {
      Set<String> earlier = context.draftFiles().written();
      Object result = draft.apply();
      context.draftFiles().await(context.draftFiles().writtenSince(earlier));
      return result;
    }
    RecordedChange refs = change();
    previews.add(refs);
    StagedChange staged = refs.stage(new Metadata.OfTable(context.start()));
    staged.awaitFiles();
    return staged.table().currentSnapshot();
  }

  private RecordedChange change() {
    return RecordedChange.of(context, List.copyOf(calls), previewed);
  }

  /** Commits the recorded change, as it is or inside another. */
  private void commit(RecordedChange change, Runnable how) {
    Runnable submit =
        () -> {
          how.run();
          submitted = change;
        };
    try {
      if (context.role().makesSnapshot()) {
        once.run(submit);
      } else {
        submit.run();
      }
    } finally {
      previews.forEach(RecordedChange::release);
      // A failure has deleted the copies, so another try must read the caller's manifests.
      calls.replaceAll(call -> originals.getOrDefault(call, call));
    }
  }
}
