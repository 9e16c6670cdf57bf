package dev.mooring.server;

import dev.mooring.io.LocalFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Local files, with a record of each location that storage was asked about. */
public final class WatchedFileIO implements SupportsPrefixOperations {
  static final Queue<String> TOUCHED = new ConcurrentLinkedQueue<>();
  private static volatile boolean isDown;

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

  static void whileDown(Runnable work) {
    isDown = true;
    try {
      work.run();
    } finally {
      isDown = false;
    }
  }

  private static String noted(String location) {
    if (isDown) {
      throw new UncheckedIOException(new IOException("Storage is down"));
    }
    TOUCHED.add(location);
    return location;
  }
}
