package dev.mooring.simulation.workload;

import java.util.function.Consumer;

/** What a user sets out to do. Its details are drawn when it runs. */
public enum Operation {
  COMMIT(false, 14, Commits::single),
  TRANSACTION(false, 4, Commits::transaction),
  FINISHED_METADATA(false, 1, Commits::finishedMetadata),
  PUBLICATION(true, 2, Commits::publication),
  AUDIT(true, 3, AuditOperations::any),
  JOB_COUNT(true, 2, JobOperations::count),
  READ(false, 3, Reads::any),
  READ_SEVERAL(true, 1, Reads::several),
  CREATE(false, 1, LifecycleOperations::createAny),
  REPLACE(false, 1, LifecycleOperations::replace),
  DROP(false, 1, LifecycleOperations::drop),
  RENAME(false, 1, LifecycleOperations::rename),
  VIEW(false, 3, ViewOperations::any),
  NAMESPACE(false, 1, NamespaceOperations::any),
  MAINTAIN(true, 1, MaintenanceOperations::run),
  SUBMIT(true, 1, SubmitOperations::any),
  POSITIONS(true, 1, PositionOperations::any),
  STOCK_COMMIT(true, 3, Commits::stock);

  private final boolean beyondJdbcCatalog;
  private final int weight;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Consumer<Session> body;

  Operation(boolean beyondJdbcCatalog, int weight, Consumer<Session> body) {
    this.beyondJdbcCatalog = beyondJdbcCatalog;
    this.weight = weight;
    this.body = body;
  }

  public boolean isBeyondJdbcCatalog() {
    return beyondJdbcCatalog;
  }

  public int weight() {
    return weight;
  }

  void run(Session session) {
    body.accept(session);
  }
}
