package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Rollback;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RollbackTest extends EngineFixture {
  private Table table;
  private long kept;

  @BeforeEach
  void appendThree() {
    table = orders();
    append(table, "a");
    kept = table.currentSnapshot().snapshotId();
    append(table, "b");
    append(table, "c");
  }

  @Test
  void itDiscardsWhatItSaidItWould() {
    Snapshot head = table.currentSnapshot();
    Rollback rollback = Rollback.to(table, kept);

    assertThat(rollback.discards())
        .extracting(Snapshot::snapshotId)
        .containsExactly(head.snapshotId(), head.parentId());
    assertThat(names(rival.loadTable(ORDERS))).hasSize(3);

    rollback.commit();

    assertThat(names(rival.loadTable(ORDERS))).containsExactly("a");
  }

  @Test
  void aCommitThatItDidNotNameStopsIt() {
    Rollback rollback = Rollback.to(table, kept);
    script.fates.add(after(() -> rivalAppends("d")));

    assertThatThrownBy(rollback::commit)
        .isInstanceOf(CommitFailedException.class)
        .hasMessageContaining("Nothing was changed");
    assertThat(names(rival.loadTable(ORDERS))).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @Test
  void aChangeBesideMainDoesNot() {
    Rollback rollback = Rollback.to(table, kept);
    script.fates.add(
        after(() -> rival.loadTable(ORDERS).updateProperties().set("k", "v").commit()));

    rollback.commit();

    assertThat(names(rival.loadTable(ORDERS))).containsExactly("a");
    assertThat(rival.loadTable(ORDERS).properties()).containsEntry("k", "v");
  }

  @Test
  void forcedItOutlastsItsRivalsAndNamesTheirCommitsToo() {
    Rollback rollback = Rollback.to(table, kept);
    IntStream.range(0, 6).forEach(i -> script.fates.add(after(() -> rivalAppends("late" + i))));

    assertThat(rollback.force()).hasSize(8);
    assertThat(names(rival.loadTable(ORDERS))).containsExactly("a");
  }

  @Test
  void afterALostReplyItDoesNotDiscardWhatFollowedIt() {
    script.fates.add(replyLostThen(() -> rivalAppends("later")));

    assertThat(Rollback.to(table, kept).force()).hasSize(2);
    assertThat(names(rival.loadTable(ORDERS))).containsExactlyInAnyOrder("a", "later");
  }

  @Test
  void aSnapshotThatIsNotInMainsHistoryIsRefused() {
    table.newAppend().appendFile(file("aside")).toBranch("side").commit();

    for (long id : List.of(7L, table.snapshot("side").snapshotId())) {
      assertThatThrownBy(() -> Rollback.to(table, id))
          .isInstanceOf(ValidationException.class)
          .hasMessageContaining("not in the history");
    }
  }
}
