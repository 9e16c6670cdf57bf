package dev.mooring.internal.commit;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.files.StagedFiles;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.files.WritableMetadata;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.retention.Supersession;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.CreateWrite;
import dev.mooring.internal.write.MetadataWrite;
import dev.mooring.internal.write.MoveWrite;
import dev.mooring.internal.write.MultiTableWrite;
import dev.mooring.internal.write.StoreWrite;
import dev.mooring.internal.write.SwapFigures;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Swap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * One try at committing a group: what its members have staged on the bases, and the files for it.
 */
final class CommitAttempt {
  /** One table or view, as the members so far have changed it. */
  static final class Draft {
    final CommitPart part;
    final LoadedMetadata base;
    final StagedFiles metadataFile;
    final List<MetadataUpdate> changes = new ArrayList<>();
    Metadata tip;
    @Nullable MetadataWrite write;

    private Draft(CommitPart part, LoadedMetadata base) {
      this.part = part;
      this.base = base;
      this.metadataFile = part.files().newStagedFiles();
      this.tip = base.metadata();
    }

    /** Whether settling has seen a rival's version. */
    boolean wasOvertaken() {
      return write instanceof MoveWrite move && !move.latest().location().equals(base.location());
    }
  }

  final List<Draft> drafts = new ArrayList<>();
  final List<MoveWrite> moves = new ArrayList<>();
  final Map<GroupMember, List<StagedChange>> staged = new LinkedHashMap<>();

  /** Failures on top of other members' work, which count only if that work is committed. */
  final Map<GroupMember, Throwable> provisionalFailures = new LinkedHashMap<>();

  private final Environment env;
  private final MaintenanceSettings maintenance;
  private final List<PendingCommit> group;
  private final SharedWork shared;
  private boolean mayHaveApplied;

  CommitAttempt(Environment env, MaintenanceSettings maintenance, List<PendingCommit> group) {
    this.maintenance = maintenance;
    this.env = env;
    this.group = group;
    this.shared = new SharedWork(env, group);
  }

  /** The pointers are read after the group is taken, so no member is judged on an outdated base. */
  void readBases() {
    group.get(0).parts().forEach(part -> drafts.add(new Draft(part, part.lane().readBase())));
  }

  /** Whether all that must apply before a member is in place. If not, it waits for the next try. */
  boolean isReadyFor(GroupMember member) {
    return member.predecessors().stream()
        .allMatch(
            earlier ->
                earlier.hasSucceeded()
                    || staged.keySet().stream().anyMatch(each -> each.serves(earlier)));
  }

  /** What the next member builds on. */
  List<Metadata> tips() {
    for (Draft draft : drafts) {
      if (!staged.isEmpty()) {
        // Iceberg leaves out of the snapshot log all but the last of the pending snapshots.
        draft.tip =
            new Metadata.OfTable(
                TableMetadata.buildFrom(draft.tip.asTable()).discardChanges().build());
      }
    }
    return drafts.stream().map(draft -> draft.tip).toList();
  }

  /** Takes a member's work in, unless the result must not be committed. */
  void add(GroupMember member, List<StagedChange> results) {
    try {
      for (int i = 0; i < results.size(); i++) {
        if (differs(drafts.get(i), results.get(i).metadata())) {
          WritableMetadata.check(drafts.get(i).part.lane().name(), results.get(i).metadata());
        }
      }
    } catch (Throwable e) {
      discard(results);
      throw e;
    }
    if (staged.isEmpty()
        && IntStream.range(0, results.size())
            .noneMatch(i -> differs(drafts.get(i), results.get(i).metadata()))) {
      member.succeed(
          results, drafts.stream().map(draft -> draft.base).toList(), this::inBackground);
      return;
    }
    staged.put(member, results);
    for (int i = 0; i < results.size(); i++) {
      Draft draft = drafts.get(i);
      Metadata result = results.get(i).metadata();
      if (differs(draft, result)) {
        result = withReleases(draft.tip, result);
        draft.tip = result;
        draft.changes.addAll(
            result instanceof Metadata.OfTable of
                ? of.table().changes()
                : result.asView().changes());
      }
    }
  }

  private Metadata withReleases(Metadata before, Metadata after) {
    return maintenance.ifEnabled(after).isEmpty()
        ? after
        : new Metadata.OfTable(
            Supersession.recordReleases(
                before.asTable(), after.asTable(), env.currentTimeMillis()));
  }

  private static boolean differs(Draft draft, Metadata result) {
    return !draft.base.exists()
        || (result instanceof Metadata.OfTable of
            ? !StagedChange.isSameVersion(draft.tip.asTable(), of.table())
            : !result.asView().changes().isEmpty());
  }

