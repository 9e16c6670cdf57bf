package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;

/** Which metadata files maintenance deletes. */
class OldMetadataFilesTest extends MaintenanceFixture {
  private static final String LOG_LENGTH = TableProperties.METADATA_PREVIOUS_VERSIONS_MAX;

  @Test
  void thoseBeforeTheLogGoOnceTheyAreOldAndFewAreRead() {
    String[] names = appendMany(orders(LOG_LENGTH, "4"), 14);
    assertThat(maintenance().run().files()).isEmpty();
    clock.setAhead(AN_HOUR);
    WatchedFileIO.READS.clear();

    List<String> deleted = maintenance().run().files();

    assertThat(deleted).hasSize(10);
    assertThat(WatchedFileIO.READS).filteredOn(deleted::contains).hasSize(2);
    assertHoldsExactly(names);
  }

  @Test
  void aBacklogOfSeveralStepsIsCleared() {
    Table table = orders(LOG_LENGTH, "1");
    IntStream.range(0, 150).forEach(i -> table.updateProperties().set("n", "" + i).commit());
    clock.setAhead(AN_HOUR);
    assertThat(maintenance().run().files()).hasSize(149);
    assertHoldsExactly();
  }

  @Test
  void whatIsNotProvenToBeItsOwnAndEarlierStays() throws IOException {
    Table table = orders(LOG_LENGTH, "1");
    appendMany(table, 5);
    String own = Files.readString(path(metadata(table).metadataFileLocation()));
    String foreign = own.replace(table.uuid().toString(), UUID.randomUUID().toString());
    String folder = table.location() + "/metadata/";
    List<String> kept =
        List.of(
            write(folder + "00001-" + UUID.randomUUID() + ".metadata.json", foreign),
            write(folder + "00002-" + UUID.randomUUID() + ".metadata.json", own.substring(0, 99)),
            write(folder + "00006-" + UUID.randomUUID() + ".metadata.json", own),
            write(folder + "backup/00001-" + UUID.randomUUID() + ".metadata.json", own),
            write(folder + "saved.metadata.json", own));
    String loser = write(folder + "00003-" + UUID.randomUUID() + ".metadata.json", own);
    clock.setAhead(AN_HOUR);

    assertThat(maintenance().run().files()).hasSize(5).contains(loser);
    assertThat(stored()).containsAll(kept);
  }

  @Test
  void aTableThatIsRegisteredAtAnEarlierFileMeanwhileKeepsIt() {
    Table table = orders(LOG_LENGTH, "1");
    append(table, "a");
    String earlier = metadata(table).metadataFileLocation();
    appendMany(table, 5);
    Runnable restore = FaultFixture.once(() -> rival.registerTable(ORDERS, earlier, true));
    WatchedFileIO.beforeRead =
        location -> {
          if (location.contains("/00004-")) {
            restore.run();
          }
        };
    clock.setAhead(AN_HOUR);

    assertThat(maintenance().run().files()).isEmpty();
    assertThat(names(current())).containsExactly("a");
  }
}
