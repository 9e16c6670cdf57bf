package dev.mooring.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mooring.internal.Engine;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.request.CommitRequest;
import dev.mooring.spi.Kind;
import dev.mooring.spi.MultiTableStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Commits to a table, to a view, or to several tables at once. */
final class CommitRoutes {
  /** Iceberg applies updates in quadratic time. */
  static final int MOST_UPDATES = 10_000;

  private final Engine engine;
  private final Confinement confinement;
  private final LaneCache lanes;
  private final MetadataReplies replies;

  CommitRoutes(Engine engine, Confinement confinement, LaneCache lanes, MetadataReplies replies) {
    this.engine = engine;
    this.confinement = confinement;
    this.lanes = lanes;
    this.replies = replies;
  }

  static boolean hasTransactions(Engine engine) {
    return engine.store().as(MultiTableStore.class).isPresent();
  }

  void addTo(Router router) {
    router.write(Endpoint.V1_UPDATE_TABLE, call -> commit(call, Kind.TABLE));
    if (engine.store().offers(Kind.VIEW)) {
      router.write(Endpoint.V1_UPDATE_VIEW, call -> commit(call, Kind.VIEW));
    }
    if (hasTransactions(engine)) {
      router.write(Endpoint.V1_COMMIT_TRANSACTION, this::commitAll);
    }
  }

  private Reply commit(Call call, Kind kind) {
    CommitRequest request = call.body(json -> parse(json, kind, call.nameInPath()));
    confinement.checkUpdates(request.updates());
    return replies.of(
        kind == Kind.TABLE && request.isCreate()
            ? engine.requests().create(request)
            : engine.requests().commit(laneFor(request, kind), request));
  }

  private Reply commitAll(Call call) {
    List<CommitRequest> requests = call.body(CommitRoutes::parseAll);
    requests.forEach(request -> confinement.checkUpdates(request.updates()));
    Map<Lane, CommitRequest> byLane = new LinkedHashMap<>();
    requests.forEach(request -> byLane.put(laneFor(request, Kind.TABLE), request));
    engine.requests().commitAll(byLane);
    return Reply.noContent();
  }

  private Lane laneFor(CommitRequest request, Kind kind) {
    return lanes.forCommit(request.name(), kind, request.tableUuid());
  }

  private static List<CommitRequest> parseAll(JsonNode json) {
    JsonNode changes = json.path("table-changes");
    if (!changes.isArray() || changes.isEmpty()) {
      throw new BadRequestException("A transaction needs a list of table-changes");
    }
    Map<TableIdentifier, CommitRequest> requests = new LinkedHashMap<>();
    for (JsonNode change : changes) {
      CommitRequest request = parse(change, Kind.TABLE, Optional.empty());
      if (request.isCreate()) {
        throw new BadRequestException("A transaction cannot create %s", request.name());
      }
      if (requests.put(request.name(), request) != null) {
        throw new BadRequestException("A transaction names %s twice", request.name());
      }
    }
    return List.copyOf(requests.values());
  }

  private static CommitRequest parse(JsonNode json, Kind kind, Optional<TableIdentifier> inPath) {
    // Iceberg's parser takes a misspelt key for an empty list, and the commit would go unchecked.
    if (!json.has("updates") || (kind == Kind.TABLE && !json.has("requirements"))) {
      throw new BadRequestException("A commit needs its lists of requirements and updates");
    }
    UpdateTableRequest parsed = Json.convert(json, UpdateTableRequest.class);
    TableIdentifier name =
        inPath
            .or(() -> Optional.ofNullable(parsed.identifier()))
            .orElseThrow(() -> new BadRequestException("A table's changes need its identifier"));
    CommitRequest request = new CommitRequest(name, parsed.requirements(), parsed.updates());
    if (request.updates().size() > MOST_UPDATES) {
      throw new BadRequestException("A commit may have at most %d updates", MOST_UPDATES);
    }
    return request;
  }
}
