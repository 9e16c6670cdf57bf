package dev.mooring.cli;

import dev.mooring.Inspection;
import dev.mooring.MooringCatalog;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "List namespaces, tables and views.")
final class ListCommand extends CatalogCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAMESPACE",
      description = "List only what is in and below it")
  @Nullable String top;

  @Override
  Report report(MooringCatalog catalog, Console console) {
    List<Report> rows = new ArrayList<>();
    console.progress("Listing namespaces");
    for (Namespace namespace :
        Inspection.of(catalog)
            .namespacesFrom(top == null ? Namespace.empty() : Names.namespace(top))) {
      console.progress("Listing " + namespace);
      if (!namespace.isEmpty()) {
        rows.add(row("namespace", Names.of(namespace)));
      }
      catalog.listTables(namespace).stream()
          .map(Names::of)
          .sorted()
          .forEach(name -> rows.add(row("table", name)));
      catalog.listViews(namespace).stream()
          .map(Names::of)
          .sorted()
          .forEach(name -> rows.add(row("view", name)));
    }
    return new Report().with("names", rows);
  }

  private static Report row(String kind, String name) {
    return new Report().with("kind", kind).with("name", name);
  }
}
