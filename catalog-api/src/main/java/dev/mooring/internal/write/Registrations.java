package dev.mooring.internal.write;

import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.files.MetadataFiles;
import dev.mooring.internal.registration.TableDirectory;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.CheckingStore.Registration;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.StorageAccess;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/** Registers tables and views that exist in storage. It writes and deletes no file. */
public final class Registrations {
  /** A metadata file, with its content unless only the server can read it. */
  private record File(String location, Optional<Metadata> content) {}

  private final StoreClient store;
  private final StoreWriter writer;
  private final FileIOs fileIOs;

  public Registrations(StoreClient store, StoreWriter writer, FileIOs fileIOs) {
    this.store = store;
    this.writer = writer;
    this.fileIOs = fileIOs;
  }

  public LoadedMetadata register(TableIdentifier name, Kind kind, String given, boolean overwrite) {
    return register(name, kind, given, overwrite, content -> {});
  }

  /** The check sees the file's content before anything is changed, and may throw. */
  public LoadedMetadata register(
      TableIdentifier name, Kind kind, String given, boolean overwrite, Consumer<Metadata> check) {
    return writer
        .reports()
        .watch(
            "register " + name,
            List.of(name),
            () -> registerNow(name, kind, given, overwrite, check));
  }

  /** What a registration of this file or directory would take. */
  public TableMetadata tableAt(String given) {
    String location = fileIOs.qualify(given);
    return find(Kind.TABLE, location)
        .content()
        .orElseThrow(
            () ->
                new NotFoundException(
                    "Cannot find %s with this catalog's storage settings", location))
        .asTable();
  }

  private LoadedMetadata registerNow(
      TableIdentifier name, Kind kind, String given, boolean overwrite, Consumer<Metadata> check) {
    if (given.isBlank()) {
      throw new IllegalArgumentException("Cannot register " + name + ": the location is empty");
    }
    if (!overwrite) {
      NameChecks.checkCreatable(store, name, kind);
    }
    File file = find(kind, fileIOs.qualify(given));
    file.content().ifPresent(check);
    return writer.retry("register " + name, () -> attempt(name, kind, file, overwrite));
  }

  private Optional<LoadedMetadata> attempt(
      TableIdentifier name, Kind kind, File file, boolean overwrite) {
    long began = LoadedMetadata.tick();
    Optional<Pointer> old = overwrite ? store.peek(name, kind) : Optional.empty();
    if (old.isPresent() && old.get().location().equals(file.location())) {
      return Optional.of(LoadedMetadata.of(old.get(), store.read(old.get()), began));
    }
    if (overwrite && old.isEmpty()) {
      NameChecks.checkNameIsFit(store, name, kind);
    }
    if (old.isPresent() && store.isManaged() && !store.checksItself()) {
      throw new UnsupportedOperationException(
          "Cannot register %s: it exists, and %s cannot overwrite it".formatted(name, store));
    }
    // A server that cannot overwrite may refuse the very wish, even for a free name.
    Registration request =
        new Registration(writer.newId(), name, kind, file.location(), old.isPresent());
    return writer
        .send(
            new RegisterWrite(
                store, request, overwrite, file.content(), old, old.flatMap(store::tryRead)),
            file.content())
        .map(applied -> MetadataWrite.resultOf(applied, file.location(), file.content(), began));
  }

  private File find(Kind kind, String location) {
    if (kind == Kind.TABLE && TableDirectory.isDirectory(location)) {
      TableMetadata newest = TableDirectory.newestIn(io(location), location);
      return new File(newest.metadataFileLocation(), Optional.of(new Metadata.OfTable(newest)));
    }
    return new File(
        location,
        store.checksItself() && !isInReach(location)
            ? Optional.empty()
            : Optional.of(MetadataFiles.read(io(location), kind, location)));
  }

  /** A server grants no access to storage before the table exists, and reads the file itself. */
  private boolean isInReach(String location) {
    try {
      return io(location).newInputFile(location).exists();
    } catch (RuntimeException denied) {
      return false;
    }
  }

  private FileIO io(String location) {
    return fileIOs.forLocation(location, StorageAccess.NONE);
  }
}
