package dev.mooring.internal.inspection;

import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.commit.LaneRegistry;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.retention.MaintenanceSettings;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.NamespaceOperations;
import dev.mooring.internal.write.Registrations;
import dev.mooring.spi.Kind;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;

/** Examines one catalog's storage and tables. */
public record Inspector(
    Environment env,
    StoreClient store,
    FileIOs fileIOs,
    LaneRegistry lanes,
    MaintenanceSettings maintenance,
    NamespaceOperations namespaces,
    Registrations registrations) {

  public String checkStorage() {
    return new StorageCheck(env, store, fileIOs, namespaces).run();
  }

  public Map<String, String> damagedFiles(TableIdentifier name) {
    LoadedMetadata version = load(name);
    Lane lane = lanes.of(name, version);
    TableFiles files = lane.files(() -> store.io(version.pointer()));
    Map<String, String> suspects =
        new FileCheck(env, files, store.settings(), any -> true).run(version.table());
    // An expiry may have deleted them meanwhile. Only what a later version still needs is lost.
    return suspects.isEmpty()
        ? suspects
        : new FileCheck(env, files, store.settings(), suspects::containsKey)
            .run(lane.refresh().table());
  }

  public List<String> advice(TableIdentifier name) {
    LoadedMetadata version = load(name);
    return new Health(version.table(), store.io(version.pointer()), maintenance).advice();
  }

  private LoadedMetadata load(TableIdentifier name) {
    return store
        .load(name, Kind.TABLE, null)
        .orElseThrow(() -> CatalogErrors.missingTable(store, name));
  }
}
