package dev.mooring.internal.store;

import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.files.SnapshotCopies;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.StorageAccess;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/**
 * A pointer with what it points to.
 *
 * @param stored the file's content
 * @param metadata that content as the store corrects it
 * @param began a {@link #tick()} from before the request that read or wrote it
 * @param ended one from after that request
 */
public record LoadedMetadata(
    Pointer pointer, Metadata stored, Metadata metadata, long began, long ended) {
  private static final AtomicLong TICKS = new AtomicLong();

  /** Orders this process's requests. */
  public static long tick() {
    return TICKS.incrementAndGet();
  }

  public static LoadedMetadata of(Pointer pointer, Metadata stored, long began) {
    return new LoadedMetadata(pointer, stored, pointer.overlay().apply(stored), began, tick());
  }

  /** The definition of a table or view that is yet to be created. */
  public static LoadedMetadata uncreated(Metadata definition) {
    return of(Pointer.of(definition.kind(), ""), definition, tick());
  }

  public LoadedMetadata withAccess(StorageAccess access) {
    return new LoadedMetadata(pointer.withAccess(access), stored, metadata, began, ended);
  }

  public boolean exists() {
    return !location().isEmpty();
  }

  public String location() {
    return pointer.location();
  }

  public TableMetadata table() {
    return metadata.asTable();
  }

  public ViewMetadata view() {
    return metadata.asView();
  }

  /** Whether this is the table with that UUID. One that had none may have gained one since. */
  public boolean isOf(@Nullable String uuid) {
    return uuid == null || uuid.equals(metadata.uuid());
  }

  /** A later request saw a later version. Of two that overlap, only the content can tell. */
  @SuppressWarnings("ReferenceEquality")
  public LoadedMetadata orNewer(LoadedMetadata other) {
    if (other == this) {
      // Each member of a group brings its handle the same version.
      return this;
    }
    if (other.began > ended || began > other.ended) {
      return other.began > began ? other : this;
    }
    int order = Boolean.compare(other.follows(this), follows(other));
    order = order != 0 ? order : Long.compare(other.counter(), counter());
    order =
        order != 0
            ? order
            : Long.compare(
                MetadataFiles.number(other.location()), MetadataFiles.number(location()));
    return order > 0 || (order == 0 && other.began >= began) ? other : this;
  }

  private boolean follows(LoadedMetadata other) {
    return stored instanceof Metadata.OfTable of
        && of.table().previousFiles().stream()
            .anyMatch(entry -> entry.file().equals(other.location()));
  }

  private long counter() {
    return stored instanceof Metadata.OfTable of
        ? of.table().lastSequenceNumber()
        : view().versions().stream().mapToInt(ViewVersion::versionId).max().orElse(0);
  }

  /** The same version, in which the chosen snapshots have forgotten what they decoded. */
  public LoadedMetadata withCopiesOf(Predicate<Snapshot> chosen) {
    if (!(stored instanceof Metadata.OfTable of)) {
      return this;
    }
    Metadata copy =
        new Metadata.OfTable(
            SnapshotCopies.replace(
                of.table(), each -> chosen.test(each) ? SnapshotCopies.copy(each) : each));
    return new LoadedMetadata(pointer, copy, pointer.overlay().apply(copy), began, ended);
  }
}
