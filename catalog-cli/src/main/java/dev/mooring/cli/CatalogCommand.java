package dev.mooring.cli;

import dev.mooring.MooringCatalog;
import picocli.CommandLine.Mixin;

/** A command on one catalog. */
abstract class CatalogCommand extends ReportCommand {
  @Mixin CatalogOption file = new CatalogOption();

  abstract Report report(MooringCatalog catalog, Console console);

  @Override
  final Report report(Console console) {
    try (MooringCatalog catalog = CatalogOption.open(file.path, console)) {
      return report(catalog, console);
    }
  }
}
