package dev.mooring.cli;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.internal.settings.Backends;
import dev.mooring.internal.settings.CatalogFile;
import java.nio.file.Path;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** Names and opens a catalog file. */
final class CatalogOption {
  @Option(
      names = "--catalog",
      required = true,
      paramLabel = "FILE",
      description = "The catalog's properties file, in Iceberg's or Trino's form")
  Path path = Path.of("");

  static MooringCatalog open(Path path, Console console) {
    return open(path, console, file -> Mooring.open(file.name(), file.properties()));
  }

  /** From then on, the console masks the file's secrets. */
  static <T> T open(Path path, Console console, Function<CatalogFile, T> opener) {
    console.progress("Opening " + path);
    CatalogFile file;
    try {
      file = CatalogFile.read(path);
    } catch (RuntimeException e) {
      throw badFile(path, e);
    }
    try {
      console.mask(Backends.select(file.name(), file.properties()).settings());
      return opener.apply(file);
    } catch (IllegalArgumentException e) {
      throw badFile(path, e);
    }
  }

  private static RuntimeException badFile(Path path, RuntimeException cause) {
    String why = Failures.explain(cause);
    return new Failures.BadInputException(why.contains(path.toString()) ? why : path + ": " + why);
  }
}
