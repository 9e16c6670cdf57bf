package dev.mooring.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.Range;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A catalog on SQLite, with one table to which a job has loaded rows three times. */
@Timeout(300)
abstract class CommandFixture {
  static final TableIdentifier ORDERS = TableIdentifier.of("sales", "orders");
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "region", Types.StringType.get()));

  @TempDir Path folder;
  Path lake;
  MooringCatalog catalog;
  Table orders;

  /** How a command ended. */
  record Result(int code, String out, String err) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(out);
    }

    void assertRefused(int expectedCode, String reason) {
      assertThat(err).hasLineCount(1).startsWith("mooring: ").contains(reason);
      assertThat(out).isEmpty();
      assertThat(code).isEqualTo(expectedCode);
    }
  }

  @BeforeEach
  void fillCatalog() throws IOException {
    lake = sqliteFile("lake");
    catalog = Mooring.open(lake);
    catalog.createNamespace(ORDERS.namespace());
    orders = catalog.createTable(ORDERS, SCHEMA);
    for (int load = 0; load < 3; load++) {
      AppendFiles append = orders.newAppend().appendFile(rows(load * 10L, 10));
      LoadJob.of(orders, "feed")
          .commit(Map.of("orders-0", new Range(load * 10L, load * 10L + 10)), append);
    }
  }

  @AfterEach
  void closeCatalog() {
    catalog.close();
  }

  Path sqliteFile(String name) throws IOException {
    return file(
        name, Map.of("backend", "jdbc", "uri", "jdbc:sqlite:" + folder.resolve(name + ".db")));
  }

  Path file(String name, Map<String, String> settings) throws IOException {
    Map<String, String> all = new TreeMap<>(settings);
    all.putIfAbsent("warehouse", folder.resolve("warehouse").toString());
    return Files.write(
        folder.resolve(name + ".properties"),
        all.entrySet().stream().map(Object::toString).toList());
  }

  /** Runs a command on the catalog. */
  Result on(String command, String... more) {
    return run(
        Stream.concat(Stream.of(command, "--catalog", lake.toString()), Stream.of(more))
            .toArray(String[]::new));
  }

  JsonNode json(String command, String... more) throws IOException {
    Result result =
        on(command, Stream.concat(Stream.of("--json"), Stream.of(more)).toArray(String[]::new));
    assertThat(result.code()).as(result.toString()).isZero();
    return result.json();
  }

  static Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code = Main.run(new PrintWriter(out), new PrintWriter(err), false, arguments);
    return new Result(code, out.toString(), err.toString());
  }

  /** The command in a JVM of its own. */
  ProcessBuilder process(String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            // The tests' class path has a second logger, which the archive lacks.
            "-Dslf4j.provider=" + System.getProperty("slf4j.provider"),
            "-Dslf4j.internal.verbosity=WARN",
            // Native libraries are unpacked there, and a killed JVM leaves them behind.
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    command.command().addAll(List.of(arguments));
    return command;
  }

  long rowCount() throws IOException {
    try (CloseableIterable<Record> rows = IcebergGenerics.read(catalog.loadTable(ORDERS)).build()) {
      return StreamSupport.stream(rows.spliterator(), false).count();
    }
  }

  /** Main's snapshots, newest first. */
  List<Long> history() {
    return SnapshotUtil.currentAncestorIds(catalog.loadTable(ORDERS));
  }

  List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("warehouse"))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static Path path(String location) {
    return Path.of(URI.create(location));
  }

  private DataFile rows(long first, int count) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(
                orders
                    .io()
                    .newOutputFile(orders.locationProvider().newDataLocation(first + ".parquet")))
            .forTable(orders)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      LongStream.range(first, first + count)
          .forEach(id -> writer.write(GenericRecord.create(SCHEMA).copy("id", id)));
    }
    return writer.toDataFile();
  }
}
