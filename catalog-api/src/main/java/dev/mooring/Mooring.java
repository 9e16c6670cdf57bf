package dev.mooring;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.settings.Backends;
import dev.mooring.internal.settings.CatalogFile;
import dev.mooring.internal.table.OperationRecorder;
import dev.mooring.spi.Backend;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.metrics.MetricsReporter;
import org.jspecify.annotations.Nullable;

/** Opens catalogs, which the caller closes, and submits commits. */
public final class Mooring {
  private Mooring() {}

  /**
   * Opens the catalog that a properties file describes, in Iceberg's or Trino's form. Its name is
   * the file's without the extension, unless a setting gives another. {@code ${ENV:NAME}} in a
   * value stands for that environment variable.
   *
   * @throws org.apache.iceberg.exceptions.NotFoundException if there is no such file
   * @throws IllegalArgumentException if the file is over 1 MB or not text, or if a setting is
   *     missing, malformed or cannot be honoured
   */
  public static MooringCatalog open(Path file) {
    CatalogFile catalog = CatalogFile.read(file);
    return open(catalog.name(), catalog.properties());
  }

  /**
   * Opens a catalog from the keys that a file could hold. Values are taken literally.
   *
   * @throws IllegalArgumentException if a setting is missing, malformed or cannot be honoured
   */
  public static MooringCatalog open(String name, Map<String, String> properties) {
    return builder(name, properties).open();
  }

  /** As {@link #open(String, Map)}, for a program that has objects in place of class names. */
  public static Builder builder(String name, Map<String, String> properties) {
    return new Builder(name, properties);
  }

  /**
   * Commits an update without waiting, in place of its own {@code commit()}. One thread's
   * submissions to a table apply in order. While the table has 1,024 unanswered, this call waits.
   *
   * <p>The future fails with what {@code commit()} would throw. Its {@code cancel} returns true
   * only if the update will never apply. Its callbacks hold up no commit, and may block or submit.
   *
   * @param update begun on a table that a {@link MooringCatalog} loaded, outside a transaction
   * @return the snapshot that has the update, which under {@code merge} others may share
   */
  public static CompletableFuture<Snapshot> submit(SnapshotUpdate<?> update) {
    return OperationRecorder.of(update).submit();
  }

  /** The objects that a catalog is to use. */
  public static final class Builder {
    private final String name;
    private final Map<String, String> properties;
    private @Nullable Backend backend;
    private @Nullable MetricsReporter reporter;
    private @Nullable Environment environment;

    private Builder(String name, Map<String, String> properties) {
      this.name = name;
      this.properties = new HashMap<>(properties);
    }

    /** Takes the place of the {@code backend} setting, and needs no {@code ServiceLoader} entry. */
    public Builder backend(Backend chosen) {
      backend = Objects.requireNonNull(chosen);
      return this;
    }

    /**
     * Takes the place of {@code metrics-reporter-impl}. The catalog does not initialize or close
     * it.
     */
    public Builder reporter(MetricsReporter chosen) {
      reporter = Objects.requireNonNull(chosen);
      return this;
    }

    Builder environment(Environment chosen) {
      environment = chosen;
      return this;
    }

    /**
     * Opens the catalog.
     *
     * @throws IllegalArgumentException if a setting is missing, malformed or cannot be honoured
     */
    public MooringCatalog open() {
      CatalogFile.refuseForeign(properties);
      MooringCatalog catalog = new MooringCatalog();
      catalog.initialize(Backends.select(name, properties, backend), reporter, environment);
      return catalog;
    }
  }
}
