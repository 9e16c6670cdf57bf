package dev.mooring.internal.commit;

import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.files.StagedFiles;
import dev.mooring.spi.Metadata;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** A change that was applied to one base, and is not swapped in yet. */
public record StagedChange(Metadata metadata, List<Step> steps) {
  /**
   * One operation's share.
   *
   * @param needed those of its files that the new metadata refers to
   * @param disposable those that no later attempt will use
   * @param afterCommit what must wait for success: listeners, reports, deleting expired files
   */
  public record Step(
      StagedFiles files,
      Supplier<Set<String>> needed,
      Set<String> disposable,
      Consumer<CommitResult> afterCommit) {}

  /** Metadata that needs no new file. */
  public static StagedChange of(TableMetadata table) {
    return new StagedChange(new Metadata.OfTable(table), List.of());
  }

  /** Whether two objects stand for one version, so that what was staged on one fits the other. */
  public static boolean isSameVersion(TableMetadata one, TableMetadata other) {
    String file = one.metadataFileLocation();
    return one == other
        || (file != null
            && file.equals(other.metadataFileLocation())
            && one.lastUpdatedMillis() == other.lastUpdatedMillis()
            // A store's overlay can change what one file means.
            && one.refs().equals(other.refs())
            && one.currentSchemaId() == other.currentSchemaId()
            && one.defaultSpecId() == other.defaultSpecId()
            && one.defaultSortOrderId() == other.defaultSortOrderId());
  }

  public TableMetadata table() {
    return metadata.asTable();
  }

  /** This, followed by a change that was staged on its metadata. */
  public StagedChange then(StagedChange next) {
    return new StagedChange(
        next.metadata, Stream.concat(steps.stream(), next.steps.stream()).toList());
  }

  /** The same, with nothing to follow its commit. */
  public StagedChange unannounced() {
    return new StagedChange(
        metadata,
        steps.stream()
            .map(step -> new Step(step.files(), step.needed(), step.disposable(), result -> {}))
            .toList());
  }

  /** Returns when every file that it needs is durable (rule 2). */
  public void awaitFiles() {
    steps.forEach(step -> step.files().await(step.needed().get()));
  }

  void protectFiles() {
    steps.forEach(step -> step.files().protect(step.needed().get()));
  }

  /** Starts deleting. Only on proof that no swap with this metadata applied or can (rule 7). */
  public CompletableFuture<?> discard() {
    steps.forEach(step -> step.files().unprotect());
    return CompletableFuture.allOf(
        steps.stream()
            .map(step -> step.files().delete(step.disposable()))
            .toArray(CompletableFuture<?>[]::new));
  }

  /** The commit stands, so nothing here may fail it (rule 11). */
  void afterCommit(TableIdentifier name, CommitResult result) {
    for (Step step : steps) {
      Throwables.runOrWarn(
          () -> step.afterCommit().accept(result),
          "Committed to {}, but what follows a commit failed",
          name);
    }
  }
}
