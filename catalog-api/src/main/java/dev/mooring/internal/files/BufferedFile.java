package dev.mooring.internal.files;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A file that is uploaded when it is closed or, if memory runs short, streamed from then on. */
final class BufferedFile implements OutputFile {
  private final String location;
  private final StagedFiles files;
  private final boolean mayBuffer;

  BufferedFile(String location, StagedFiles files, boolean mayBuffer) {
    this.location = location;
    this.files = files;
    this.mayBuffer = mayBuffer;
  }

  @Override
  public PositionOutputStream create() {
    return new Output();
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return new Output();
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public InputFile toInputFile() {
    return files.newInputFile(location);
  }

  private final class Output extends PositionOutputStream {
    private OutputStream target =
        mayBuffer ? new ByteArrayOutputStream(8192) : files.stream(location);
    private boolean buffering = mayBuffer;
    private boolean closed;
    private long position;

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      target.write(bytes, offset, length);
      position += length;
      if (buffering && !files.buffer(length)) {
        ByteArrayOutputStream buffer = (ByteArrayOutputStream) target;
        buffering = false;
        files.buffer(-position);
        target = files.stream(location);
        buffer.writeTo(target);
      }
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        target.close();
        files.countWritten(position);
        if (buffering) {
          files.upload(location, ((ByteArrayOutputStream) target).toByteArray());
        }
        target = OutputStream.nullOutputStream();
      }
    }
  }
}
