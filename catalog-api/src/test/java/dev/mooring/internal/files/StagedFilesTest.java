package dev.mooring.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.env.SystemEnvironment;
import dev.mooring.spi.Settings;
import dev.mooring.spi.StorageAccess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedFilesTest {
  @Test
  void unusedFilesGoAlthoughTheCatalogHasClosed(@TempDir Path folder) throws IOException {
    Path manifest = folder.resolve("unused-m0.avro");
    FileIOs fileIOs = new FileIOs(Settings.of("lake", Map.of()), null);
    try (Environment env = new SystemEnvironment("lake")) {
      StagedFiles files =
          new TableFiles(
                  env,
                  env,
                  new FileCache(),
                  () -> fileIOs.forLocation(folder.toString(), StorageAccess.NONE))
              .newStagedFiles();
      try (OutputStream out = files.newOutputFile(manifest.toString()).create()) {
        out.write(1);
      }
      files.await(files.written());
      assertThat(manifest).exists();

      fileIOs.close();
      files.deleteUnused();

      assertThat(manifest).doesNotExist();
    }
  }
}
