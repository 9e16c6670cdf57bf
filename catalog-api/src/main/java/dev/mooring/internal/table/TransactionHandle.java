package dev.mooring.internal.table;

import dev.mooring.internal.change.OperationKind;
import dev.mooring.internal.change.TransactionSteps;
import dev.mooring.internal.commit.Change;
import dev.mooring.spi.Metadata;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Collects a transaction's changes, and shows the table as they leave it. */
final class TransactionHandle extends TableHandle {
  /** Maintenance takes a snapshot's time for the moment at which it superseded its parent. */
  private static final Duration OLDEST_SNAPSHOT_TIME = Duration.ofSeconds(1);

  private final TransactionSteps steps;
  private final CommitOnce once;
  private volatile boolean operationPending;
  private volatile boolean canRunAgain = true;
  private volatile @Nullable TableMetadata committed;

  /** Whoever commits the steps does so under {@code once}. */
  TransactionHandle(Target target, TableMetadata start, CommitOnce once) {
    super(target);
    long began = target.env().nanoTime();
    this.steps =
        new TransactionSteps(
            start,
            () ->
                canRunAgain
                    && target.env().since(began).compareTo(OLDEST_SNAPSHOT_TIME) > 0
                    && !start.snapshots().isEmpty()
                    && target.maintenance().ifEnabled(new Metadata.OfTable(start)).isPresent());
    this.once = once;
  }

  TransactionSteps steps() {
    return steps;
  }

  /** Commits the steps by a function that returns the table as it then is. */
  void commitBy(Supplier<TableMetadata> committer) {
    checkNonePending("commit transaction");
    once.run(() -> show(committer.get()));
  }

  void show(TableMetadata table) {
    committed = table;
  }

  @Override
  public TableMetadata current() {
    TableMetadata done = committed;
    return done != null ? done : steps.result();
  }

  @Override
  public TableMetadata refresh() {
    return current();
  }

  @Override
  void begin(OperationKind<?> operation) {
    checkNonePending("create new " + operation.type().getSimpleName());
    operationPending = true;
  }

  @Override
  void submit(Change change) {
    once.exclusively(
        () -> {
          once.checkOpen("transaction");
          steps.add(change);
          canRunAgain &= !(change instanceof FinishedMetadata);
          operationPending = false;
          return change;
        });
  }

  void checkNonePending(String what) {
    if (operationPending) {
      throw new IllegalStateException("Cannot " + what + ": last operation has not committed");
    }
  }
}
