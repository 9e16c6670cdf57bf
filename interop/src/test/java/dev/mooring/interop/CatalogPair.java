package dev.mooring.interop;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.Serve;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;

/** Iceberg's own catalog and Mooring, opened on one server with the very same settings. */
record CatalogPair(Catalog stock, MooringCatalog mooring, String backend) implements Closeable {
  static CatalogPair on(String server, Path folder, Map<String, String> more) {
    Map<String, String> settings = settings(server, folder, more);
    return new CatalogPair(
        stock(settings),
        Mooring.open("lake", settings),
        settings.get("type").replace("hive", "hms"));
  }

  static Catalog stock(Map<String, String> settings) {
    return CatalogUtil.buildIcebergCatalog("lake", settings, new Configuration());
  }

  static Map<String, String> settings(String server, Path folder, Map<String, String> more) {
    Map<String, String> settings =
        new HashMap<>(
            server.equals("sqlite")
                ? Map.of("backend", "jdbc", "uri", "jdbc:sqlite:" + folder.resolve("catalog.db"))
                : Serve.start(server));
    String backend = settings.remove("backend");
    settings.put("type", backend.equals("hms") ? "hive" : backend);
    settings.putIfAbsent("warehouse", "file://" + folder.resolve("warehouse"));
    switch (backend) {
      case "jdbc" -> settings.put("jdbc.schema-version", "V1");
      case "glue" -> settings.put("glue.skip-name-validation", "true");
      default -> {}
    }
    settings.putAll(more);
    return settings;
  }

  /** Names that stock would create, and that then fail for reasons outside Mooring. */
  Set<String> namesToAvoid() {
    return switch (backend) {
      // S3FileIO cuts a location at #, and the emulator keeps the case that Glue would fold.
      case "glue" -> Set.of("a#b", "UP");
      // HiveCatalog puts the name into a format string.
      case "hms" -> Set.of("a%b");
      default -> Set.of();
    };
  }

  @Override
  public void close() throws IOException {
    mooring.close();
    if (stock instanceof Closeable closeable) {
      closeable.close();
    }
  }
}
