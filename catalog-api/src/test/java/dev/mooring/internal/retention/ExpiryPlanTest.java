package dev.mooring.internal.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which snapshots go. Times are in minutes, and ten of them are the least history. */
class ExpiryPlanTest {
  private static final String MAIN = SnapshotRef.MAIN_BRANCH;
  private static final long MINUTE = 60_000;
  private static final long HOLD = 120;
  private static final Map<String, String> FLINK =
      Map.of(
          "flink.max-committed-checkpoint-id", "7", "flink.job-id", "j", "flink.operator-id", "o");

  /** Minute 0. Iceberg stamps some changes with the real time, which is then minute 1000. */
  private final long origin = System.currentTimeMillis() - 1000 * MINUTE;

  private TableMetadata table =
      TableMetadata.newTableMetadata(
          new Schema(Types.NestedField.required(1, "id", Types.LongType.get())),
          PartitionSpec.unpartitioned(),
          "/table",
          Map.of());

  @Test
  void nothingGoesWithinTheCountAndTheAge() {
    commitAt(0, 1, 2);
    assertThat(expired(3, 5000)).isEmpty();
  }

  @Test
  void theOldestGoUntilTheCountIsMet() {
    commitAt(0, 1, 2, 3, 4);
    assertThat(expired(3, 100)).containsExactly(1L, 2L);
  }

  @Test
  void aSnapshotAgesFromWhenItIsSupersededAndNotFromWhenItIsMade() {
    commitAt(0, 1, 500);
    assertThat(expired(1, 509)).containsExactly(1L);
    assertThat(plan(1, 509).untilMore()).contains(Duration.ofMinutes(1));
    assertThat(expired(1, 510)).containsExactly(1L, 2L);
  }

  @Test
  void theGreatestAgeAppliesBelowTheCountButNotWithinTheLeastHistory() {
    set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1");
    commitAt(0, 1, 95);
    assertThat(expired(100, 100)).containsExactly(1L);
  }

  @Test
  void aMalformedAgeIsNotTakenForTheDefault() {
    commitAt(0, 1);
    set(TableProperties.MAX_SNAPSHOT_AGE_MS, "30d");
    assertThatThrownBy(() -> plan(1, 100)).isInstanceOf(NumberFormatException.class);
  }

