package dev.mooring.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mooring.Logs;
import dev.mooring.spi.Settings;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackendsTest {
  private static final String TRINO = "iceberg.catalog.type=jdbc ";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "backend=jdbc",
        "backend=JDBC",
        "type=jdbc",
        "type=iceberg backend=jdbc",
        "iceberg.catalog.type=JDBC",
        "connector.name=iceberg iceberg.catalog.type=jdbc backend=jdbc"
      })
  void choosesTheBackend(String written) {
    assertThat(select(written).get("backend")).contains("jdbc");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          uri=x | Setting backend is missing. Known backends: glue, hms, jdbc,
          backend= | Setting backend is empty
          connector.name=iceberg | Setting iceberg.catalog.type is missing
          type=Hadoop | Setting type names the unknown backend 'Hadoop'. Known backends: glue, hms,
          type=sql | PyIceberg's SQL catalog is the jdbc backend: write backend=jdbc
          backend=nessie | add dev.mooring:catalog-nessie
          type=hive | add dev.mooring:catalog-hms
          iceberg.catalog.type=HIVE_METASTORE | add dev.mooring:catalog-hms
          hive.metastore.uri=thrift://127.0.0.1:1 | add dev.mooring:catalog-hms
          backend=jdbc type=rest | Setting backend and type choose different backends
          connector.name=hive backend=jdbc | Setting connector.name must be iceberg, not 'hive'
          backend=jdbc encryption.kms-impl=a.B | Setting encryption.kms-impl cannot be honoured
          backend=jdbc encryption.kms-type=aws | Setting encryption.kms-type cannot be honoured
          """)
  void explainsWhyNoBackendIsChosen(String written, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> select(written))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "warehouse=\"/lake\", Setting warehouse is in quotes",
    "iceberg.jdbc-catalog.catalog-name='rows', Setting iceberg.jdbc-catalog.catalog-name is in quotes",
    "warehouse=~/lake, Setting warehouse starts with ~"
  })
  void refusesShellSyntaxThatWouldNameAnotherPlace(String written, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> select(TRINO + written))
        .withMessageStartingWith(message);
  }

  @Test
  void findsABackendThatOnlyMooringsOwnLoaderSees() throws Exception {
    List<URL> urls = new ArrayList<>(List.of(SampleBackend.registration(directory)));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader own =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Object selection =
          own.loadClass(Backends.class.getName())
              .getMethod("select", String.class, Map.class)
              .invoke(null, "lake", Map.of("backend", "jdbc"));

      Object backend = selection.getClass().getMethod("backend").invoke(selection);
      assertThat(backend.getClass().getClassLoader()).isSameAs(own);
    }
  }

  @Test
  void readsATrinoFileAndDropsItsEngineKeys() {
    Settings settings =
        select(
            TRINO
                + "iceberg.jdbc-catalog.connection-url=jdbc:x iceberg.jdbc-catalog.catalog-name=rows"
                + " iceberg.jdbc-catalog.driver-class=a.B iceberg.planning-threads=4"
                + " fs.native-s3.enabled=true");

    assertThat(settings.catalogName()).isEqualTo("rows");
    assertThat(settings.asMap())
        .isEqualTo(
            parse(
                "backend=jdbc uri=jdbc:x catalog-name=rows driver=a.B unique-table-location=true"));
  }

  @Test
  void trinosDefaultsApplyToTrinosFormAlone() {
    assertThat(select("backend=jdbc").get("unique-table-location")).isEmpty();
    assertThat(select(TRINO + "iceberg.unique-table-location=false").get("unique-table-location"))
        .contains("false");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3.region=eu-west-1 | client.region=eu-west-1
          s3.endpoint=http://127.0.0.1:1 | s3.endpoint=http://127.0.0.1:1
          s3.aws-access-key=a s3.aws-secret-key=b | s3.access-key-id=a s3.secret-access-key=b
          s3.canned-acl=BUCKET_OWNER_FULL_CONTROL | s3.acl=bucket-owner-full-control
          s3.canned-acl=NONE s3.storage-class=standard_ia | s3.write.storage-class=STANDARD_IA
          s3.streaming.part-size=32MB | s3.multipart.part-size-bytes=33554432
          s3.socket-timeout=1.5m | http-client.apache.socket-timeout-ms=90000
          s3.sse.type=KMS s3.sse.kms-key-id=k | s3.sse.type=kms s3.sse.key=k
          s3.sse.type=CUSTOMER s3.sse.customer-key=YWJj | s3.sse.type=custom s3.sse.key=YWJj \
          s3.sse.md5=kAFQmDzST7DWlj99KOF/cg==
          s3.http-proxy=127.0.0.1:1 | http-client.proxy-endpoint=http://127.0.0.1:1
          s3.http-proxy=127.0.0.1:1 s3.http-proxy.secure=true \
          | http-client.proxy-endpoint=https://127.0.0.1:1
          hive.s3.endpoint=127.0.0.1:1 hive.s3.ssl.enabled=false | s3.endpoint=http://127.0.0.1:1 \
          client.region=us-east-1
          hive.s3.sse.enabled=true s3.security-mapping.enabled=false hive.s3.region=x \
          | s3.sse.type=s3 client.region=x
          s3.iam-role=r s3.region=x | client.assume-role.arn=r client.assume-role.region=x \
          client.region=x client.factory=org.apache.iceberg.aws.AssumeRoleAwsClientFactory
          """)
  void mapsS3Keys(String written, String expected) {
    assertThat(select(TRINO + written).asMap())
        .isEqualTo(parse("backend=jdbc unique-table-location=true " + expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3.security-mapping.enabled=true | Setting s3.security-mapping.enabled cannot be honoured
          s3.sts.endpoint=http://127.0.0.1:1 | Setting s3.sts.endpoint cannot be honoured
          hive.s3.kms-key-id=k | Setting hive.s3.kms-key-id cannot be honoured
          s3.iam-role=r s3.aws-access-key=a | Setting s3.iam-role cannot be honoured
          s3.iam-role=r | Setting s3.region is missing
          s3.path-style-access=yes | Setting s3.path-style-access must be true or false
          s3.max-connections=many | Setting s3.max-connections must be a whole number
          s3.sse.type=AES | Setting s3.sse.type must be one of
          s3.sse.customer-key=!! | Setting s3.sse.customer-key must be Base64
          """)
  void refusesS3KeysByTheirWrittenName(String written, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> select(TRINO + written))
        .withMessageStartingWith(message);
  }

  @ParameterizedTest
  @CsvSource({
    "warehuose, warehouse",
    "url, uri",
    "WAREHOUSE, warehouse",
    "commit.retry.num_retries, commit.retry.num-retries",
    "s3.endpont, s3.endpoint",
    "table-defaults.format-version, table-default.format-version",
    "iceberg.jdbc-catalog.conection-url, iceberg.jdbc-catalog.connection-url"
  })
  void warnsOfANearMiss(String written, String meant) {
    assertThat(logOf(TRINO + written + "=hunter2"))
        .contains("setting " + written + " is unknown. Did you mean " + meant + "?")
        .doesNotContain("hunter2");
  }

  @Test
  void saysNothingOfKeysThatEnginesPass() {
    assertThat(
            logOf(
                TRINO
                    + "app-id=1 user=me cache-enabled=false property-version=1 table-default.x=1"
                    + " iceberg.max-partitions-per-writer=9 s3.checksum-enabled=true"))
        .isEmpty();
  }

  @Test
  void aFileInIcebergsFormReadsTheSameAgain() {
    CatalogFile trino =
        new CatalogFile(
            "file", parse(TRINO + "iceberg.jdbc-catalog.catalog-name=rows s3.region=x"));

    CatalogFile once = SampleBackend.installed(directory, trino::inIcebergForm);

    assertThat(once.name()).isEqualTo("rows");
    assertThat(once.properties()).containsAllEntriesOf(parse("backend=jdbc client.region=x"));
    assertThat(SampleBackend.installed(directory, once::inIcebergForm)).isEqualTo(once);
  }

  @Test
  void aFileForAnotherCatalogGetsNoBackend() {
    CatalogFile foreign = new CatalogFile("file", parse("catalog-impl=org.example.Other uri=x"));

    assertThat(foreign.inIcebergForm()).isEqualTo(foreign);
  }

  private String logOf(String written) {
    return Logs.during(() -> select(written));
  }

  private Settings select(String written) {
    return SampleBackend.installed(directory, () -> Backends.select("lake", parse(written)))
        .settings();
  }

  private static Map<String, String> parse(String pairs) {
    Map<String, String> properties = new HashMap<>();
    for (String pair : pairs.split(" ")) {
      String[] parts = pair.split("=", 2);
      properties.put(parts[0], parts[1]);
    }
    return properties;
  }
}
