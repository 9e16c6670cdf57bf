package dev.mooring.internal.table;

import dev.mooring.internal.change.CapturingOperations;
import dev.mooring.internal.change.TransactionSteps;
import dev.mooring.internal.commit.Change;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.spi.Metadata;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * A change that decides what to do from the base that it meets. For each attempt its steps run on a
 * table that shows that base, and all that they commit there becomes one commit.
 */
public final class ComputedChange implements Change {
  private final MooringTable table;
  private final Consumer<BaseTable> steps;
  private final List<TransactionSteps> runs = new CopyOnWriteArrayList<>();

  ComputedChange(MooringTable table, Consumer<BaseTable> steps) {
    this.table = table;
    this.steps = steps;
  }

  public static void commit(Table table, Consumer<BaseTable> steps) {
    MooringTable ours = MooringTable.from(table);
    ours.handle().submit(new ComputedChange(ours, steps));
  }

  /** Refuses a table that another catalog loaded, or a read-only copy. */
  public static void checkPossible(Table table) {
    MooringTable.from(table);
  }

  /** Gives a table with no snapshot the empty first one that Trino would. */
  public static void ensureSnapshot(Table table) {
    if (table.currentSnapshot() == null) {
      table.newFastAppend().commit();
    }
  }

  /** One step that edits the metadata itself. */
  public static void edit(BaseTable table, UnaryOperator<TableMetadata> step) {
    TableMetadata now = table.operations().current();
    table.operations().commit(now, step.apply(now));
  }

  /** The engine's clock. */
  public static long currentTimeMillis(BaseTable table) {
    return MooringTable.from(table).handle().target.env().currentTimeMillis();
  }

  /** The files that a snapshot added, from checked reads. */
  public static Iterable<DataFile> addedDataFiles(BaseTable table, Snapshot snapshot) {
    TableFiles files = MooringTable.from(table).handle().target.files();
    return CapturingOperations.changesOf(files, table.operations().current(), snapshot)
        .addedDataFiles();
  }

  @Override
  public StagedChange stage(Metadata base) {
    TransactionHandle run =
        new TransactionHandle(table.handle().target, base.asTable(), new CommitOnce());
    runs.add(run.steps());
    steps.accept(new MooringTable(run, table.name(), table.reporter()));
    return run.steps().stage(base);
  }

  @Override
  public Cost cost() {
    return Cost.MODERATE;
  }

  @Override
  public void release() {
    runs.forEach(TransactionSteps::release);
  }
}
