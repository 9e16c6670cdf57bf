package dev.mooring.ingest;

import dev.mooring.io.LocalFileIO;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Local files, with a test's own steps before each Parquet file is read, created or closed. */
public final class HookedFileIO implements FileIO {
  static final AtomicInteger OPEN_STREAMS = new AtomicInteger();
  static volatile Runnable beforeRead;
  static volatile Runnable beforeCreate;
  static volatile Runnable beforeWrite;
  static volatile Runnable beforeClose;

  private final FileIO local = new LocalFileIO();

  static void reset() {
    OPEN_STREAMS.set(0);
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
    return local.newInputFile(location);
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
