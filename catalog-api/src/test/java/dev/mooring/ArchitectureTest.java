package dev.mooring;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the engine to the layers of docs/architecture.md, and to its one source of time. */
class ArchitectureTest {
  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.mooring");

  /** Lowest first. A class may use its own layer and those before it. */
  private static final List<String> LAYERS =
      List.of(
          "values",
          "internal.env",
          "internal.redact",
          "internal.location",
          "spi",
          "io",
          "internal.settings",
          "internal.registration",
          "internal.files",
          "internal.store",
          "internal.write",
          "internal.batch",
          "internal.handover",
          "internal.retention",
          "internal.commit",
          "internal.change",
          "internal.table",
          "internal.view",
          "internal.request",
          "internal.pipeline",
          "internal.maintenance",
          "internal.inspection",
          "internal.move",
          "internal",
          "entry points");

  /**
   * The public package holds both ends: these classes use the engine, and the rest are used by it.
   */
  private static final Set<String> ENTRY_POINTS =
      Set.of(
          "AuditBranch",
          "CatalogBranches",
          "CatalogMove",
          "Inspection",
          "LoadJob",
          "Maintenance",
          "Mooring",
          "MooringCatalog",
          "Publication",
          "Rollback");

  /** Whatever reads a clock, waits, draws a random number or starts a thread. */
  private static final Pattern OUTSIDE_THE_SEAM =
      Pattern.compile(
          String.join(
              "|",
              "java\\.lang\\.System\\.(nanoTime|currentTimeMillis)",
              "java\\.time\\.(\\w+\\.now|Clock\\..*)",
              "java\\.util\\.UUID\\.randomUUID",
              "java\\.lang\\.(Strict)?Math\\.random",
              "java\\.[\\w.]*\\.\\w*Random\\w*\\..*",
              "java\\.lang\\.Thread\\.(<init>|sleep|start|join|yield)",
              ".*\\.(wait|parallel|parallelStream)",
              "java\\.util\\.concurrent\\.TimeUnit\\.(sleep|timedWait|timedJoin)",
              "java\\.util\\.concurrent\\.(Completable)?Future(Task)?\\.(get|join|\\w+Async|\\w+Timeout|delayedExecutor)",
              "java\\.util\\.concurrent\\.(Executors|\\w+PoolExecutor|ForkJoinPool|CountDownLatch|Semaphore|\\w+Blocking\\w+)\\..*",
              "java\\.util\\.(Timer|concurrent\\.locks\\.(LockSupport|Condition))\\..*",
              "org\\.apache\\.iceberg\\.util\\.(ThreadPools|Tasks)\\..*"));

  @Test
  void eachPackageUsesOnlyTheLayersBelowIt() {
    assertThat(ENGINE.stream().map(ArchitectureTest::layerOf).distinct())
        .containsExactlyInAnyOrderElementsOf(LAYERS);
    for (int i = 0; i < LAYERS.size(); i++) {
      String layer = LAYERS.get(i);
      List<String> above = LAYERS.subList(i + 1, LAYERS.size());
      noClasses()
          .that(describe("are in " + layer, type -> layerOf(type).equals(layer)))
          .should()
          .dependOnClassesThat(describe("are in " + above, type -> above.contains(layerOf(type))))
          .check(ENGINE);
    }
  }

  @Test
  void timeRandomnessAndThreadsComeFromTheEnvironmentAlone() {
    // LocalFileIO is storage, which a simulation replaces whole.
    List<String> users =
        ENGINE.stream()
            .filter(type -> !type.getPackageName().equals("dev.mooring.io"))
            .filter(
                type ->
                    type.getAccessesFromSelf().stream()
                        .anyMatch(ArchitectureTest::isOutsideTheSeam))
            .map(JavaClass::getSimpleName)
            .toList();

    assertThat(users).containsExactly("SystemEnvironment");
  }

  @Test
  void onlyTheCatalogHoldsAllTheEnginesParts() {
    classes()
        .that()
        .haveFullyQualifiedName("dev.mooring.internal.Engine")
        .should()
        .onlyHaveDependentClassesThat()
        .haveNameMatching(".*\\.(MooringCatalog|Engine)")
        .check(ENGINE);
  }

  private static boolean isOutsideTheSeam(JavaAccess<?> access) {
    return OUTSIDE_THE_SEAM
        .matcher(access.getTargetOwner().getName() + "." + access.getName())
        .matches();
  }

  private static String layerOf(JavaClass type) {
    String name = type.getBaseComponentType().getName();
    String inPackage = type.getBaseComponentType().getPackageName();
    if (inPackage.equals("dev.mooring")) {
      return ENTRY_POINTS.contains(name.replaceAll(".*\\.|\\$.*", "")) ? "entry points" : "values";
    }
    return inPackage.startsWith("dev.mooring.")
        ? inPackage.substring("dev.mooring.".length())
        : "outside";
  }
}
