package dev.mooring.ingest;

import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/** Refuses a table's Parquet codec early, and by name, if its classes are missing. */
final class Codecs {
  private record Need(String className, String artifact) {}

  private static final Map<String, Need> NOT_INCLUDED =
      Map.of(
          "brotli",
          new Need("org.apache.hadoop.io.compress.BrotliCodec", "com.github.rdblue:brotli-codec"),
          "lzo",
          new Need("com.hadoop.compression.lzo.LzoCodec", "com.hadoop.gplcompression:hadoop-lzo"));

  private Codecs() {}

  static void checkAvailable(Table table) {
    String codec = table.properties().getOrDefault(TableProperties.PARQUET_COMPRESSION, "");
    Need need = NOT_INCLUDED.get(codec.toLowerCase(Locale.ROOT));
    if (need == null) {
      return;
    }
    try {
      Class.forName(need.className(), false, Codecs.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "Cannot write %s with the codec %s: add %s to the class path, or set the table's %s to zstd"
              .formatted(table.name(), codec, need.artifact(), TableProperties.PARQUET_COMPRESSION),
          e);
    }
  }
}
