package dev.mooring.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.LoadJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.CloseableIterable;

/**
 * A job and a stock writer of one table, each of which tries both catalogs of a move. In the source
 * they keep the objects that they loaded at the start.
 */
final class MovingWriters {
  private final TableIdentifier name;
  private final MoveSite source;
  private final MoveSite target;
  private final Table jobsInSource;
  private final Table stocksInSource;
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

  /** A stock catalog may fail after its commit has applied. */
  private final Set<String> doubtful = ConcurrentHashMap.newKeySet();

  private volatile boolean targetHasTaken;
  private long lastBatch;

  MovingWriters(TableIdentifier name, MoveSite source, MoveSite target) {
    this.name = name;
    this.source = source;
    this.target = target;
    this.jobsInSource = source.mooring.loadTable(name);
    this.stocksInSource = source.other.loadTable(name);
  }

  void tryBoth() {
    tryJob();
    tryStock();
  }

  void tryJob() {
    boolean isLate = targetHasTaken;
    try {
      loadNext(jobsInSource);
      assertThat(isLate).as("the source took a batch after the target had").isFalse();
    } catch (NoSuchTableException fenced) {
      assertThat(fenced).hasMessageContaining(name.name());
    }
    if (target.mooring.tableExists(name)) {
      Table restarted = target.mooring.loadTable(name);
      if (lastBatch > 0) {
        assertThat(
                LoadJob.of(restarted, "feed")
                    .commit(lastBatch, append(restarted, "/data/again.parquet")))
            .isFalse();
      }
      loadNext(restarted);
      targetHasTaken = true;
    }
  }

  void tryStock() {
    boolean isLate = targetHasTaken;
    if (appendWithStock(() -> stocksInSource)) {
      assertThat(isLate).as("the source took an append after the target had").isFalse();
    }
    if (appendWithStock(() -> target.other.loadTable(name))) {
      targetHasTaken = true;
    }
  }

  void assertInOneCatalogAtMost() {
    assertThat(target.mooring.tableExists(name) && source.mooring.tableExists(name))
        .as("%s is in both catalogs", name)
        .isFalse();
  }

  void assertEachCommitIsOnceIn(MoveSite site) throws IOException {
    assertThat(acknowledged).as("the stock writer's").anyMatch(file -> !file.contains("batch"));
    List<String> found = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = site.other.loadTable(name).newScan().planFiles()) {
      tasks.forEach(task -> found.add(task.file().location()));
    }
    assertThat(found).doesNotHaveDuplicates();
    assertThat(found)
        .filteredOn(file -> !doubtful.contains(file))
        .containsExactlyInAnyOrderElementsOf(acknowledged);
  }

  private void loadNext(Table table) {
    String file = "/data/batch-" + (lastBatch + 1) + ".parquet";
    assertThat(LoadJob.of(table, "feed").commit(lastBatch + 1, append(table, file))).isTrue();
    lastBatch++;
    acknowledged.add(file);
  }

  private boolean appendWithStock(Supplier<Table> table) {
    String file = "/data/" + UUID.randomUUID() + ".parquet";
    try {
      append(table.get(), file).commit();
      return acknowledged.add(file);
    } catch (CommitStateUnknownException unknown) {
      doubtful.add(file);
      return false;
    } catch (RuntimeException refused) {
      return false;
    }
  }

  private static AppendFiles append(Table table, String file) {
    return table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(file)
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build());
  }
}
