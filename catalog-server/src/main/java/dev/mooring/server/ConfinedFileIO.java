package dev.mooring.server;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.slf4j.Logger;
import java.util.List;
import org.apache.iceberg.io.BulkDeletionFailureException;
import java.util.ArrayList;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.FileIO;
import java.util.Map;
import org.slf4j.LoggerFactory;
import dev.mooring.internal.env.Throwables;
import org.apache.iceberg.io.OutputFile;

/**
 * The only storage that the server's catalog has. Manifests can name any file, so purges and
 * maintenance are confined here, where each file is touched.
 */
class ConfinedFileIO implements SupportsBulkOperations {
  private static final Logger LOG = LoggerFactory.getLogger(ConfinedFileIO.class);

  private final FileIO storage;
  final Confinement confinement;

  private ConfinedFileIO(FileIO storage, Confinement confinement) {
    this.storage = storage;
    this.confinement = confinement;
  }

  static FileIO around(FileIO storage, Confinement confinement) {
    return storage instanceof SupportsPrefixOperations listing
        ? new Listing(listing, confinement)
        : new ConfinedFileIO(storage, confinement);
  }

  @Override
  public InputFile newInputFile(String location) {
    confinement.check(location);
    return storage.newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    confinement.check(location);
    return storage.newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    confinement.check(location);
    return storage.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    confinement.check(location);
    storage.deleteFile(location);
  }

  /** Passes over the files that lie elsewhere, which a table may rightly have. */
  @Override
  public void deleteFiles(Iterable<String> locations) {
    List<String> allowed = new ArrayList<>();
    int elsewhere = 0;
    for (String location : locations) {
      if (confinement.allows(location)) {
        allowed.add(location);
      } else {
        elsewhere++;
      }
    }
    if (elsewhere > 0) {
      LOG.info("{} file(s) are not deleted, since they lie outside the server's reach", elsewhere);
    }
    if (storage instanceof SupportsBulkOperations bulk) {
      bulk.deleteFiles(allowed);
      return;
    }
    int failed = 0;
    for (String file : allowed) {
      failed += Throwables.runOrWarn(() -> storage.deleteFile(file), "Cannot delete {}", file) ? 0 : 1;
    }
    if (failed > 0) {
      throw new BulkDeletionFailureException(failed);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** The same for storage that can list. */
  private static final class Listing extends ConfinedFileIO implements SupportsPrefixOperations {
    private final SupportsPrefixOperations listing;

    Listing(SupportsPrefixOperations listing, Confinement confinement) {
      super(listing, confinement);
      this.listing = listing;
    }

    /** A prefix is taken for a directory: on S3, {@code lake} would cover {@code lakeside} too. */
    @Override
    public Iterable<FileInfo> listPrefix(String prefix) {
      confinement.check(prefix);
      return listing.listPrefix(prefix.endsWith("/") ? prefix : prefix + "/");
    }

    @Override
    public void deletePrefix(String prefix) {
      throw new UnsupportedOperationException("The server deletes files only by name");
    }
  }
}
