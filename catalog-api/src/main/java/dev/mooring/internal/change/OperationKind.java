package dev.mooring.internal.change;

import java.util.function.Function;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Table;

/**
 * One of Iceberg's table operations.
 *
 * @param start begins Iceberg's own builder for it
 */
public record OperationKind<T extends PendingUpdate<?>>(
    Class<T> type, Function<Table, T> start, Role role) {
  /** What the engine must know about an operation. */
  public enum Role {
    APPEND,
    FAST_APPEND,
    /** Row deltas, overwrites and deletes. */
    ROW_CHANGE,
    /** Rewrites of files or manifests, which can be slow, and so join no group. */
    REWRITE,
    EXPIRY,
    REFS,
    SCHEMA,
    PARTITIONING,
    SORT_ORDER,
    /** Anything that simply runs again on a newer base. */
    SETTING;

    public boolean isAppend() {
      return this == APPEND || this == FAST_APPEND;
    }

    public boolean makesSnapshot() {
      return isAppend() || this == ROW_CHANGE || this == REWRITE;
    }
  }
}
