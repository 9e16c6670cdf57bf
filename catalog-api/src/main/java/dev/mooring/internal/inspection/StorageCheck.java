package dev.mooring.internal.inspection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.NamespaceOperations;
import dev.mooring.spi.Kind;
import dev.mooring.spi.StorageAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Tries a catalog's storage settings. */
record StorageCheck(
    Environment env, StoreClient store, FileIOs fileIOs, NamespaceOperations namespaces) {

  /** Returns what was tried. */
  String run() {
    Optional<String> warehouse =
        store.settings().get(CatalogProperties.WAREHOUSE_LOCATION).filter(set -> !set.isBlank());
    if (warehouse.isPresent() && !store.isManaged()) {
      String directory = fileIOs.qualify(warehouse.get());
      return attempt(
          "write, read and delete a file in " + directory, () -> useScratchFile(directory));
    }
    return namespaces.tree(Namespace.empty()).stream()
        .flatMap(namespace -> namespaces.contents(namespace, Kind.TABLE).stream().limit(1))
        .flatMap(name -> store.pointer(name, Kind.TABLE).stream())
        .findFirst()
        .map(
            pointer ->
                attempt(
                    "read " + pointer.location(),
                    () -> MetadataFiles.read(store.io(pointer), Kind.TABLE, pointer.location())))
        .orElse("Not tried: there is no warehouse to write to, and no table to read");
  }

  private void useScratchFile(String directory) {
    String location = directory + "/.mooring-check-" + env.newUuid();
    byte[] content = location.getBytes(UTF_8);
    FileIO io = fileIOs.forLocation(location, StorageAccess.NONE);
    try {
      try (PositionOutputStream out = io.newOutputFile(location).create()) {
        out.write(content);
      }
      try (SeekableInputStream in = io.newInputFile(location).newStream()) {
        ValidationException.check(
            Arrays.equals(in.readAllBytes(), content), "it was read back with other content");
      } finally {
        io.deleteFile(location);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String attempt(String what, Runnable steps) {
    try {
      steps.run();
      return "Can " + what;
    } catch (RuntimeException e) {
      RuntimeException masked = store.settings().redact(e);
      throw new ValidationException(
          masked,
          "Cannot %s: %s. Check warehouse, the storage's own settings such as s3.*, and this user's rights there",
          what,
          masked.getMessage());
    }
  }
}
