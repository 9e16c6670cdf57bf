package dev.mooring.internal.files;

import dev.mooring.internal.env.BackgroundTask;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * The FileIO of one change. Its writes upload in the background. It deletes only what it wrote, and
 * nothing that is protected because a swap may have made it part of the table (rule 7).
 */
public final class StagedFiles implements FileIO {
  /** Beyond this, files are streamed to storage as they are written. */
  private static final long BUFFERED_BYTES = 8 << 20;

  /**
   * Manifests, lists and metadata files, whose names are never used twice. Iceberg also writes
   * merged deletion vectors, under one name in every attempt: those are never cached or deleted.
   */
  private static final Pattern UNIQUE =
      Pattern.compile("(-m\\d+\\.\\w+|/snap-[^/]+\\.avro|\\.metadata\\.json)$");

  private final Environment env;
  private final TableFiles table;
  private final FileCache cache;
  private final AtomicLong bufferedBytes = new AtomicLong();
  private final AtomicLong writtenBytes = new AtomicLong();
  private final Map<String, BackgroundTask<?>> uploads = new LinkedHashMap<>();
  private final Set<String> protectedFiles = new HashSet<>();
  private final Set<String> everWritten = new LinkedHashSet<>();

  /** Kept for deleting, since a catalog that has closed meanwhile hands out no other. */
  private volatile @Nullable FileIO wroteWith;

  StagedFiles(Environment env, TableFiles table, FileCache cache) {
    this.env = env;
    this.table = table;
    this.cache = cache;
  }

  @Override
  public InputFile newInputFile(String location) {
    return table.newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return table.newInputFile(location, length);
  }

  @Override
  public InputFile newInputFile(ManifestFile manifest) {
    return table.newInputFile(manifest);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new BufferedFile(location, this, UNIQUE.matcher(location).find());
  }

  /** Does nothing: only the engine knows when the outcome allows a file to go. */
  @Override
  public void deleteFile(String location) {}

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Counts bytes into memory or, if negative, out of it. Returns whether all are within bounds. */
  boolean buffer(long bytes) {
    return bufferedBytes.addAndGet(bytes) <= BUFFERED_BYTES;
  }

  void countWritten(long bytes) {
    writtenBytes.addAndGet(bytes);
  }

  /** The size of all files that were written. */
  public long writtenBytes() {
    return writtenBytes.get();
  }

  void upload(String location, byte[] content) {
    cache.uploading.put(location, content);
    if (!location.endsWith(".json")) {
      cache.put(location, content);
    }
    add(
        location,
        table.start(
            () -> {
              try (OutputStream out = open(location)) {
                out.write(content);
                return location;
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              } finally {
                cache.uploading.remove(location);
                buffer(-content.length);
              }
            }));
  }

  /** Opens a file that its writer sends to storage itself. */
  OutputStream stream(String location) {
    if (UNIQUE.matcher(location).find()) {
      add(location, new BackgroundTask<>(env, () -> location));
    }
    return open(location);
  }

  private OutputStream open(String location) {
    FileIO storage = table.storage();
    wroteWith = storage;
    // The name is ours, and create() would cost an object store one more request.
    return storage.newOutputFile(location).createOrOverwrite();
  }

  private synchronized void add(String location, BackgroundTask<?> upload) {
    uploads.put(location, upload);
    everWritten.add(location);
  }

  private synchronized @Nullable BackgroundTask<?> uploadOf(String location) {
    return uploads.get(location);
  }

  /** The files that were written, oldest first. Awaiting one that was deleted since fails. */
  public synchronized Set<String> written() {
    return new LinkedHashSet<>(everWritten);
  }

  public Set<String> writtenSince(Set<String> earlier) {
    Set<String> files = written();
    files.removeAll(earlier);
    return files;
  }

  /** Returns when these files are durable (rule 2). */
  public void await(Set<String> locations) {
    for (String location : locations) {
      try {
        Objects.requireNonNull(uploadOf(location), "it was deleted").get();
      } catch (Throwable e) {
        throw new CommitFailedException(
            e,
            "Cannot write %s: %s. Nothing was committed; check the storage and try again",
            location,
            e);
      }
    }
  }

  /** Call it before sending a swap that needs these files. */
  public synchronized void protect(Set<String> locations) {
    protectedFiles.addAll(locations);
  }

  /** Only on proof that no swap that needs these files has applied, or can. */
  public synchronized void unprotect() {
    protectedFiles.clear();
  }

  /** Starts to delete those that are not protected. A failure leaves an orphan and a warning. */
  public CompletableFuture<?> delete(Set<String> locations) {
    List<CompletableFuture<?>> deletions = new ArrayList<>();
    for (String location : locations) {
      BackgroundTask<?> upload = takeUnlessProtected(location);
      if (upload != null) {
        deletions.add(table.start(() -> deleteAfter(upload, location)).end());
      }
    }
    return CompletableFuture.allOf(deletions.toArray(CompletableFuture<?>[]::new));
  }

  /** Deletes every file that is not protected, and waits for that. */
  public void deleteUnused() {
    env.awaitUninterruptibly(delete(written()));
  }

  private synchronized @Nullable BackgroundTask<?> takeUnlessProtected(String location) {
    return protectedFiles.contains(location) ? null : uploads.remove(location);
  }

  private boolean deleteAfter(BackgroundTask<?> upload, String location) {
    // A failed upload may still have left the file.
    upload.awaitEnd();
    cache.remove(location);
    FileIO storage = wroteWith;
    return storage == null
        || Throwables.runOrWarn(
            () -> storage.deleteFile(location), "Cannot delete {}, which no commit uses", location);
  }
}
