package dev.mooring.internal.files;

import dev.mooring.internal.env.BackgroundTask;
import dev.mooring.internal.env.BoundedExecutor;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.jspecify.annotations.Nullable;

/** Deletes files that are proven to be unused. A failure leaves an orphan and a warning. */
public final class FileDeleter {
  private static final String WARNING = "Cannot delete {}, which no snapshot uses";

  private final Environment env;
  private final TableFiles files;
  private final @Nullable Consumer<String> function;
  private final boolean isSerial;

  public FileDeleter(Environment env, TableFiles files) {
    this(env, files, null, null);
  }

  /** With what a caller has chosen. Null leaves it to the engine. */
  public FileDeleter(
      Environment env,
      TableFiles files,
      @Nullable Consumer<String> function,
      @Nullable Executor executor) {
    this.env = env;
    this.files =
        files.uncached(
            executor != null
                ? executor
                : new BoundedExecutor(env, SnapshotReader.REQUESTS_AT_ONCE));
    this.function = function;
    // As in Iceberg, a caller's function need not be thread-safe unless it comes with an executor.
    this.isSerial = function != null && executor == null;
  }

  /** Returns how many may still be there. */
  public int delete(Collection<String> locations) {
    FileIO storage = files.storage();
    if (function == null && storage instanceof SupportsBulkOperations bulk) {
      return deleteInBulk(bulk, locations);
    }
    Consumer<String> deleter = Objects.requireNonNullElse(function, storage::deleteFile);
    List<BackgroundTask<Boolean>> deletions = new ArrayList<>();
    for (String file : locations) {
      Supplier<Boolean> work =
          () -> Throwables.runOrWarn(() -> deleter.accept(file), WARNING, file);
      deletions.add(isSerial ? BackgroundTask.start(env, Runnable::run, work) : files.start(work));
    }
    deletions.forEach(deletion -> env.awaitUninterruptibly(deletion.end()));
    return (int) deletions.stream().filter(deletion -> !deletion.get()).count();
  }

  private static int deleteInBulk(SupportsBulkOperations storage, Collection<String> locations) {
    AtomicInteger left = new AtomicInteger(locations.size());
    Runnable work =
        () -> {
          try {
            storage.deleteFiles(locations);
            left.set(0);
          } catch (BulkDeletionFailureException some) {
            left.set(some.numberFailedObjects());
            throw some;
          }
        };
    if (!locations.isEmpty()) {
      Throwables.runOrWarn(work, WARNING, "some of " + locations.size() + " files");
    }
    return left.get();
  }
}
