package dev.mooring.ingest;

import java.io.IOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Remembers its stream, which Iceberg's writers leave open when they fail and cannot abandon. */
final class AbortableOutput implements OutputFile {
  private final OutputFile file;
  private volatile @Nullable PositionOutputStream stream;

  AbortableOutput(OutputFile file) {
    this.file = file;
  }

  @Override
  public PositionOutputStream create() {
    return remember(file.create());
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return remember(file.createOrOverwrite());
  }

  @Override
  public String location() {
    return file.location();
  }

  @Override
  public InputFile toInputFile() {
    return file.toInputFile();
  }

  /** Closes the stream. Returns false if there was none, so that storage holds nothing. */
  boolean abort() {
    PositionOutputStream open = stream;
    if (open == null) {
      return false;
    }
    try {
      open.close();
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(AbortableOutput.class).debug("Abandoned {}", location(), e);
    }
    return true;
  }

  private PositionOutputStream remember(PositionOutputStream opened) {
    stream = opened;
    return opened;
  }
}
