package dev.mooring.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestIndexTest {
  /** Snapshots come and go in any order, and share manifests at random. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void itHasExactlyTheManifestsOfTheRetainedSnapshots(long seed) {
    Random random = new Random(seed);
    ManifestIndex index = new ManifestIndex();
    Map<Long, List<ManifestFile>> lists = new HashMap<>();
    TableMetadata table =
        TableMetadata.newTableMetadata(new Schema(), PartitionSpec.unpartitioned(), "/t", Map.of());
    for (long id = 1; id < 300; id++) {
      lists.put(id, random.ints(3, 0, 40).mapToObj(ManifestIndexTest::manifest).toList());
      table =
          TableMetadata.buildFrom(table)
              .removeSnapshots(
                  table.snapshots().stream().filter(any -> random.nextInt(8) == 0).toList())
              .addSnapshot(snapshot(id))
              .build();
      List<Snapshot> missing = index.missingOf(table.snapshots());
      // A read may fail part of the way through.
      int read = random.nextInt(4) == 0 ? random.nextInt(missing.size()) : missing.size();
      missing.subList(0, read).forEach(each -> index.add(each, lists.get(each.snapshotId())));

      if (read == missing.size()) {
        assertThat(index.manifests())
            .hasSameElementsAs(
                table.snapshots().stream()
                    .flatMap(each -> lists.get(each.snapshotId()).stream())
                    .toList());
        assertThat(index.missingOf(table.snapshots())).isEmpty();
      }
    }
  }

  private static ManifestFile manifest(int number) {
    GenericManifestFile manifest =
        new GenericManifestFile(AvroSchemaUtil.convert(ManifestFile.schema(), "manifest"));
    manifest.set(0, "/m" + number);
    return manifest;
  }

  private static Snapshot snapshot(long id) {
    return SnapshotParser.fromJson(
        "{\"snapshot-id\": %d, \"sequence-number\": %d, \"timestamp-ms\": 1, \"manifest-list\": \"/l%d\"}"
            .formatted(id, id, id));
  }
}
