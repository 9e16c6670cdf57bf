package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.engine.ScriptedBackend.Fate;
import dev.mooring.engine.ScriptedBackend.Script;
import dev.mooring.spi.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two catalogs on one store: ours, whose writes can be scripted, and a rival's. */
@Timeout(120)
abstract class EngineFixture {
  static final Namespace SALES = Namespace.of("sales");
  static final TableIdentifier ORDERS = TableIdentifier.of(SALES, "orders");
  static final TableIdentifier RENAMED = TableIdentifier.of(SALES, "renamed");
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "note", Types.StringType.get()));

  /** For a test in which no evidence will ever come, so that the wait cannot change the result. */
  static final Map<String, String> IMPATIENT = Map.of("commit.status-check.total-timeout-ms", "50");

  static final Fate REQUEST_LOST = delivery -> Outcome.unknown(new IOException("reset"));

  @TempDir Path warehouse;
  final MemoryStore store = new MemoryStore();
  private final List<MooringCatalog> opened = new ArrayList<>();
  Script script;
  MooringCatalog catalog;
  MooringCatalog rival;

  @BeforeEach
  void openCatalogs() {
    WatchedFileIO.reset();
    rival = open(new Script(store), Map.of());
    rival.createNamespace(SALES);
    reopen(Map.of());
  }

  @AfterEach
  void closeCatalogs() {
    opened.forEach(MooringCatalog::close);
  }

  void reopen(Map<String, String> settings) {
    script = new Script(store);
    catalog = open(script, settings);
  }

  MooringCatalog open(Script way, Map<String, String> settings) {
    return open(way, settings, UnaryOperator.identity());
  }

  MooringCatalog open(
      Script way, Map<String, String> settings, UnaryOperator<Mooring.Builder> more) {
    String name = "c" + UUID.randomUUID();
    Map<String, String> all = new HashMap<>(settings);
    all.put("warehouse", warehouse.toString());
    all.put("io-impl", WatchedFileIO.class.getName());
    MooringCatalog result =
        more.apply(Mooring.builder(name, all).backend(new ScriptedBackend(way))).open();
    opened.add(result);
    return result;
  }

  /** Creates the table through the rival, so that our script sees no write yet. */
  Table orders(String... properties) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < properties.length; i += 2) {
      map.put(properties[i], properties[i + 1]);
    }
    rival.buildTable(ORDERS, SCHEMA).withProperties(map).create();
    return catalog.loadTable(ORDERS);
  }

  static Fate replyLostThen(Runnable meanwhile) {
    return delivery -> {
      delivery.get();
      meanwhile.run();
      return Outcome.unknown(new IOException("reset"));
    };
  }

  static Fate requestLostThen(Runnable meanwhile) {
    return delivery -> {
      meanwhile.run();
      return REQUEST_LOST.apply(delivery);
    };
  }

  static Fate after(Runnable first) {
    return delivery -> {
      first.run();
      return delivery.get();
    };
  }

  /** Starts each writer once the one before waits in the lane. */
  static void queueUp(List<Thread> writers) {
    for (Thread writer : writers) {
      writer.start();
      while (writer.getState() != Thread.State.WAITING) {
        Thread.yield();
      }
    }
  }

  static DataFile file(String name) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath("/data/" + name + ".parquet")
        .withFileSizeInBytes(10)
        .withRecordCount(3)
        .build();
  }

  static void append(Table table, String name) {
    table.newAppend().appendFile(file(name)).commit();
  }

  void rivalAppends(String name) {
    append(rival.loadTable(ORDERS), name);
  }

  static TableMetadata metadata(Table table) {
    return ((BaseTable) table).operations().current();
  }

  static List<DataFile> dataFiles(Table table) {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  static List<String> names(Table table) {
    return dataFiles(table).stream()
        .map(file -> file.location().replaceAll("^/data/|\\.parquet$", ""))
        .toList();
  }

  /** The table holds these files, each once, and storage holds what it needs and nothing else. */
  void assertHoldsExactly(String... expected) {
    Table table = rival.loadTable(ORDERS);
    assertThat(names(table)).containsExactlyInAnyOrder(expected);
    Set<String> needed = new HashSet<>();
    needed.add(metadata(table).metadataFileLocation());
    metadata(table).previousFiles().forEach(entry -> needed.add(entry.file()));
    for (Snapshot snapshot : table.snapshots()) {
      needed.add(snapshot.manifestListLocation());
      snapshot.allManifests(table.io()).forEach(manifest -> needed.add(manifest.path()));
    }
    assertThat(stored()).containsExactlyInAnyOrderElementsOf(needed);
  }

  List<String> stored() {
    try (Stream<Path> files = Files.walk(warehouse)) {
      return files.filter(Files::isRegularFile).map(path -> "file://" + path).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
