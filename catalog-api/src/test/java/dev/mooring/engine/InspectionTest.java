package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.Inspection;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class InspectionTest extends EngineFixture {
  @Test
  void eachKindOfFileThatASnapshotNeedsIsMissed() throws IOException {
    Table table = orders();
    String data = create("data.parquet");
    String deletes = create("deletes.parquet");
    table
        .newAppend()
        .appendFile(DataFiles.builder(table.spec()).copy(file("a")).withPath(data).build())
        .commit();
    Snapshot first = table.currentSnapshot();
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofPositionDeletes()
                .withPath(deletes)
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
    assertThat(Inspection.of(catalog).damagedFiles(ORDERS)).isEmpty();

    for (String needed :
        List.of(
            data,
            deletes,
            first.manifestListLocation(),
            first.allManifests(table.io()).get(0).path())) {
      Path path = Path.of(URI.create(needed));
      Path aside = Files.move(path, warehouse.resolve("aside"));

      // This catalog has just written them, and must not answer from its memory.
      assertThat(Inspection.of(catalog).damagedFiles(ORDERS)).isEqualTo(Map.of(needed, "missing"));

      Files.move(aside, path);
    }
  }

  @Test
  void aManifestThatIsCutShortIsUnreadable() throws IOException {
    Table table = orders();
    append(table, "a");
    String manifest = table.currentSnapshot().allManifests(table.io()).get(0).path();
    Files.write(Path.of(URI.create(manifest)), new byte[3]);

    assertThat(Inspection.of(rival).damagedFiles(ORDERS))
        .containsOnlyKeys(manifest)
        .allSatisfy((file, problem) -> assertThat(problem).startsWith("unreadable"));
  }

  @Test
  void theStorageCheckLeavesNoFile() {
    assertThat(Inspection.of(catalog).checkStorage()).startsWith("Can write, read and delete");
    assertThat(stored()).isEmpty();
  }

  @Test
  void manySmallFilesDrawAdvice() {
    Table table = orders();
    append(table, "first");
    assertThat(Inspection.of(catalog).advice(ORDERS)).isEmpty();

    AppendFiles many = table.newAppend();
    IntStream.range(0, 999).forEach(i -> many.appendFile(file("f" + i)));
    many.commit();

    assertThat(Inspection.of(catalog).advice(ORDERS))
        .containsExactly("Its 1000 data files are small. Compact them");
  }

  private String create(String name) throws IOException {
    return "file://" + Files.write(warehouse.resolve(name), new byte[1]);
  }
}
