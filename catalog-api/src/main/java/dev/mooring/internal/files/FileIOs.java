package dev.mooring.internal.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mooring.internal.location.Locations;
import dev.mooring.spi.Settings;
import dev.mooring.spi.StorageAccess;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The FileIOs of one catalog. Safe for use by several threads. */
public final class FileIOs implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(FileIOs.class);

  private record Key(String className, StorageAccess access) {}

  private final Settings settings;
  private final @Nullable Object hadoopConf;
  private final UnaryOperator<FileIO> guard;
  private final Map<Key, FileIO> own = new HashMap<>();

  // Each load may vend new credentials. Closing the oldest FileIO would break a table still in
  // use, so each stays just as long as a table holds it. S3FileIO closes itself when collected.
  private final Cache<Key, FileIO> vended =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();
  private boolean closed;

  public FileIOs(Settings settings, @Nullable Object hadoopConf) {
    this(settings, hadoopConf, UnaryOperator.identity());
  }

  /** The guard wraps each FileIO that is handed out, and so sees every file that is touched. */
  public FileIOs(Settings settings, @Nullable Object hadoopConf, UnaryOperator<FileIO> guard) {
    this.guard = guard;
    this.settings = settings;
    this.hadoopConf = hadoopConf;
  }

  /**
   * The FileIO that {@code io-impl} names, or else one that goes by each location's scheme. It is
   * shared, and not the caller's to close.
   *
   * @param location one that it must be able to serve
   */
  public synchronized FileIO forLocation(String location, StorageAccess access) {
    if (closed) {
      throw new IllegalStateException("Catalog " + settings.catalogName() + " is closed");
    }
    String className =
        Optional.ofNullable(access.properties().get(CatalogProperties.FILE_IO_IMPL))
            .or(() -> settings.get(CatalogProperties.FILE_IO_IMPL))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .orElse(SchemeFileIO.class.getName());
    Map<Key, FileIO> shared = access.equals(StorageAccess.NONE) ? own : vended.asMap();
    try {
      FileIO io = shared.computeIfAbsent(new Key(className, access), this::open);
      if (io instanceof SchemeFileIO byScheme) {
        byScheme.at(location);
      }
      return guard.apply(io);
    } catch (RuntimeException e) {
      throw settings.redact(e);
    }
  }

  /**
   * A location without trailing slashes. A bare path becomes {@code file:///...}, unless there is a
   * Hadoop configuration, whose default file system then gives it its meaning.
   */
  public String qualify(String path) {
    String scheme = Locations.scheme(path);
    if (scheme.isEmpty() && hadoopConf == null) {
      String absolute = Locations.toText(Locations.toPath(path).normalize());
      return "file://" + (absolute.isEmpty() ? "/" : absolute);
    }
    String stripped = Locations.withoutTrailingSlashes(path, 1);
    return stripped.equalsIgnoreCase(scheme + ":") ? path : stripped;
  }

  @Override
  public synchronized void close() {
    closed = true;
    List<FileIO> open = new ArrayList<>(own.values());
    open.addAll(vended.asMap().values());
    own.clear();
    vended.invalidateAll();
    for (FileIO io : open) {
      try {
        io.close();
      } catch (Throwable e) {
        LOG.warn("Cannot close {}", io.getClass().getName(), settings.redact(e));
      }
    }
  }

  private FileIO open(Key key) {
    Map<String, String> properties = new HashMap<>(settings.asMap());
    properties.putAll(key.access().properties());
    return FileIOClasses.open(key.className(), properties, key.access().credentials(), hadoopConf);
  }
}
