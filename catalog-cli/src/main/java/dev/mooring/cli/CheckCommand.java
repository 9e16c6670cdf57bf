package dev.mooring.cli;

import dev.mooring.Inspection;
import dev.mooring.MooringCatalog;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Try the settings, the login and storage; or check that tables have all their files.")
final class CheckCommand extends CatalogCommand {
  @Parameters(paramLabel = "TABLE")
  List<String> names = new ArrayList<>();

  @Override
  Report report(MooringCatalog catalog, Console console) {
    Inspection inspection = Inspection.of(catalog);
    if (names.isEmpty()) {
      console.progress("Trying the login and storage");
      return new Report()
          .with("settings", "Open " + catalog)
          .with("login", "Can list namespaces: " + catalog.listNamespaces().size() + " at the top")
          .with("storage", inspection.checkStorage());
    }
    List<Report> problems = new ArrayList<>();
    for (String name : names) {
      console.progress("Looking for the files of " + name);
      inspection
          .damagedFiles(Names.table(name))
          .forEach(
              (file, problem) ->
                  problems.add(
                      new Report()
                          .with("table", name)
                          .with("problem", problem)
                          .with("file", file)));
    }
    return new Report()
        .with(
            "result",
            problems.isEmpty()
                ? "Every file is there"
                : "Restore these files, or roll back to a snapshot that does not need them")
        .with("problems", problems)
        .failingIf(!problems.isEmpty());
  }
}
