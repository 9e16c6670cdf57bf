package dev.mooring.tck.internal.scenarios;

import dev.mooring.tck.internal.Scenario;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every scenario. A new group is one class and one line here. */
public final class Scenarios {
  private Scenarios() {}

  public static List<Scenario> matching(Pattern title) {
    List<Scenario> picked =
        Stream.of(
                PointerScenarios.all(),
                StoreRaceScenarios.all(),
                StoreWireScenarios.all(),
                NamespaceScenarios.all(),
                NameScenarios.all(),
                ConflictScenarios.all(),
                LifecycleScenarios.all(),
                CrowdScenarios.all(),
                FaultScenarios.all(),
                StorageScenarios.all(),
                CleanupScenarios.all(),
                MaintenanceScenarios.all(),
                CacheScenarios.all(),
                ReplayScenarios.all(),
                OutcomeScenarios.all(),
                GroupScenarios.all(),
                GroupFaultScenarios.all(),
                RebaseScenarios.all(),
                AuditBranchScenarios.all(),
                LoadJobScenarios.all(),
                BatchCountScenarios.all(),
                PositionScenarios.all(),
                PublicationScenarios.all(),
                MartScenarios.all(),
                RegistrationScenarios.all(),
                KilledWriter.all(),
                RandomMix.all())
            .flatMap(List::stream)
            .filter(scenario -> title.matcher(scenario.title()).find())
            .toList();
    if (picked.isEmpty()) {
      throw new IllegalArgumentException("No scenario's title matches " + title);
    }
    return picked;
  }
}
