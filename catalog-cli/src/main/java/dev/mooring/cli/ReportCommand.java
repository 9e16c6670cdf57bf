package dev.mooring.cli;

import picocli.CommandLine.Option;

/** A command that ends with a report. */
abstract class ReportCommand extends Subcommand {
  @Option(names = "--json", description = "Print JSON in place of tables")
  boolean json;

  abstract Report report(Console console);

  @Override
  final Exit run(Console console) {
    Report report = report(console);
    console.print(json ? JsonReport.of(report) : TextReport.of(report));
    return report.exit();
  }
}
