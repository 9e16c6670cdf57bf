package dev.mooring.internal.handover;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;

/** A fingerprint of what gives a data file's description its meaning, and of where files go. */
public final class Layout {
  private Layout() {}

  public static String of(TableMetadata table) {
    StringJoiner all = new StringJoiner("|");
    all.add(table.formatVersion() + " " + table.location());
    all.add(
        table.currentSchemaId() + " " + table.defaultSpecId() + " " + table.defaultSortOrderId());
    for (PartitionSpec spec : new TreeMap<>(table.specsById()).values()) {
      all.add(spec.specId() + " " + spec.fields() + " " + spec.partitionType());
    }
    for (SortOrder order : new TreeMap<>(table.sortOrdersById()).values()) {
      all.add(order.orderId() + " " + order.fields());
    }
    return UUID.nameUUIDFromBytes(all.toString().getBytes(UTF_8)).toString();
  }

  /** Format 1 has no sequence numbers, by which to tell that history is complete. */
  public static boolean allowsHandingOver(TableMetadata table) {
    return table.formatVersion() == 2 || table.formatVersion() == 3;
  }
}
