package dev.mooring.hms;

import static dev.mooring.hms.ThriftProxy.ALTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.HiveServer;
import dev.mooring.servers.MinioServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.CreateCatalogRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_with_environment_context_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_result;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.junit.jupiter.api.Test;

class ConnectionTest extends OnMetastore {
  @Test
  void aCommitFailsOverWhenItsServerDiesUnderIt() throws Exception {
    ThriftProxy dead = new ThriftProxy(server().port());
    dead.close();
    ThriftProxy doomed = closeLater(new ThriftProxy(server().port()));
    Table table =
        open("uri", dead.uri() + ", " + doomed.uri() + "," + proxy.uri()).createTable(name, SCHEMA);
    assertThat(proxy.count("set_ugi")).isZero();
    doomed.onNext(ALTER, call -> doomed.close());

    append(table, "a");

    assertThat(files()).containsExactly("a");
    assertThat(proxy.count(ALTER)).isOne();
  }

  @Test
  void aConnectionThatDiedWhileIdleLeavesNoWriteInDoubt() {
    MooringCatalog watched = open();
    proxy.cutConnections();

    watched.createTable(name, SCHEMA);

    assertThat(proxy.count("create_table")).isOne();
  }

  @Test
  void anUnreachableOrSilentServerIsNamed() throws Exception {
    ThriftProxy dead = new ThriftProxy(server().port());
    dead.close();
    proxy.onEvery("set_ugi", call -> new CountDownLatch(1).await());

    assertThatThrownBy(
            () -> open("uri", dead.uri() + "," + proxy.uri(), HmsSettings.CONNECT_TIMEOUT, "200"))
        .isInstanceOf(ServiceUnavailableException.class)
        .hasMessageContainingAll(dead.uri() + ": Connection refused", proxy.uri(), "timed out");
  }

  /** The proxy gives the denials, since Hive's authorizers come with its query engine. */
  @Test
  void aDeniedCallIsReportedAndNotRepeated() throws Exception {
    MooringCatalog watched = open();
    Table table = watched.createTable(name, SCHEMA);
    MetaException denial =
        new MetaException("java.security.AccessControlException: Permission denied: user=eve");
    proxy.onEvery(
        ALTER, call -> call.reply(new alter_table_with_environment_context_result(null, denial)));

    assertThatThrownBy(() -> append(table, "a"))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContainingAll(name.toString(), "user=eve");
    assertThat(proxy.count(ALTER)).isOne();

    proxy.onEvery(
        "get_table_req", call -> call.reply(new get_table_req_result(null, denial, null)));
    assertThatThrownBy(() -> watched.loadTable(name)).isInstanceOf(ForbiddenException.class);
  }

  @Test
  void aHiveCatalogHasItsOwnNamespacesAndTables() throws Exception {
    Catalog created = new Catalog(database, "file:" + warehouse.resolve("other"));
    hive.create_catalog(new CreateCatalogRequest(created));
    Table outside = catalog.createTable(name, SCHEMA);
    MooringCatalog inside =
        open(HmsSettings.CATALOG, database, "warehouse", created.getLocationUri());
    TableIdentifier renamed = TableIdentifier.of(namespace, "renamed");

    assertThat(inside.listNamespaces()).containsExactly(Namespace.of("default"));
    inside.createNamespace(namespace);
    inside.setProperties(namespace, Map.of("a", "b"));
    append(inside.createTable(name, SCHEMA), "a");
    inside.renameTable(name, renamed);
    assertThat(inside.listTables(namespace)).containsExactly(renamed);
    assertThat(inside.dropTable(renamed, false)).isTrue();
    assertThat(inside.dropNamespace(namespace)).isTrue();

    assertThat(catalog.loadNamespaceMetadata(namespace)).doesNotContainKey("a");
    assertThat(catalog.loadTable(name).uuid()).isEqualTo(outside.uuid());
    assertThat(files()).isEmpty();
    assertThatThrownBy(() -> open(HmsSettings.CATALOG, "absent"))
        .hasMessageContaining("metastore.catalog.default names no catalog");
  }

  @Test
  void aTrinoFileWithNoWarehouseWritesWhereTheMetastoreSays() throws Exception {
    Path file =
        Files.writeString(
            warehouse.resolve("lake.properties"),
            """
            connector.name=iceberg
            iceberg.catalog.type=hive_metastore
            hive.metastore.uri=%s
            fs.native-s3.enabled=true
            s3.endpoint=%s
            s3.path-style-access=true
            """
                .formatted(server().uri(), MinioServer.shared().endpoint()));
    MooringCatalog trino = closeLater(Mooring.open(file));
    Namespace placed = Namespace.of(database + "_2");
    TableIdentifier table = TableIdentifier.of(placed, "events");

    trino.createNamespace(placed);
    append(trino.createTable(table, SCHEMA), "a");

    Table loaded = closeLater(Mooring.open(file)).loadTable(table);
    assertThat(loaded.location()).startsWith(HiveServer.WAREHOUSE + "/" + placed + ".db/events-");
    assertThat(loaded.currentSnapshot().allManifests(loaded.io())).hasSize(1);
    // The other tests of this metastore cannot reach MinIO.
    trino.dropTable(table, false);
  }
}
