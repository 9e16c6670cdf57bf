package dev.mooring.cli;

import picocli.CommandLine.Option;

/** What every command has. */
abstract class Subcommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help")
  boolean help;

  abstract Exit run(Console console);
}
