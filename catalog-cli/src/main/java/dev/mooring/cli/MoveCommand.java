package dev.mooring.cli;

import dev.mooring.CatalogMove;
import dev.mooring.MooringCatalog;
import dev.mooring.MoveReport;
import dev.mooring.MoveReport.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Move namespaces, tables and views to another catalog, while their writers keep running.")
final class MoveCommand extends ReportCommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "FILE",
      description = "The source's catalog file")
  Path from = Path.of("");

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FILE",
      description = "The target's catalog file")
  Path to = Path.of("");

  @Parameters(paramLabel = "NAME", description = "A namespace, table or view (default: all)")
  List<String> names = new ArrayList<>();

  @Option(names = "--dry-run", description = "Only check")
  boolean dryRun;

  @Option(names = "--skip-blocked", description = "Move the rest even if something cannot move")
  boolean skipBlocked;

  @Option(
      names = "--writers-stopped",
      description = "Your word that nobody writes, for a source that cannot shut writers out")
  boolean writersStopped;

  @Override
  Report report(Console console) {
    try (MooringCatalog source = CatalogOption.open(from, console);
        MooringCatalog target = CatalogOption.open(to, console)) {
      CatalogMove move = CatalogMove.of(source, target).onProgress(console::progress);
      names.forEach(name -> select(move, source, target, name));
      if (skipBlocked) {
        move.skipBlocked();
      }
      if (writersStopped) {
        move.writersStopped();
      }
      return describe(dryRun ? move.dryRun() : move.run());
    }
  }

  /** On some backends one name can be both a namespace and a table. */
  private static void select(
      CatalogMove move, MooringCatalog source, MooringCatalog target, String name) {
    TableIdentifier table = Names.table(name);
    boolean isNamespace =
        Stream.of(source, target).anyMatch(end -> end.namespaceExists(Names.namespace(name)));
    if (isNamespace) {
      move.only(Names.namespace(name));
    }
    if (!isNamespace || source.tableExists(table) || source.viewExists(table)) {
      move.only(table);
    }
  }

  private Report describe(MoveReport moved) {
    Map<Status, Long> counts =
        moved.entries().stream()
            .collect(Collectors.groupingBy(MoveReport.Entry::status, Collectors.counting()));
    Report report = new Report().with("result", resultOf(counts.keySet())).with("dry-run", dryRun);
    for (Status status : Status.values()) {
      report.with(lowerCase(status), counts.getOrDefault(status, 0L));
    }
    return report
        .with(
            "names",
            moved.entries().stream()
                // What needs attention comes last, where a terminal still shows it.
                .sorted(Comparator.comparing(MoveReport.Entry::status))
                .map(
                    entry ->
                        new Report()
                            .with("kind", lowerCase(entry.subject()))
                            .with("name", Names.of(entry.name()))
                            .with("status", lowerCase(entry.status()))
                            .with("reason", entry.reason()))
                .toList())
        .with("warnings", moved.warnings())
        .failingIf(!moved.isClean());
  }

  private String resultOf(Set<Status> seen) {
    if (seen.contains(Status.FAILED)) {
      return "The move is unfinished. Mend what failed, and run it again";
    }
    if (!seen.contains(Status.BLOCKED)) {
      return dryRun ? "Everything can move" : "Everything has moved";
    }
    return dryRun || seen.contains(Status.READY) || !seen.contains(Status.MOVED)
        ? "Nothing was moved. Mend what is blocked, or add --skip-blocked"
        : "What is blocked stays in the source";
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
