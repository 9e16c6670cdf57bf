package dev.mooring.simulation.workload;

import dev.mooring.Maintenance;
import dev.mooring.MooringCatalog;

/** Maintenance on request. The judge explains its changes as it does those of the background. */
final class MaintenanceOperations {
  /** One or two appends more fill a tier. */
  private static final int MANIFESTS = 14;

  private MaintenanceOperations() {}

  static void run(Session session) {
    String name = session.likelyName();
    Maintenance maintenance =
        Maintenance.of((MooringCatalog) session.catalog(), Session.identifier(name));
    boolean isDry = session.dice.chance(0.2);
    session.call(
        call -> {
          call.describe((isDry ? "try maintaining " : "maintain ") + name);
          (isDry ? maintenance.dryRun() : maintenance).run();
        });
  }

  /** A run is too short to gather enough manifests for a merge by itself. */
  static void gatherManifests(Session session, String name) {
    Handle handle = session.load(name).orElseThrow();
    for (int i = 0; i < MANIFESTS; i++) {
      Commits.single(session, handle, DataSteps::probe);
    }
  }
}