  /** Starts uploading the metadata files, and returns the request that will point to them. */
  StoreWrite writeMetadata(StoreClient store) {
    for (Draft draft : drafts) {
      LoadedMetadata base = draft.base;
      if (base.exists() && draft.tip == base.metadata()) {
        continue;
      }
      TableIdentifier name = draft.part.lane().name();
      String location =
          store.isManaged()
              ? ""
              : MetadataFiles.write(draft.metadataFile, draft.tip, base.location(), env.newUuid());
      if (!base.exists()) {
        draft.write =
            new CreateWrite(store, new Swap.Create(env.newUuid(), name, location, draft.tip));
        return draft.write;
      }
      Swap.Move swap =
          new Swap.Move(
              env.newUuid(),
              name,
              base.pointer(),
              base.metadata(),
              location,
              draft.tip,
              List.copyOf(draft.changes));
      moves.add(new MoveWrite(store, swap, base));
      draft.write = moves.get(moves.size() - 1);
    }
    return drafts.size() == 1 ? moves.get(0) : new MultiTableWrite(env.newUuid(), moves);
  }

  /**
   * Fails each member whose own upload failed, and then returns false: the rest were built on it.
   */
  boolean awaitFiles() {
    boolean durable = true;
    for (Map.Entry<GroupMember, List<StagedChange>> member : staged.entrySet()) {
      try {
        member.getValue().forEach(StagedChange::awaitFiles);
      } catch (Throwable e) {
        member.getKey().fail(e);
        durable = false;
      }
    }
    if (durable) {
      drafts.forEach(draft -> draft.metadataFile.await(draft.metadataFile.written()));
    }
    return durable;
  }

  /** The commits that the swap carries. */
  List<PendingCommit> carried() {
    return staged.keySet().stream().flatMap(member -> member.commits().stream()).toList();
  }

  /** For the report of its swap. */
  SwapFigures figures(int queueLength) {
    List<PendingCommit> callers =
        carried().stream().filter(commit -> !commit.isMaintenance()).toList();
    Draft draft = drafts.get(0);
    boolean isOneTable = drafts.size() == 1 && draft.tip.kind() == Kind.TABLE;
    long bytes = draft.metadataFile.writtenBytes();
    return new SwapFigures(
        callers.size(),
        () -> callers.stream().map(PendingCommit::elapsed).toList(),
        queueLength,
        callers.isEmpty() ? Duration.ZERO : draft.part.lane().pacer.takeDelay(),
        isOneTable ? OptionalInt.of(draft.tip.asTable().snapshots().size()) : OptionalInt.empty(),
        isOneTable && bytes > 0 ? OptionalLong.of(bytes) : OptionalLong.empty());
  }

  /** Starts what the new version asks for in its metadata folder. Only once it is committed. */
  void tidyMetadataFolder(Draft draft, LoadedMetadata version, StoreClient store) {
    TableFiles files = draft.part.files();
    if (draft.write != null && store.ownsCommittedFiles() && MetadataFiles.deletesOld(draft.tip)) {
      inBackground(
          () ->
              CatalogUtil.deleteRemovedMetadataFiles(
                  files.storage(), draft.base.table(), draft.tip.asTable()));
    }
    if (draft.base.exists() && MetadataFiles.changesFolder(draft.base.metadata(), draft.tip)) {
      inBackground(
          () ->
              MetadataFiles.leaveCopy(
                  files.storage(), version.stored().asTable(), draft.base.location()));
    }
  }

  /** Returns false if a caller has given up meanwhile, so that the others must go again. */
  boolean prepareToSend() {
    staged.values().forEach(results -> results.forEach(StagedChange::protectFiles));
    return carried().stream().allMatch(PendingCommit::markSent);
  }

  /** After a conflict that no rival's commit explains: what the server said against it. */
  Optional<RuntimeException> objection() {
    return moves.stream().flatMap(move -> move.objection().stream()).findFirst();
  }

  void keepFiles() {
    mayHaveApplied = true;
  }

  boolean mayHaveApplied() {
    return mayHaveApplied;
  }

  /** The metadata file goes first: while it exists, it can be mistaken for the newest version. */
  void discardUnlessKept() {
    if (!mayHaveApplied) {
      drafts.forEach(
          draft -> shared.waitFor(draft.metadataFile.delete(draft.metadataFile.written())));
      staged.values().forEach(this::discard);
    }
  }

  private void discard(List<StagedChange> results) {
    results.forEach(result -> shared.waitFor(result.discard()));
  }

  /** Runs work for the whole group outside the lane, after what was started for it before. */
  void inBackground(Runnable work) {
    shared.execute(work);
  }
}
