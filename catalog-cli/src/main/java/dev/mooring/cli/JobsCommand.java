package dev.mooring.cli;

import dev.mooring.LoadJob;
import dev.mooring.MooringCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "List the last batch and the positions of each job that loads a table.")
final class JobsCommand extends CatalogCommand {
  @Parameters(paramLabel = "TABLE")
  String name = "";

  @Override
  Report report(MooringCatalog catalog, Console console) {
    Table table = Tables.load(catalog, name);
    List<Report> batches = new ArrayList<>();
    List<Report> positions = new ArrayList<>();
    for (String jobName : LoadJob.namesIn(table)) {
      LoadJob job = LoadJob.of(table, jobName);
      job.lastBatch()
          .ifPresent(
              last -> batches.add(new Report().with("job", jobName).with("last-batch", last)));
      new TreeMap<>(job.positions())
          .forEach(
              (source, position) ->
                  positions.add(
                      new Report()
                          .with("job", jobName)
                          .with("source", source)
                          .with("position", position)));
    }
    return new Report().with("batches", batches).with("positions", positions);
  }
}
