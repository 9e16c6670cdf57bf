package dev.mooring.server;

import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import dev.mooring.io.LocalFileIO;
import org.apache.iceberg.io.OutputFile;
import java.util.Queue;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Local files, with a record of each location that storage was asked about. */
public final class WatchedFileIO implements SupportsPrefixOperations {
  static final Queue<String> TOUCHED = new ConcurrentLinkedQueue<>();

  private final LocalFileIO local = new LocalFileIO();

  @Override
  public InputFile newInputFile(String location) {
    return local.newInputFile(noted(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return local.newOutputFile(noted(location));
  }

  @Override
  public void deleteFile(String location) {
    local.deleteFile(noted(location));
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return local.listPrefix(noted(prefix));
  }

  @Override
  public void deletePrefix(String prefix) {
    local.deletePrefix(noted(prefix));
  }

  private static String noted(String location) {
    TOUCHED.add(location);
    return location;
  }
}
