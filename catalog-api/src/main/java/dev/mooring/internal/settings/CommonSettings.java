package dev.mooring.internal.settings;

import dev.mooring.spi.Setting;
import dev.mooring.spi.Settings;
import java.util.List;
import java.util.stream.Stream;

/** The settings that mean the same on every backend, S3's apart. */
final class CommonSettings {
  private static final List<String> ENGINE =
      List.of(
          "backend",
          "backend.retry-timeout-ms",
          CatalogFile.INCLUDE,
          "catalog-impl",
          "catalog-name",
          "commit.grouping",
          "commit.min-interval-ms",
          "commit.retry.max-wait-ms",
          "commit.retry.min-wait-ms",
          "commit.retry.num-retries",
          "commit.retry.total-timeout-ms",
          "commit.status-check.total-timeout-ms",
          "commit.turn-file",
          "create.initial-snapshot",
          "io-impl",
          "maintenance.audit-hold-ms",
          "maintenance.enabled",
          "maintenance.max-snapshots",
          "maintenance.min-history-ms",
          "maintenance.sink-hold-ms",
          "metrics-reporter-impl",
          "table-default.*",
          "table-override.*",
          "type",
          "view-default.*",
          "view-override.*",
          "warehouse");

  private static final List<String> SPARK_AND_FLINK =
      List.of(
          "app-id",
          "app-name",
          "base-namespace",
          "cache-enabled",
          "cache.case-sensitive",
          "cache.expiration-interval-ms",
          "catalog-database",
          "catalog-table",
          "catalog-type",
          "connector",
          "default-database",
          "default-namespace",
          "engine-name",
          "engine-version",
          "hadoop-conf-dir",
          "hadoop.*",
          "hive-conf-dir",
          "iceberg-version",
          "property-version",
          "use-nullable-query-schema",
          "user");

  private static final String NO_ENCRYPTION = "Mooring does not encrypt tables";
  private static final String HADOOP_LOGIN = "HDFS is reached as this process's Hadoop user";
  private static final String USE_GCS = "use Iceberg's gcs.* settings for Google Cloud Storage";
  private static final String USE_ADLS = "use Iceberg's adls.* settings for Azure storage";

  private static final List<Setting> TRINO_AND_REFUSED =
      List.of(
          Setting.of("unique-table-location")
              .trino("iceberg.unique-table-location")
              .trinoDefault("true"),
          Setting.trinoOnly(BackendChoice.CONNECTOR),
          Setting.trinoOnly(BackendChoice.TRINO_TYPE),
          Setting.refused("encryption.kms-*", NO_ENCRYPTION),
          Setting.refused("iceberg.encryption.kms*", NO_ENCRYPTION),
          Setting.refused("hive.hdfs.authentication.type", HADOOP_LOGIN, "NONE"),
          Setting.refused("hive.hdfs.impersonation.enabled", HADOOP_LOGIN, "false"),
          Setting.refused("hive.hdfs.trino.*", HADOOP_LOGIN),
          Setting.refused(
              "hive.hdfs.wire-encryption.enabled", "set it in Hadoop's configuration", "false"),
          Setting.refused("gcs.json-key*", USE_GCS),
          Setting.refused("gcs.use-access-token", USE_GCS, "false"),
          Setting.refused("gcs.auth-type", USE_GCS, "APPLICATION_DEFAULT"),
          Setting.refused("hive.gcs.*", USE_GCS, "false"),
          Setting.refused("azure.auth-type", USE_ADLS, "DEFAULT"),
          Setting.refused("azure.access-key", USE_ADLS),
          Setting.refused("azure.oauth.*", USE_ADLS),
          Setting.refused("azure.user-assigned-managed-identity.*", USE_ADLS),
          Setting.refused("hive.azure.*", USE_ADLS));

  private CommonSettings() {}

  /** Refuses shell habits that would otherwise name another directory or catalog, unnoticed. */
  static void checkTypedAsMeant(Settings settings) {
    for (String key : List.of("uri", "warehouse", "catalog-name")) {
      if (settings.get(key).orElse("").matches("[\"'“].*[\"'”]")) {
        throw settings.invalid(key, "is in quotes, which would be part of the value: remove them");
      }
    }
    if (settings.get("warehouse").orElse("").startsWith("~/")) {
      throw settings.invalid(
          "warehouse", "starts with ~, which is not expanded: write the full path");
    }
  }

  static List<Setting> all() {
    Stream<Setting> plain =
        Stream.concat(ENGINE.stream(), SPARK_AND_FLINK.stream()).map(Setting::of);
    return Stream.concat(plain, TRINO_AND_REFUSED.stream()).toList();
  }
}
