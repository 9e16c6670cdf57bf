package dev.mooring.internal.change;

import dev.mooring.internal.files.TableFiles;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/** Lets one of Iceberg's own builders run on given metadata, and captures what it would commit. */
public final class CapturingOperations extends MetadataOperations {
  /**
   * Stops a builder at its commit. It is neither retryable nor cleanable, so Iceberg does not go on
   * to notify listeners, retry or delete anything.
   */
  private static final class Captured extends RuntimeException {
    Captured() {
      super("Uncommitted metadata cannot be committed from here", null, false, false);
    }
  }

  private final FileIO io;
  private final LongSupplier snapshotIds;
  private final UnaryOperator<TableMetadata> refresher;
  private TableMetadata current;

  public CapturingOperations(
      TableMetadata base,
      UnaryOperator<TableMetadata> refresher,
      FileIO io,
      LongSupplier snapshotIds) {
    this.current = base;
    this.refresher = refresher;
    this.io = io;
    this.snapshotIds = snapshotIds;
  }

  /** Ids that count up from the first, so that each attempt gives its snapshots the same ones. */
  public static LongSupplier idsFrom(long first) {
    return new AtomicLong(first)::getAndIncrement;
  }

  /** The files that a snapshot added and removed, from checked reads. */
  public static SnapshotChanges changesOf(
      TableFiles files, TableMetadata table, Snapshot snapshot) {
    TableOperations reading =
        new CapturingOperations(table, UnaryOperator.identity(), files, () -> 0);
    return SnapshotChanges.builderFor(new BaseTable(reading, table.location()))
        .snapshot(files.decoded(snapshot))
        .build();
  }

  /** A table whose builders run here, and report nothing. */
  Table asTable(String name) {
    return new BaseTable(this, name, report -> {});
  }

  void show(TableMetadata base) {
    current = base;
  }

  /** Returns what the steps would commit: the base itself if they have nothing to do. */
  TableMetadata resultOf(Runnable steps) {
    try {
      steps.run();
      return current;
    } catch (Captured expected) {
      return current;
    }
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    current = refresher.apply(current);
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    current = metadata;
    throw new Captured();
  }

  /** A cherry-pick commits to a transaction of its own, which calls this before any listener. */
  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    if (uncommitted.snapshots().size() > current.snapshots().size()) {
      commit(current, uncommitted);
    }
    return super.temp(uncommitted);
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public long newSnapshotId() {
    return snapshotIds.getAsLong();
  }
}
