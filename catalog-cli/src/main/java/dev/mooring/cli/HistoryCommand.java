package dev.mooring.cli;

import dev.mooring.MooringCatalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List a table's snapshots, newest first.")
final class HistoryCommand extends CatalogCommand {
  @Parameters(paramLabel = "TABLE")
  String name = "";

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many to list (default: ${DEFAULT-VALUE})")
  int limit = 50;

  @Override
  Report report(MooringCatalog catalog, Console console) {
    if (limit < 1) {
      throw new Failures.BadInputException("--limit must be at least 1");
    }
    BaseTable table = Tables.load(catalog, name);
    Set<Long> onMain = Set.copyOf(SnapshotUtil.currentAncestorIds(table));
    List<Snapshot> snapshots = new ArrayList<>(table.operations().current().snapshots());
    Collections.reverse(snapshots);
    return new Report()
        .with("table", name)
        .with("total", snapshots.size())
        .with(
            "snapshots",
            snapshots.stream()
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).reversed())
                .limit(limit)
                .map(
                    snapshot ->
                        Tables.row(snapshot)
                            .with("on-main", onMain.contains(snapshot.snapshotId()))
                            .with("refs", refsAt(table, snapshot)))
                .toList());
  }

  private static List<String> refsAt(Table table, Snapshot snapshot) {
    return table.refs().entrySet().stream()
        .filter(ref -> ref.getValue().snapshotId() == snapshot.snapshotId())
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
