package dev.mooring.server;
import dev.mooring.spi.RenamingStore;
import org.apache.iceberg.TableMetadata;
import dev.mooring.spi.Kind;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import dev.mooring.internal.store.CatalogErrors;

import dev.mooring.internal.Engine;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.responses.ListTablesResponse;

/** Lists, loads, renames and drops tables and views. */
final class NameRoutes {
  private final Engine engine;
  private final LaneCache lanes;
  private final MetadataReplies replies;

  NameRoutes(Engine engine, LaneCache lanes, MetadataReplies replies) {
    this.engine = engine;
    this.lanes = lanes;
    this.replies = replies;
  }

  void addTo(Router router) {
    boolean renames = engine.store().as(RenamingStore.class).isPresent();
    router.read(Endpoint.V1_LIST_TABLES, call -> list(call, Kind.TABLE));
    router.read(Endpoint.V1_TABLE_EXISTS, call -> exists(call, Kind.TABLE));
    router.read(Endpoint.V1_LOAD_TABLE, this::loadTable);
    router.write(Endpoint.V1_DELETE_TABLE, call -> drop(call, Kind.TABLE, isPurge(call)));
    if (renames) {
      router.write(Endpoint.V1_RENAME_TABLE, call -> rename(call, Kind.TABLE));
    }
    if (engine.store().offers(Kind.VIEW)) {
      router.read(Endpoint.V1_LIST_VIEWS, call -> list(call, Kind.VIEW));
      router.read(Endpoint.V1_VIEW_EXISTS, call -> exists(call, Kind.VIEW));
      router.read(
          Endpoint.V1_LOAD_VIEW, call -> replies.of(lanes.load(call.name(), Kind.VIEW).version()));
      router.write(Endpoint.V1_DELETE_VIEW, call -> drop(call, Kind.VIEW, true));
      if (renames) {
        router.write(Endpoint.V1_RENAME_VIEW, call -> rename(call, Kind.VIEW));
      }
    }
  }

  private Reply list(Call call, Kind kind) {
    Page<TableIdentifier> page =
        Page.of(
            call,
            () -> engine.namespaces().contents(call.namespace(), kind),
            TableIdentifier::name);
    return Reply.json(
        ListTablesResponse.builder().addAll(page.names()).nextPageToken(page.nextToken()).build());
  }

  private Reply exists(Call call, Kind kind) {
    if (!engine.store().exists(call.name(), kind)) {
      throw CatalogErrors.missing(kind, call.name());
    }
    return Reply.noContent();
  }

  private Reply loadTable(Call call) {
    boolean onlyRefs = call.choice("snapshots", List.of("all", "refs")).equals("refs");
    TableMetadata table = lanes.load(call.name(), Kind.TABLE).version().table();
    return replies.of(table, onlyRefs, call.header("If-None-Match"));
  }

  private Reply rename(Call call, Kind kind) {
    RenameTableRequest request = call.body(RenameTableRequest.class);
    NamespaceRoutes.checkFitsInPath(request.destination().namespace());
    engine.names().rename(kind, request.source(), request.destination());
    return Reply.noContent();
  }

  private Reply drop(Call call, Kind kind, boolean purge) {
    if (!engine.names().drop(call.name(), kind, purge)) {
      throw CatalogErrors.missing(kind, call.name());
    }
    return Reply.noContent();
  }

  private static boolean isPurge(Call call) {
    return call.choice("purgeRequested", List.of("false", "true")).equals("true");
  }
}
