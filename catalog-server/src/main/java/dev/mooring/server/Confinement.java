package dev.mooring.server;

import dev.mooring.internal.location.Locations;
import dev.mooring.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ForbiddenException;

/** Where the server may read, write and delete: below the warehouse, and the listed locations. */
final class Confinement {
  /** Storage differs in what ends a segment, so each reading counts. */
  private static final Pattern DOT_SEGMENT = Pattern.compile("[/\\\\]\\.\\.?(?=[/\\\\?#]|$)");

  /** Some storage clients decode a location. Those of local files and S3 do not. */
  private static final Pattern ESCAPED_DOT_SEGMENT =
      Pattern.compile("(?i)(?:[/\\\\]|%2F|%5C)(?:\\.|%2E){1,2}(?=[/\\\\?#]|%2F|%5C|$)");

  /** Iceberg cuts an object's key there, so all of a table's files would be one object. */
  private static final Pattern ENDS_KEY = Pattern.compile("[?#]");

  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

  /** No storage takes more, and following the links of a longer path takes quadratic time. */
  private static final int LONGEST = 4096;

  /** Where the S3 backend keeps the catalog itself. */
  private static final String POINTERS = "/_mooring/";

  private final List<String> remoteRoots = new ArrayList<>();
  private final List<Path> localRoots = new ArrayList<>();
  private final List<Path> privateFiles = new ArrayList<>();

  private Confinement() {}

  /** The private files stay out of reach wherever they lie. */
  static Confinement of(Settings settings, List<Path> privateFiles) {
    Confinement confinement = new Confinement();
    // To a REST server, a warehouse is a name.
    if (!settings.require("backend").equals("rest")) {
      settings
          .get(CatalogProperties.WAREHOUSE_LOCATION)
          .ifPresent(
              root -> confinement.allow(root, CatalogProperties.WAREHOUSE_LOCATION, settings));
    }
    for (String root : settings.get(ServerSettings.LOCATIONS).orElse("").split(",", -1)) {
      confinement.allow(root, ServerSettings.LOCATIONS, settings);
    }
    if (confinement.remoteRoots.isEmpty() && confinement.localRoots.isEmpty()) {
      throw settings.invalid(
          ServerSettings.LOCATIONS,
          "is missing, and no warehouse says where the server may read and write");
    }
    privateFiles.forEach(file -> real(file).ifPresent(confinement.privateFiles::add));
    return confinement;
  }

  boolean allows(String location) {
    if (location.length() > LONGEST
        || DOT_SEGMENT.matcher(location).find()
        || CONTROL.matcher(location).find()) {
      return false;
    }
    if (isLocal(location)) {
      // A relative path means another place to each client.
      return (location.startsWith("/") || !Locations.scheme(location).isEmpty())
          && localPath(location).flatMap(Confinement::real).filter(this::allows).isPresent();
    }
    String directory = asDirectory(location);
    return remoteRoots.stream().anyMatch(directory::startsWith)
        && !directory.contains(POINTERS)
        && !ENDS_KEY.matcher(directory).find()
        && (directory.startsWith("s3:") || !ESCAPED_DOT_SEGMENT.matcher(directory).find());
  }

  private boolean allows(Path real) {
    return localRoots.stream().anyMatch(real::startsWith)
        && privateFiles.stream().noneMatch(real::startsWith);
  }

  void check(String location) {
    if (!allows(location)) {
      throw new ForbiddenException(
          "The server may not use %s. It reaches only what is below its warehouse or %s",
          location, ServerSettings.LOCATIONS);
    }
  }

  /** Paths for data files are not checked: the server writes none. */
  void checkProperties(Map<String, String> properties) {
    Optional.ofNullable(properties.get(TableProperties.WRITE_METADATA_LOCATION))
        .ifPresent(this::check);
  }

  /** Refuses what would leave a table that the server cannot commit to, or maintain. */
  void checkUpdates(List<MetadataUpdate> updates) {
    for (MetadataUpdate update : updates) {
      if (update instanceof MetadataUpdate.SetLocation set) {
        check(set.location());
      } else if (update instanceof MetadataUpdate.SetProperties set) {
        checkProperties(set.updated());
      } else if (update instanceof MetadataUpdate.AddSnapshot added) {
        String list = added.snapshot().manifestListLocation();
        if (list == null) {
          throw new IllegalArgumentException("A new snapshot needs a manifest-list");
        }
        check(list);
      }
    }
  }

  private void allow(String written, String key, Settings settings) {
    String root = written.strip();
    if (root.isEmpty()) {
      return;
    }
    if (root.matches("[\"'“~].*")) {
      throw settings.invalid(key, "must give full paths, with no quotes and no ~");
    }
    if (isLocal(root)) {
      localRoots.add(
          localPath(root)
              .map(Path::normalize)
              .flatMap(Confinement::real)
              .orElseThrow(() -> settings.invalid(key, "names no directory: " + root)));
    } else if (root.matches("[^:]+://[^/]+.*")) {
      remoteRoots.add(asDirectory(Locations.withoutTrailingSlashes(root, 0)));
    } else {
      throw settings.invalid(key, "names no bucket or host: " + root);
    }
  }

  private static boolean isLocal(String location) {
    return Set.of("", "file").contains(Locations.scheme(location));
  }

  /** With one spelling of its scheme, and a slash at the end. */
  private static String asDirectory(String location) {
    String scheme = Locations.scheme(location);
    return (scheme.matches("s3[an]") ? "s3" : scheme) + location.substring(scheme.length()) + "/";
  }

  private static Optional<Path> localPath(String location) {
    try {
      return Optional.of(Locations.toPath(location));
    } catch (IllegalArgumentException notLocal) {
      return Optional.empty();
    }
  }

  /** With every symbolic link followed, as far as the path exists. Empty if one leads nowhere. */
  private static Optional<Path> real(Path path) {
    for (Path known = path; known != null; known = known.getParent()) {
      try {
        int depth = known.getNameCount();
        return Optional.of(
            depth == path.getNameCount()
                ? known.toRealPath()
                : known.toRealPath().resolve(path.subpath(depth, path.getNameCount())));
      } catch (IOException absent) {
        if (Files.isSymbolicLink(known)) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }
}
