import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import java.nio.file.Path;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** Opens a catalog and closes it. With an argument, it creates a table there. */
public final class BareCatalog {
  public static void main(String[] arguments) {
    try (MooringCatalog catalog = Mooring.open(Path.of("lake.properties"))) {
      if (arguments.length > 0) {
        TableIdentifier name = TableIdentifier.of("web", "visits");
        catalog.createNamespace(name.namespace());
        catalog.createTable(name, new Schema(Types.NestedField.required(1, "id", Types.LongType.get())));
      }
    }
  }
}
