package dev.mooring.bench;

import dev.mooring.io.LocalFileIO;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Makes real storage as slow as an object store, and counts its requests: a read, a write, a delete
 * and a question about a file's existence or unknown length each take at least the set time.
 */
public final class DelayedFileIO implements DelegateFileIO {
  static final String STORAGE = "bench.storage-impl";
  static final LongAdder REQUESTS = new LongAdder();

  /** As in S3FileIO. */
  private static final int DELETES_IN_A_REQUEST = 250;

  private static final int NAMES_IN_A_PAGE = 1000;

  private static volatile Duration delay = Duration.ZERO;

  private Map<String, String> properties = Map.of();
  private DelegateFileIO storage = new LocalFileIO();

  static void setDelay(Duration time) {
    delay = time;
  }

  @Override
  public void initialize(Map<String, String> settings) {
    properties = Map.copyOf(settings);
    if (settings.containsKey(STORAGE)) {
      storage = (DelegateFileIO) CatalogUtil.loadFileIO(settings.get(STORAGE), settings, null);
    }
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Input(storage.newInputFile(location), -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new Input(storage.newInputFile(location, length), length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(storage.newOutputFile(location));
  }

  @Override
  public void deleteFile(String location) {
    request(
        () -> {
          storage.deleteFile(location);
          return location;
        });
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    Iterator<String> rest = locations.iterator();
    while (rest.hasNext()) {
      request(
          () -> {
            for (int i = 0; i < DELETES_IN_A_REQUEST && rest.hasNext(); i++) {
              storage.deleteFile(rest.next());
            }
            return rest;
          });
    }
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    List<FileInfo> files = new ArrayList<>();
    Iterator<FileInfo> rest = request(() -> storage.listPrefix(prefix).iterator());
    while (rest.hasNext()) {
      files.add(
          files.size() % NAMES_IN_A_PAGE == NAMES_IN_A_PAGE - 1
              ? request(rest::next)
              : rest.next());
    }
    return files;
  }

  @Override
  public void deletePrefix(String prefix) {
    storage.deletePrefix(prefix);
  }

  @Override
  public void close() {
    storage.close();
  }

  private static <T> T request(Callable<T> work) {
    long end = System.nanoTime() + delay.toNanos();
    REQUESTS.increment();
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new UncheckedIOException(new IOException(e));
    } finally {
      for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
        LockSupport.parkNanos(left);
      }
    }
  }

  private static final class Input implements InputFile {
    private final InputFile file;
    private long length;

    Input(InputFile file, long length) {
      this.file = file;
      this.length = length;
    }

    @Override
    public long getLength() {
      if (length < 0) {
        length = request(file::getLength);
      }
      return length;
    }

    @Override
    public SeekableInputStream newStream() {
      return request(
          () -> {
            try (InputStream in = file.newStream()) {
              return new InMemoryInputFile(file.location(), in.readAllBytes()).newStream();
            }
          });
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return request(file::exists);
    }
  }

  private static final class Output implements OutputFile {
    private final OutputFile file;

    Output(OutputFile file) {
      this.file = file;
    }

    /** Costs no request of its own, although S3FileIO asks first whether the file exists. */
    @Override
    public PositionOutputStream create() {
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return new Upload(file);
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(file.toInputFile(), -1);
    }
  }

  private static final class Upload extends PositionOutputStream {
    private final OutputFile file;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private boolean closed;

    Upload(OutputFile file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return bytes.size();
    }

    @Override
    public void write(int value) {
      bytes.write(value);
    }

    @Override
    public void write(byte[] more, int offset, int length) {
      bytes.write(more, offset, length);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        request(
            () -> {
              try (OutputStream out = file.createOrOverwrite()) {
                bytes.writeTo(out);
              }
              return file;
            });
      }
    }
  }
}
