package dev.mooring.internal.table;

import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** Reaches what a handle has read, without the refresh that follows handing over. */
public final class SimulatedHandles {
  private SimulatedHandles() {}

  public static TableMetadata lastRead(Table table) {
    TableOperations operations = ((HasTableOperations) table).operations();
    return operations instanceof LiveHandle live ? live.lastRead() : operations.current();
  }
}
