package dev.mooring.cli;

import dev.mooring.internal.settings.Backends;
import dev.mooring.internal.settings.CatalogFile;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import org.apache.iceberg.exceptions.NotFoundException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Names and opens a catalog file. */
final class CatalogOption {
  @Option(
      names = "--catalog",
      required = true,
      paramLabel = "FILE",
      description = "The catalog's properties file, in Iceberg's or Trino's form")
  Path path = Path.of("");

  /** From then on, the console masks the file's secrets. */
  static MooringCatalog open(Path path, Console console) {
    console.progress("Opening " + path);
    try {
      CatalogFile file = CatalogFile.read(path);
      console.mask(Backends.select(file.name(), file.properties()).settings());
      return Mooring.open(file.name(), file.properties());
    } catch (IllegalArgumentException | NotFoundException e) {
      String why = Failures.explain(e);
      throw new Failures.BadInputException(why.contains(path.toString()) ? why : path + ": " + why);
    }
  }
}
