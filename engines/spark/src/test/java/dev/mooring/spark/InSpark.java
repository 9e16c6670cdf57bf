package dev.mooring.spark;

import java.util.HashMap;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A local Spark that serializes with Kryo. */
abstract class InSpark {
  @TempDir static Path folder;
  private static SparkSession spark;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.warehouse.dir", folder.resolve("unused").toString())
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  /** Sets only what the manual says. */
  static void addCatalog(String name, Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.putIfAbsent("catalog-impl", "dev.mooring.MooringCatalog");
    all.putIfAbsent("warehouse", "file://" + folder.resolve(name));
    addIcebergCatalog(name, all);
  }

  static void addIcebergCatalog(String name, Map<String, String> properties) {
    String prefix = "spark.sql.catalog." + name;
    spark.conf().set(prefix, "org.apache.iceberg.spark.SparkCatalog");
    properties.forEach((key, value) -> spark.conf().set(prefix + "." + key, value));
    sql("CREATE NAMESPACE " + name + ".db");
    sql("USE " + name + ".db");
  }

  /** Each row as its values joined by commas. */
  static List<String> sql(String statement) {
    return spark.sql(statement).collectAsList().stream().map(row -> row.mkString(",")).toList();
  }
}
