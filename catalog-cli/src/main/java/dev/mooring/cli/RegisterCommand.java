package dev.mooring.cli;

import dev.mooring.Inspection;
import dev.mooring.MooringCatalog;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.util.SnapshotUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Register a table by its metadata file or its directory.")
final class RegisterCommand extends CatalogCommand {
  @Parameters(index = "0", paramLabel = "TABLE")
  String name = "";

  @Parameters(index = "1", paramLabel = "LOCATION")
  String location = "";

  @Option(
      names = "--overwrite",
      description = "Take the place of a table that has the name, even a broken one")
  boolean overwrite;

  @Option(
      names = "--create-namespace",
      description = "Create the table's namespace if it is missing")
  boolean createNamespace;

  @Option(
      names = "--dry-run",
      description = "Only say which file would be taken, and what that discards")
  boolean dryRun;

  @Override
  Report report(MooringCatalog catalog, Console console) {
    TableIdentifier identifier = Names.table(name);
    boolean exists = catalog.tableExists(identifier);
    if (exists && !overwrite) {
      throw new AlreadyExistsException(
          "Table already exists: %s. To replace it, add --overwrite", name);
    }
    boolean lacksNamespace = !catalog.namespaceExists(identifier.namespace());
    if (lacksNamespace && !createNamespace) {
      throw new NoSuchNamespaceException(
          "Namespace does not exist: %s. To create it, add --create-namespace",
          identifier.namespace());
    }
    Report report = new Report().with("table", name).with("dry-run", dryRun);
    List<Snapshot> before = exists ? historyOrNone(catalog, report) : List.of();
    console.progress("Looking at " + location);
    if (dryRun || lacksNamespace) {
      describe(Inspection.of(catalog).metadataAt(location), before, report);
    }
    if (!dryRun) {
      if (lacksNamespace) {
        catalog.createNamespace(identifier.namespace());
      }
      BaseTable table = (BaseTable) catalog.registerTable(identifier, location, overwrite);
      describe(table.operations().current(), before, report);
    }
    return report;
  }

  private List<Snapshot> historyOrNone(MooringCatalog catalog, Report report) {
    try {
      BaseTable old = Tables.load(catalog, name);
      report.with("replaces", old.operations().current().metadataFileLocation());
      return SnapshotUtil.currentAncestorIds(old).stream().map(old::snapshot).toList();
    } catch (RuntimeException broken) {
      report.with("replaces", "A table that cannot be loaded, so what it discards is unknown");
      return List.of();
    }
  }

  private static void describe(TableMetadata taken, List<Snapshot> before, Report report) {
    Snapshot head = taken.currentSnapshot();
    Set<Long> kept =
        head == null ? Set.of() : Set.copyOf(SnapshotUtil.ancestorIds(head, taken::snapshot));
    report
        .with("metadata-file", taken.metadataFileLocation())
        .withId("snapshot", head == null ? null : head.snapshotId())
        .with(
            "discards",
            before.stream()
                .takeWhile(old -> !kept.contains(old.snapshotId()))
                .map(Tables::row)
                .toList());
  }
}
