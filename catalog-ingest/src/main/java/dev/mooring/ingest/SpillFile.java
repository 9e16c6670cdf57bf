package dev.mooring.ingest;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.IcebergDecoder;
import org.apache.iceberg.data.avro.IcebergEncoder;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A local temporary file for the rows that do not fit in memory. Without it, rows that are spread
 * over thousands of partitions would make files of a few rows each.
 *
 * <p>A partition's blocks are linked from last to first, so that memory holds only one offset. One
 * thread appends, and several may read.
 */
final class SpillFile {
  static final long NO_BLOCK = -1;
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

  private record Block(long offset, int length) {}

  private record Codec(IcebergEncoder<Record> encoder, IcebergDecoder<Record> decoder) {}

  private final Map<RowLayout, Codec> codecs = new ConcurrentHashMap<>();
  private @Nullable FileChannel channel;
  private long length;

  /** Returns the new block's offset. */
  long append(long previous, RowLayout layout, List<Row> rows) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      bytes.write(new byte[HEADER_BYTES]);
      IcebergEncoder<Record> encoder = codec(layout).encoder();
      for (Row row : rows) {
        ByteBuffer encoded = encoder.encode(row.record());
        bytes.write(
            encoded.array(), encoded.arrayOffset() + encoded.position(), encoded.remaining());
      }
      ByteBuffer block = ByteBuffer.wrap(bytes.toByteArray());
      block.putLong(0, previous).putInt(Long.BYTES, block.capacity() - HEADER_BYTES);
      long offset = length;
      while (block.hasRemaining()) {
        length += channel().write(block, length);
      }
      return offset;
    } catch (IOException e) {
      throw new UncheckedIOException("Failed to write a temporary file in java.io.tmpdir", e);
    }
  }

  /** Gives the rows of this block and all before it, oldest first, each with its encoded size. */
  void read(long last, RowLayout layout, ObjLongConsumer<Record> each) {
    try {
      Deque<Block> blocks = new ArrayDeque<>();
      for (long offset = last; offset != NO_BLOCK; ) {
        ByteBuffer header = readFully(offset, HEADER_BYTES);
        blocks.addFirst(new Block(offset + HEADER_BYTES, header.getInt(Long.BYTES)));
        offset = header.getLong(0);
      }
      for (Block block : blocks) {
        IcebergDecoder<Record> decoder = codec(layout).decoder();
        InputStream bytes =
            new ByteArrayInputStream(readFully(block.offset(), block.length()).array());
        for (int left = block.length(); left > 0; left = bytes.available()) {
          each.accept(decoder.decode(bytes), left - bytes.available());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Failed to read a temporary file in java.io.tmpdir", e);
    }
  }

  long length() {
    return length;
  }

  void delete() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(SpillFile.class).warn("Could not close a temporary file", e);
    }
  }

  private Codec codec(RowLayout layout) {
    return codecs.computeIfAbsent(
        layout,
        any ->
            new Codec(
                new IcebergEncoder<>(layout.schema(), /* shouldCopy= */ false),
                new IcebergDecoder<>(layout.schema())));
  }

  private ByteBuffer readFully(long offset, int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    while (bytes.hasRemaining()) {
      if (channel().read(bytes, offset + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  /** Outside Windows its name is removed at once, so that even a killed process leaves nothing. */
  private FileChannel channel() throws IOException {
    if (channel == null) {
      channel =
          FileChannel.open(
              Files.createTempFile("mooring-rows-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
    }
    return channel;
  }
}
