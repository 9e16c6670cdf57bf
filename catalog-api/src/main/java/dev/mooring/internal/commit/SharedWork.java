package dev.mooring.internal.commit;

import dev.mooring.internal.env.BackgroundTask;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.Throwables;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.iceberg.catalog.TableIdentifier;

/** Work for a whole group. It runs outside the lane, and the group's callers wait for it. */
final class SharedWork implements Executor {
  private final Environment env;
  private final List<PendingCommit> group;

  SharedWork(Environment env, List<PendingCommit> group) {
    this.env = env;
    this.group = group;
  }

  /** Runs it after what was started for the group before. */
  @Override
  public void execute(Runnable work) {
    TableIdentifier name = group.get(0).lanes().get(0).name();
    BackgroundTask<Boolean> task =
        new BackgroundTask<>(
            env, () -> Throwables.runOrWarn(work, "At {}, what follows a commit failed", name));
    env.executeAfter(group.get(0).backgroundWork(), task);
    waitFor(task.end());
  }

  void waitFor(CompletableFuture<?> work) {
    if (!work.isDone()) {
      group.forEach(commit -> commit.addBackgroundWork(work));
    }
  }
}
