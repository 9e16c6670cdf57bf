package dev.mooring.ingest;

import dev.mooring.io.LocalFileIO;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Local files, with a test's own steps before each Parquet file is read, created or closed. */
public final class HookedFileIO implements FileIO {
  static final AtomicInteger OPEN_STREAMS = new AtomicInteger();
  static volatile Runnable beforeRead;
  static volatile Runnable beforeCreate;
  static volatile Runnable beforeWrite;
  static volatile Runnable beforeClose;

  /** Picks the Avro files whose streams end after their header. */
  static volatile Predicate<String> endsEarly = location -> false;

  private final FileIO local = new LocalFileIO();

  static void reset() {
    OPEN_STREAMS.set(0);
    endsEarly = location -> false;
    beforeRead = () -> {};
    beforeCreate = () -> {};
    beforeWrite = () -> {};
    beforeClose = () -> {};
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  @Override
  public InputFile newInputFile(String location) {
    if (location.endsWith(".parquet")) {
      beforeRead.run();
    }
    InputFile file = local.newInputFile(location);
    return endsEarly.test(location) ? new HeaderOnly(file) : file;
  }

  @Override
  public OutputFile newOutputFile(String location) {
    OutputFile file = local.newOutputFile(location);
    return location.endsWith(".parquet") ? new Output(file) : file;
  }

  @Override
  public void deleteFile(String location) {
    local.deleteFile(location);
  }

  private record HeaderOnly(InputFile whole) implements InputFile {
    private static final int SYNC_MARKER_BYTES = 16;

    @Override
    public SeekableInputStream newStream() {
      try (InputStream in = whole.newStream()) {
        String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        int end =
            text.indexOf(text.substring(text.length() - SYNC_MARKER_BYTES)) + SYNC_MARKER_BYTES;
        byte[] header = text.substring(0, end).getBytes(StandardCharsets.ISO_8859_1);
        return new InMemoryInputFile(location(), header).newStream();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public long getLength() {
      return whole.getLength();
    }

    @Override
    public String location() {
      return whole.location();
    }

    @Override
    public boolean exists() {
      return whole.exists();
    }
  }

  private record Output(OutputFile file) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      beforeCreate.run();
      OPEN_STREAMS.incrementAndGet();
      return new HookedStream(file.createOrOverwrite());
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return file.toInputFile();
    }
  }

  private static final class HookedStream extends PositionOutputStream {
    private final PositionOutputStream stream;
    private boolean closed;

    HookedStream(PositionOutputStream stream) {
      this.stream = stream;
    }

    @Override
    public long getPos() throws IOException {
      return stream.getPos();
    }

    @Override
    public void write(int value) throws IOException {
      stream.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      beforeWrite.run();
      stream.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        OPEN_STREAMS.decrementAndGet();
        try (stream) {
          beforeClose.run();
        }
      }
    }
  }
}
