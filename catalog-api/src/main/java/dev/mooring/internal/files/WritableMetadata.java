package dev.mooring.internal.files;

import dev.mooring.internal.env.Throwables;
import dev.mooring.internal.location.ReservedName;
import dev.mooring.spi.Metadata;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.view.ViewMetadataParser;

/** Refuses metadata that must not be committed. */
public final class WritableMetadata {
  /** Far below every limit of Iceberg's JSON parser. */
  private static final int SHORT = 10_000;

  private WritableMetadata() {}

  public static void check(TableIdentifier name, Metadata metadata) {
    ValidationException.check(
        ReservedName.parse(name.name()).isEmpty(),
        "Cannot write %s: that name is reserved for a move between catalogs. Finish the move",
        name);
    if (metadata instanceof Metadata.OfView of) {
      checkParses(
          name, () -> ViewMetadataParser.read(asFile(ViewMetadataParser.toJson(of.view()))));
      return;
    }
    TableMetadata table = metadata.asTable();
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new UnsupportedOperationException(
          "Cannot write %s: it sets %s, and Mooring cannot encrypt tables"
              .formatted(name, TableProperties.ENCRYPTION_TABLE_KEY));
    }
    if (table.changes().isEmpty()
        || !table.changes().stream().allMatch(WritableMetadata::isRoutine)) {
      checkParses(name, () -> TableMetadataParser.read(asFile(TableMetadataParser.toJson(table))));
    }
  }

  /** The parser of a file counts bytes, and that of a string characters. */
  private static InputFile asFile(String json) {
    return new InMemoryInputFile("check.metadata.json", json.getBytes(StandardCharsets.UTF_8));
  }

  /** Iceberg writes JSON that it cannot read: its parser limits names, strings and nesting. */
  static <T> T checkParses(Object what, Supplier<T> roundTrip) {
    try {
      return roundTrip.get();
    } catch (RuntimeException e) {
      // The outer messages quote the whole document.
      List<Throwable> causes = Throwables.chain(e);
      String why = String.valueOf(causes.get(causes.size() - 1).getMessage());
      throw new ValidationException(
          "Cannot write %s: no reader could parse its metadata. %.300s", what, why);
    }
  }

  /** Whether the change is sure to parse, which spares most commits the round trip. */
  private static boolean isRoutine(MetadataUpdate change) {
    if (change instanceof MetadataUpdate.AddSnapshot added) {
      return isShort(Objects.requireNonNullElse(added.snapshot().summary(), Map.of()));
    }
    if (change instanceof MetadataUpdate.SetProperties properties) {
      return isShort(properties.updated());
    }
    return change instanceof MetadataUpdate.RemoveSnapshots
        || (change instanceof MetadataUpdate.SetSnapshotRef ref && ref.name().length() < SHORT);
  }

  private static boolean isShort(Map<String, String> map) {
    return map.entrySet().stream()
        .allMatch(entry -> entry.getKey().length() + entry.getValue().length() < SHORT);
  }
}
