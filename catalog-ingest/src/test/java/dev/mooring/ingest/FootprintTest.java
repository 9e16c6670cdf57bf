package dev.mooring.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.servers.RuntimeJars;
import java.io.File;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.postgresql.Driver;

class FootprintTest {
  /** What the JDBC backend adds to this module's jars, which a class of each jar stands for. */
  private static final List<String> JDBC_BACKEND =
      List.of(
          "dev.mooring.jdbc.JdbcBackend",
          "org.apache.commons.dbcp2.BasicDataSource",
          "org.apache.commons.pool2.ObjectPool",
          "org.apache.commons.logging.Log",
          "javax.transaction.Transaction",
          Driver.class.getName());

  @Test
  void withTheJdbcBackendAndThePostgresDriverItFitsInFiftyFiveMegabytes() throws Exception {
    long bytes = RuntimeJars.bytes();
    for (String name : JDBC_BACKEND) {
      File jar =
          new File(Class.forName(name).getProtectionDomain().getCodeSource().getLocation().toURI());
      bytes += FileUtils.sizeOf(jar);
    }
    System.out.printf("%d bytes with the backend%n", bytes);
    assertThat(RuntimeJars.list()).anyMatch(jar -> jar.getPath().contains("parquet-hadoop"));
    assertThat(bytes).isLessThan(55_000_000);
  }
}
