package dev.mooring.ingest;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.metrics.CommitReport;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One table on SQLite: through a catalog with hooks, and through a plain one as a rival. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class LakeTest {
  static final TableIdentifier NAME = TableIdentifier.of("shop", "events");
  static final Duration NEVER = Duration.ofDays(1);
  static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "part", Types.IntegerType.get()),
          optional(3, "note", Types.StringType.get()));
  static final PartitionSpec BY_PART = PartitionSpec.builderFor(SCHEMA).identity("part").build();

  @TempDir Path folder;
  final HookedBackend backend = new HookedBackend();

  /** Gains a permit for each compaction that the catalog with hooks commits. */
  final Semaphore compactions = new Semaphore(0);

  Table table;
  private MooringCatalog hooked;
  private MooringCatalog plain;

  static Map<String, String> settings(Path folder) {
    return Map.of(
        "backend",
        "jdbc",
        "uri",
        "jdbc:sqlite:" + folder.resolve("catalog.db"),
        "warehouse",
        folder.toString());
  }

  @BeforeEach
  void openCatalogs() {
    HookedFileIO.reset();
    Map<String, String> settings = new HashMap<>(settings(folder));
    plain = Mooring.open("lake", settings);
    plain.createNamespace(NAME.namespace());
    settings.put("io-impl", HookedFileIO.class.getName());
    settings.put("backend.retry-timeout-ms", "200");
    settings.put("commit.status-check.total-timeout-ms", "200");
    hooked =
        Mooring.builder("lake", settings)
            .backend(backend)
            .reporter(
                report -> {
                  if (report instanceof CommitReport commit
                      && commit.operation().equals(DataOperations.REPLACE)) {
                    compactions.release();
                  }
                })
            .open();
  }

  @AfterEach
  void closeCatalogs() {
    hooked.close();
    plain.close();
    assertThat(HookedFileIO.OPEN_STREAMS).as("open streams").hasValue(0);
  }

  void create(Schema schema, PartitionSpec spec, Map<String, String> properties) {
    table = hooked.createTable(NAME, schema, spec, properties);
  }

  void create() {
    create(SCHEMA, BY_PART, Map.of());
  }

  /** The table as another process would load it now. */
  Table rival() {
    return plain.loadTable(NAME);
  }

  RowWriter.Builder writer() {
    return RowWriter.builder(table).commitEvery(NEVER);
  }

  static Record record(Types.StructType struct, Object... values) {
    Record record = GenericRecord.create(struct);
    for (int i = 0; i < values.length; i++) {
      record.set(i, values[i]);
    }
    return record;
  }

  static Record record(Schema schema, Object... values) {
    return record(schema.asStruct(), values);
  }

  static Record row(long id, int part) {
    return record(SCHEMA, id, part, "note " + id);
  }

  static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  static <T> List<T> list(CloseableIterable<T> items) {
    try (items) {
      return StreamSupport.stream(items.spliterator(), false).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Record> rows() {
    return list(IcebergGenerics.read(rival()).build());
  }

  List<Long> ids() {
    return rows().stream().map(row -> (Long) row.getField("id")).sorted().toList();
  }

  List<FileScanTask> files() {
    return list(rival().newScan().planFiles());
  }

  /** Whatever lies in the data folder, temporary files too. */
  List<Path> stored() {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> path.toString().contains("/data/"))
          .filter(Files::isRegularFile)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
