package dev.mooring;

import dev.mooring.internal.inspection.Inspector;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Looks into a catalog, and for what is wrong with it. It changes no table. Problems and advice are
 * for people, and their wording may change.
 */
public final class Inspection {
  private final Inspector inspector;

  private Inspection(Inspector inspector) {
    this.inspector = inspector;
  }

  public static Inspection of(MooringCatalog catalog) {
    return new Inspection(catalog.inspector());
  }

  /** A namespace and all below it, each before its children. */
  public List<Namespace> namespacesFrom(Namespace top) {
    return inspector.namespaces().tree(top);
  }

  /**
   * Writes, reads and deletes a scratch file in the warehouse. Where a server places the tables, or
   * no warehouse is set, it reads a table's metadata file instead.
   *
   * @return what was tried
   * @throws org.apache.iceberg.exceptions.ValidationException if that fails, with what to fix
   */
  public String checkStorage() {
    return inspector.checkStorage();
  }

  /** What is wrong with each file that any of a table's snapshots needs, by its location. */
  public Map<String, String> damagedFiles(TableIdentifier table) {
    return inspector.damagedFiles(table);
  }

  /** What makes a table slow, or will, and what to do about it. Empty if it is healthy. */
  public List<String> advice(TableIdentifier table) {
    return inspector.advice(table);
  }

  /** What {@code registerTable} would take for a metadata file or a directory. */
  public TableMetadata metadataAt(String location) {
    return inspector.registrations().tableAt(location);
  }
}
