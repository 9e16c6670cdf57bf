package dev.mooring.engine;

import dev.mooring.Maintenance;
import dev.mooring.MaintenanceReport;
import dev.mooring.TestClock;
import dev.mooring.WriteReport;
import dev.mooring.WriteReporter;
import dev.mooring.engine.ScriptedBackend.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;

/** Our catalog has a clock that tests set, and keeps its reports. */
abstract class MaintenanceFixture extends EngineFixture {
  static final String ENABLED = "maintenance.enabled";
  static final String MAX_SNAPSHOTS = "maintenance.max-snapshots";
  static final String MIN_HISTORY = "maintenance.min-history-ms";

  /** Past the least history, and within an audit's hold. */
  static final Duration AN_HOUR = Duration.ofHours(1);

  final List<WriteReport> writes = new CopyOnWriteArrayList<>();
  final List<MaintenanceReport> work = new CopyOnWriteArrayList<>();
  TestClock clock;

  @Override
  void reopen(Map<String, String> settings) {
    clock = new TestClock();
    script = new Script(store);
    WriteReporter reporter =
        new WriteReporter() {
          @Override
          public void reportWrite(WriteReport report) {
            writes.add(report);
          }

          @Override
          public void reportMaintenance(MaintenanceReport report) {
            work.add(report);
          }
        };
    catalog = open(script, settings, builder -> clock.drive(builder).reporter(reporter));
  }

  Maintenance maintenance() {
    return Maintenance.of(catalog, ORDERS);
  }

  /** Makes fast appends of the files "0", "1" and so on, and returns those names. */
  static String[] appendMany(Table table, int count) {
    String[] names = IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
    Stream.of(names).forEach(name -> table.newFastAppend().appendFile(file(name)).commit());
    return names;
  }

  /** A data file that exists, in the table's directory. */
  DataFile realFile(Table table, String name) {
    return DataFiles.builder(table.spec())
        .withPath(write(table.location() + "/data/" + name + ".parquet", "x"))
        .withFileSizeInBytes(1)
        .withRecordCount(3)
        .build();
  }

  static String write(String location, String content) {
    try {
      Files.createDirectories(path(location).getParent());
      Files.writeString(path(location), content);
      return location;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path path(String location) {
    return Path.of(location.substring("file://".length()));
  }

  Table current() {
    return rival.loadTable(ORDERS);
  }

  int snapshotCount() {
    return metadata(current()).snapshots().size();
  }

  List<ManifestFile> manifests() {
    Table table = current();
    return table.currentSnapshot().allManifests(table.io());
  }
}