  @Test
  void anExplicitLeastNumberOutranksTheCount() {
    set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "3");
    commitAt(0, 1, 2, 3, 4);
    assertThat(expired(1, 100)).containsExactly(1L, 2L);
  }

  @Test
  void tagsAndTheRetentionOfBranchesOutrankTheCount() {
    commitAt(0, 1, 2, 3, 4, 5, 6, 7);
    edit(next -> next.setRef("tag", SnapshotRef.tagBuilder(1).build()));
    edit(next -> next.setRef("two", SnapshotRef.branchBuilder(4).minSnapshotsToKeep(2).build()));
    edit(
        next ->
            next.setRef(
                "aged", SnapshotRef.branchBuilder(7).maxSnapshotAgeMs(95 * MINUTE).build()));
    assertThat(expired(1, 100)).containsExactly(2L, 5L);
  }

  @Test
  void aRollbackSupersedesWhatItDropsWhenItHappens() {
    commitAt(0, 1, 2);
    edit(next -> next.setRef(MAIN, SnapshotRef.branchBuilder(1).build()));
    assertThat(expired(1, 1005)).containsExactly(2L);
    assertThat(expired(1, 1020)).containsExactly(2L, 3L);
  }

  @Test
  void aFastForwardSupersedesMainAndAllThatItBringsWhenItHappens() {
    commitAt(0);
    commit("side", 1, Map.of());
    commit("side", 2, Map.of());
    edit(next -> next.setRef(MAIN, SnapshotRef.branchBuilder(3).build()));
    assertThat(expired(1, 1005)).isEmpty();
    assertThat(expired(1, 1020)).containsExactly(1L, 2L);
  }

  @Test
  void theHeadOfARemovedBranchStaysForItsReadersAndThenGoesFromABusyTable() {
    commitAt(0);
    commit("side", 1, Map.of());
    commitAt(2);
    edit(next -> next.removeRef("side"));
    assertThat(expired(1, 1005)).containsExactly(1L);
    table = plan(1, 1005).apply(List.of());
    setLastWritten(1019);
    assertThat(expired(1, 1020)).containsExactly(1L, 2L);
  }

  @Test
  void aRefThatHasOutlivedItsAgeGoesBeforeItsSnapshot() {
    commitAt(0, 1);
    edit(next -> next.setRef("tag", SnapshotRef.tagBuilder(1).maxRefAgeMs(MINUTE).build()));
    ExpiryPlan plan = plan(1, 1000);
    assertThat(plan.snapshots()).isEmpty();
    assertThat(plan.apply(List.of()).refs()).containsOnlyKeys(MAIN);
  }

  @Test
  void anAuditHoldsWhatLinksItToMainForItsTime() {
    commitAt(0, 1);
    commit("audit", 2, Map.of());
    commit("audit", 3, Map.of());
    commitAt(4, 5);
    table = AuditHolds.begin(table, "audit", origin);
    assertThat(expired(1, HOLD - 1)).containsExactly(1L);

    ExpiryPlan later = plan(1, HOLD);
    assertThat(expired(1, HOLD)).containsExactly(1L, 2L, 3L, 5L);
    assertThat(later.apply(later.snapshots()).properties())
        .doesNotContainKey("mooring.audit.audit");
  }

  @Test
  void aLongBranchNameStillFitsInAKey() {
    String name = "b".repeat(300);
    commitAt(0);
    commit(name, 1, Map.of());
    commitAt(2, 3);
    table = AuditHolds.begin(table, name, origin);
    assertThat(table.properties().keySet()).allMatch(key -> key.length() <= 256);
    assertThat(expired(1, 100)).isEmpty();
  }

  @Test
  void aSnapshotThatSparkStagedWaitsForItsAudit() {
    commitAt(0);
    Snapshot staged = snapshot(1L, 1, Map.of("wap.id", "run"));
    edit(next -> next.addSnapshot(staged));
    commitAt(2);
    assertThat(expired(1, 100)).containsExactly(1L);
    assertThat(expired(1, HOLD + 1)).containsExactly(1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void historyIsHeldBackToASinksNewestMarkAndAWarningComesFirst(boolean isFlink) {
    Map<String, String> mark = isFlink ? FLINK : Map.of("kafka.connect.offsets.control.g", "{}");
    commit(MAIN, 0, mark);
    commit(MAIN, 1, mark);
    commitAt(2, 3);
    assertThat(expired(1, 50)).containsExactly(1L);
    assertThat(plan(1, 50).endangeredMarks()).isEmpty();
    assertThat(expired(1, 70)).containsExactly(1L);
    assertThat(plan(1, 70).endangeredMarks())
        .extracting(found -> found.snapshot().snapshotId())
        .containsExactly(2L);
    assertThat(plan(100, 70).endangeredMarks()).isEmpty();

    // However late the warning comes, half the hold follows it.
    assertThat(expired(1, 900)).containsExactly(1L);
    table = plan(1, 900).apply(List.of());
    assertThat(plan(1, 959).endangeredMarks()).isEmpty();
    assertThat(expired(1, 959)).containsExactly(1L);
    assertThat(expired(1, 960)).containsExactly(1L, 2L, 3L);
    assertThat(plan(1, 960).apply(plan(1, 960).snapshots()).properties().keySet())
        .noneMatch(key -> key.startsWith("mooring."));
  }

  @Test
  void eachSinkHasAMarkOfItsOwn() {
    commit(MAIN, 0, Map.of("flink.max-committed-checkpoint-id", "1", "flink.job-id", "other"));
    commit(MAIN, 1, FLINK);
    commitAt(2);
    assertThat(expired(1, 50)).isEmpty();
  }

  @Test
  void aBatchThatOnlyASummaryRecordsIsCountedBeforeThatGoes() {
    commit(MAIN, 0, Map.of("mooring.job", "feed", "mooring.batch", "4"));
    commitAt(1);
    ExpiryPlan plan = plan(1, 100);
    assertThat(plan.apply(plan.snapshots()).properties())
        .containsEntry("mooring.last-batch.feed", "4");
  }

  private ExpiryPlan plan(int maxSnapshots, long minute) {
    MaintenancePolicy policy =
        new MaintenancePolicy(
            maxSnapshots, 10 * MINUTE, 0, HOLD * MINUTE, HOLD * MINUTE, true, true);
    return new ExpiryPlan(table, policy, origin + minute * MINUTE);
  }

  private List<Long> expired(int maxSnapshots, long minute) {
    return plan(maxSnapshots, minute).snapshots().stream().map(Snapshot::snapshotId).toList();
  }

  private void commitAt(long... minutes) {
    for (long minute : minutes) {
      commit(MAIN, minute, Map.of());
    }
  }

  /** Snapshots get the ids 1, 2 and so on. The table counts as written at that minute. */
  private void commit(String branch, long minute, Map<String, String> summary) {
    Snapshot parent = SnapshotUtil.latestSnapshot(table, branch);
    Snapshot snapshot = snapshot(parent == null ? null : parent.snapshotId(), minute, summary);
    edit(next -> next.setBranchSnapshot(snapshot, branch));
    setLastWritten(minute);
  }

  private void setLastWritten(long minute) {
    table =
        TableMetadataParser.fromJson(
            TableMetadataParser.toJson(table)
                .replaceFirst("(\"last-updated-ms\":)\\d+", "$1" + (origin + minute * MINUTE)));
  }

  private Snapshot snapshot(@Nullable Long parent, long minute, Map<String, String> summary) {
    long id = table.snapshots().size() + 1L;
    return SnapshotParser.fromJson(
        """
        {"snapshot-id": %d, "sequence-number": %d, %s "timestamp-ms": %d,
         "manifest-list": "/snap.avro", "summary": {%s "operation": "append"}}"""
            .formatted(
                id,
                id,
                parent == null ? "" : "\"parent-snapshot-id\": " + parent + ",",
                origin + minute * MINUTE,
                summary.entrySet().stream()
                    .map(entry -> "\"%s\": \"%s\",".formatted(entry.getKey(), entry.getValue()))
                    .collect(Collectors.joining())));
  }

  private void set(String key, String value) {
    edit(next -> next.setProperties(Map.of(key, value)));
  }

  private void edit(UnaryOperator<TableMetadata.Builder> change) {
    table = change.apply(TableMetadata.buildFrom(table)).discardChanges().build();
  }
}
