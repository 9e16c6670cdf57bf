package dev.mooring.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.CatalogMove;
import dev.mooring.MoveReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Moves from each backend and to each, beside writers. Glue is an emulator. */
@Timeout(600)
class MoveTest {
  @TempDir Path folder;

  /** Each backend is the source once, and the target once. */
  static Stream<Arguments> ring() {
    return ringOf("postgresql", "rest", "nessie", "hive", "glue", "s3");
  }

  static Stream<Arguments> otherRing() {
    return ringOf("mysql", "glue", "nessie", "sqlite", "hive", "s3", "rest");
  }

  private static Stream<Arguments> ringOf(String... servers) {
    return IntStream.range(0, servers.length)
        .mapToObj(i -> Arguments.of(servers[i], servers[(i + 1) % servers.length]));
  }

  @Tag("all")
  @ParameterizedTest
  @MethodSource("ring")
  void aMoverThatIsKilledAfterAnyWriteLosesNothingAndARerunFinishes(String from, String to)
      throws IOException {
    killAfterEachWrite(from, to, false);
  }

  @Test
  void aMoveThatWasKilledCanBeTakenBack() throws IOException {
    killAfterEachWrite("sqlite", "postgresql", true);
  }

  @Tag("all")
  @ParameterizedTest
  @MethodSource("otherRing")
  void andTakenBackOnEachBackend(String from, String to) throws IOException {
    killAfterEachWrite(from, to, true);
  }

  @ParameterizedTest
  @MethodSource("ring")
  void commitsThatRaceTheMoveEndUpInTheTarget(String from, String to) throws IOException {
    moveBesideThreads(from, to);
  }

  @Tag("all")
  @ParameterizedTest
  @MethodSource("otherRing")
  void andBetweenOtherBackends(String from, String to) throws IOException {
    moveBesideThreads(from, to);
  }

  private void killAfterEachWrite(String from, String to, boolean movesBack) throws IOException {
    try (MoveSite source = new MoveSite(from, folder);
        MoveSite target = new MoveSite(to, folder)) {
      int writes = 0;
      boolean wasKilled;
      do {
        Namespace namespace = source.newNamespace();
        MovingWriters writers =
            new MovingWriters(source.newTable(namespace, "orders"), source, target);
        if (source.hasViews() && target.hasViews()) {
          source.newView(namespace, "answer");
        }
        List<String> names = source.namesIn(namespace);
        writers.tryBoth();

        wasKilled = MoveSite.moveUntilKilled(source, target, namespace, ++writes);
        writers.assertInOneCatalogAtMost();
        writers.tryBoth();

        MoveSite home = movesBack ? source : target;
        MoveSite left = movesBack ? target : source;
        assertClean(CatalogMove.of(left.mooring, home.mooring).only(namespace).run());
        if (left.mooring.namespaceExists(namespace)) {
          assertThat(left.namesIn(namespace)).as("after write %s", writes).isEmpty();
        }
        if (!movesBack) {
          writers.tryBoth();
        }
        writers.assertEachCommitIsOnceIn(home);
        assertThat(home.namesIn(namespace)).as("after write %s", writes).isEqualTo(names);
        assertThat(home.mooring.loadNamespaceMetadata(namespace)).containsEntry("team", "sales");
        if (names.contains("answer")) {
          assertThat(
                  home.mooring
                      .loadView(TableIdentifier.of(namespace, "answer"))
                      .sqlFor("spark")
                      .sql())
              .contains("42");
        }
        assertThat(source.marks()).as("after write %s", writes).isEmpty();
        assertThat(target.marks()).as("after write %s", writes).isEmpty();
      } while (wasKilled);
      assertThat(writes).isGreaterThan(9);
    }
  }

  private void moveBesideThreads(String from, String to) throws IOException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (MoveSite source = new MoveSite(from, folder);
        MoveSite target = new MoveSite(to, folder)) {
      Namespace namespace = source.newNamespace();
      List<MovingWriters> all = new ArrayList<>();
      List<CompletableFuture<Void>> running = new ArrayList<>();
      AtomicBoolean hasMoved = new AtomicBoolean();
      for (int i = 0; i < 2; i++) {
        MovingWriters writers =
            new MovingWriters(source.newTable(namespace, "t" + i), source, target);
        all.add(writers);
        for (Runnable step : List.<Runnable>of(writers::tryJob, writers::tryStock)) {
          step.run();
          running.add(CompletableFuture.runAsync(() -> repeatUntilAfter(hasMoved, step), threads));
        }
      }
      try {
        assertClean(CatalogMove.of(source.mooring, target.mooring).only(namespace).run());
      } finally {
        hasMoved.set(true);
        running.forEach(CompletableFuture::join);
      }
      for (MovingWriters writers : all) {
        writers.assertEachCommitIsOnceIn(target);
      }
      assertThat(source.namesIn(namespace)).isEmpty();
    } finally {
      threads.shutdown();
    }
  }

  private static void repeatUntilAfter(AtomicBoolean end, Runnable step) {
    while (!end.get()) {
      step.run();
    }
    step.run();
  }

  static void assertClean(MoveReport report) {
    assertThat(report.entries()).allMatch(entry -> entry.status() == MoveReport.Status.MOVED);
  }
}
