package dev.mooring.bench;

import dev.mooring.MooringCatalog;
import dev.mooring.Range;
import dev.mooring.ingest.RowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.ToLongBiFunction;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/**
 * Rows a second from one thread: the row writer, beside Iceberg's Parquet writer with no commits.
 */
final class RowRates {
  static final String HEADER =
      "| Partitions | Row writer, committing each second | Bare Parquet writer | Share |\n| --- | --- | --- | --- |";

  private final SampleRows rows = new SampleRows();
  private final Site site;
  private final Duration length;
  private final Duration delay;

  private record Rates(double ours, double bare) {}

  RowRates(Site site, Duration length, Duration delay) {
    this.site = site;
    this.length = length;
    this.delay = delay;
  }

  String measure(int partitions, int warmUps, int rounds) {
    List<Rates> counted = new ArrayList<>();
    for (int round = -warmUps; round < rounds; round++) {
      Rates rates =
          new Rates(onNewTable(partitions, this::ours), onNewTable(partitions, this::bare));
      System.err.printf(
          Locale.ROOT, "%d partitions: %.0f and %.0f%n", partitions, rates.ours, rates.bare);
      if (round >= 0) {
        counted.add(rates);
      }
    }
    double ours = Sample.median(counted, Rates::ours);
    double bare = Sample.median(counted, Rates::bare);
    return String.format(
        Locale.ROOT, "| %d | %,.0f | %,.0f | %.2f |", partitions, ours, bare, ours / bare);
  }

  /** The time includes closing the writer, and so its last files and commit. */
  private double onNewTable(int partitions, ToLongBiFunction<Table, Integer> writer) {
    TableIdentifier name = TableIdentifier.of(Site.NAMESPACE, "rows");
    try (MooringCatalog catalog = site.mooring(Map.of())) {
      Table table = SampleRows.createTable(catalog, name, partitions);
      DelayedFileIO.setDelay(delay);
      long began = System.nanoTime();
      return writer.applyAsLong(table, partitions) * 1e9 / (double) (System.nanoTime() - began);
    } finally {
      DelayedFileIO.setDelay(Duration.ZERO);
      site.discard(name);
    }
  }

  private long ours(Table table, int partitions) {
    long count;
    try (RowWriter writer =
        RowWriter.builder(table).job("bench").commitEvery(Duration.ofSeconds(1)).open()) {
      count = feed(id -> writer.write(rows.get(id, partitions), "source", new Range(id, id + 1)));
    }
    SampleRows.check(table, count);
    return count;
  }

  private long bare(Table table, int partitions) {
    GenericFileWriterFactory writers = new GenericFileWriterFactory.Builder(table).build();
    OutputFileFactory files = OutputFileFactory.builderFor(table, 0, 0).build();
    PartitionSpec spec = table.spec();
    try {
      if (spec.isUnpartitioned()) {
        try (DataWriter<Record> writer = writers.newDataWriter(files.newOutputFile(), spec, null)) {
          return feed(id -> writer.write(rows.get(id, partitions)));
        }
      }
      PartitionKey key = new PartitionKey(spec, table.schema());
      InternalRecordWrapper wrapper = new InternalRecordWrapper(table.schema().asStruct());
      try (FanoutDataWriter<Record> writer =
          new FanoutDataWriter<>(
              writers, files, table.io(), TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT)) {
        return feed(
            id -> {
              Record row = rows.get(id, partitions);
              key.partition(wrapper.wrap(row));
              writer.write(row, spec, key);
            });
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long feed(LongConsumer write) {
    long end = System.nanoTime() + length.toNanos();
    long id = 0;
    while (id % 1024 != 0 || System.nanoTime() - end < 0) {
      write.accept(id++);
    }
    return id;
  }
}
