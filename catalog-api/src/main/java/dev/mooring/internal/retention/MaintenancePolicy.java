package dev.mooring.internal.retention;

/**
 * How one version of a table is to be maintained. Times are in milliseconds.
 *
 * @param history how long a snapshot stays after it is superseded
 * @param metadataAge how long a metadata file stays after it is written
 * @param mayExpire whether snapshots may leave the table
 * @param mayDelete whether files that were once committed may be deleted
 */
public record MaintenancePolicy(
    int maxSnapshots,
    long history,
    long metadataAge,
    long auditHold,
    long sinkHold,
    boolean mayExpire,
    boolean mayDelete) {

  /** How long something from that time must still be kept. No clock can lengthen a zero period. */
  public static long remaining(long period, long since, long now) {
    return period == 0 ? 0 : Math.max(0, period - (now - since));
  }
}
