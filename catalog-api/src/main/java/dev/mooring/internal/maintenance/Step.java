package dev.mooring.internal.maintenance;

import dev.mooring.internal.retention.MaintenancePolicy;
import java.time.Duration;

/** One sort of maintenance on one table. It may remember what it has read. One run at a time. */
interface Step {
  /** How often a step looks at a table that is committed to without pause. */
  Duration BETWEEN_LOOKS = Duration.ofMillis(100);

  /** Does a bounded amount of work, and enters it in the tally. */
  Agenda.Next run(MaintainedTable table, MaintenancePolicy policy, Tally tally);
}
