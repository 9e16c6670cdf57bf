package dev.mooring.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.simulation.world.Fault;
import java.util.EnumSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixed seeds. {@code scripts/simulate --seed N} shows the history of each. */
class SeedsTest {
  @ParameterizedTest
  @MethodSource("fixedSeeds")
  void keepsEveryPromise(long seed) {
    assertClean(Run.of(Plan.of(seed)));
  }

  @ParameterizedTest
  @ValueSource(longs = {41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52})
  void keepsEveryPromiseWhenAppendsAreHandedOver(long seed) {
    assertClean(Run.of(Plan.of(seed).handingOver()));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 361467016550L})
  void doesAsJdbcCatalogDoes(long seed) {
    assertClean(Comparison.of(Plan.forComparison(seed)));
  }

  /** It once hung: a reporter's commit waited for the lane whose thread it was running on. */
  @Test
  void endsWhenACallbackCommitsDuringClose() {
    Plan plan = Plan.of(135);
    assertClean(
        Run.of(
            plan.with(
                plan.schedule(), EnumSet.of(Fault.CLOSE, Fault.CALLBACK_COMMITS), plan.items())));
  }

  @Test
  void aSeedGivesTheSameScheduleAndVerdictTwentyTimes() {
    Plan plan = Plan.of(2);
    Verdict first = Run.of(plan);
    assertThat(plan.shape().instances() * plan.shape().users()).isGreaterThan(3);
    assertThat(first.faults()).isPositive();

    for (int i = 1; i < 20; i++) {
      Verdict again = Run.of(Plan.of(2));
      assertThat(again.story()).isEqualTo(first.story());
      assertThat(again.schedule()).isEqualTo(first.schedule());
    }
    Verdict other = Run.of(plan.with(plan.schedule() + 1, plan.faults(), plan.items()));
    assertThat(other.schedule()).isNotEqualTo(first.schedule());
  }

  static LongStream fixedSeeds() {
    return LongStream.concat(
        LongStream.rangeClosed(1, 40),
        LongStream.of(
            20270164L,
            20273444L,
            20273536L,
            7720270921L,
            7720271499L,
            7720271904L,
            361467017110L,
            438085210235L,
            438085211495L,
            438085211638L,
            438085211879L,
            438085213018L,
            438085219609L,
            6301959011L,
            6301963318L,
            6301969020L));
  }

  private static void assertClean(Verdict verdict) {
    assertThat(verdict.violation()).withFailMessage(verdict::story).isEmpty();
  }
}
