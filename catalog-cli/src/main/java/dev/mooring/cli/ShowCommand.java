package dev.mooring.cli;

import dev.mooring.Inspection;
import dev.mooring.MooringCatalog;
import java.util.List;
import java.util.TreeMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.SQLViewRepresentation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show a table's schema, refs, size and health; or a view, or a namespace.")
final class ShowCommand extends CatalogCommand {
  @Parameters(paramLabel = "NAME")
  String name = "";

  @Override
  Report report(MooringCatalog catalog, Console console) {
    TableIdentifier identifier = Names.table(name);
    if (catalog.viewExists(identifier)) {
      return view((BaseView) catalog.loadView(identifier), console);
    }
    Namespace namespace = Names.namespace(name);
    if (!catalog.tableExists(identifier) && catalog.namespaceExists(namespace)) {
      return new Report()
          .with("namespace", name)
          .withProperties(catalog.loadNamespaceMetadata(namespace), console);
    }
    return table(Tables.load(catalog, name), console)
        .with("advice", Inspection.of(catalog).advice(identifier));
  }

  private Report table(BaseTable table, Console console) {
    TableMetadata metadata = table.operations().current();
    Snapshot current = table.currentSnapshot();
    return new Report()
        .with("table", name)
        .with("uuid", metadata.uuid())
        .with("format-version", metadata.formatVersion())
        .with("location", table.location())
        .with("metadata-file", metadata.metadataFileLocation())
        .with(
            "metadata-bytes", table.io().newInputFile(metadata.metadataFileLocation()).getLength())
        .withTime("updated", metadata.lastUpdatedMillis())
        .with("snapshots", metadata.snapshots().size())
        .with("rows", Tables.count(current, SnapshotSummary.TOTAL_RECORDS_PROP))
        .with("data-files", Tables.count(current, SnapshotSummary.TOTAL_DATA_FILES_PROP))
        .with("delete-files", Tables.count(current, SnapshotSummary.TOTAL_DELETE_FILES_PROP))
        .with("bytes", Tables.count(current, SnapshotSummary.TOTAL_FILE_SIZE_PROP))
        .with("columns", columns(table.schema()))
        .with(
            "partitioning",
            table.spec().fields().stream()
                .map(field -> term(table, field.transform(), field.sourceId()))
                .toList())
        .with(
            "sort-order",
            table.sortOrder().fields().stream()
                .map(
                    field ->
                        term(table, field.transform(), field.sourceId()) + " " + field.direction())
                .toList())
        .with(
            "refs",
            new TreeMap<>(table.refs())
                .entrySet().stream().map(ref -> ref(ref.getKey(), ref.getValue())).toList())
        .withProperties(table.properties(), console);
  }

  private Report view(BaseView view, Console console) {
    return new Report()
        .with("view", name)
        .with("uuid", view.uuid().toString())
        .with("metadata-file", view.operations().current().metadataFileLocation())
        .with("version", view.currentVersion().versionId())
        .with("columns", columns(view.schema()))
        .with(
            "queries",
            view.currentVersion().representations().stream()
                .filter(SQLViewRepresentation.class::isInstance)
                .map(SQLViewRepresentation.class::cast)
                .map(
                    query -> new Report().with("dialect", query.dialect()).with("sql", query.sql()))
                .toList())
        .withProperties(view.properties(), console);
  }

  private static List<Report> columns(Schema schema) {
    return schema.columns().stream()
        .map(
            column ->
                new Report()
                    .with("name", column.name())
                    .with("type", column.type().toString())
                    .with("required", column.isRequired())
                    .with("comment", column.doc()))
        .toList();
  }

  private static String term(Table table, Object transform, int column) {
    return transform + "(" + table.schema().findColumnName(column) + ")";
  }

  private static Report ref(String name, SnapshotRef ref) {
    return new Report()
        .with("name", name)
        .with("type", ref.isBranch() ? "branch" : "tag")
        .withId("snapshot", ref.snapshotId());
  }
}
