package dev.mooring.server;

import dev.mooring.internal.Engine;
import java.util.Map;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.responses.ConfigResponse;

/** All that the server answers. */
final class Routes {
  private Routes() {}

  static Router of(Engine engine, Confinement confinement, ServerMetrics metrics) {
    Router router = new Router();
    LaneCache lanes = new LaneCache(engine);
    MetadataReplies replies = new MetadataReplies(engine.fileIOs());
    new NamespaceRoutes(engine, confinement).addTo(router);
    new NameRoutes(engine, lanes, replies).addTo(router);
    new CreateRoutes(engine, confinement, replies).addTo(router);
    new CommitRoutes(engine, confinement, lanes, replies).addTo(router);
    new HandOverRoute(engine, lanes).addTo(router);
    metrics.addTo(router);
    router.add(
        new Router.Route(
            Endpoint.create("GET", "/health"),
            Right.NONE,
            call -> Reply.json(Map.of("status", "up"))));
    ConfigResponse config =
        ConfigResponse.builder()
            .withEndpoints(router.catalogEndpoints())
            // The server takes the turns. If a client held one while it waited for its reply, each
            // would wait for the other.
            .withOverride("commit.turn-file", "false")
            .withDefault(
                "rest.atomic-transactions", String.valueOf(CommitRoutes.hasTransactions(engine)))
            .build();
    router.read(Endpoint.create("GET", "/v1/config"), call -> Reply.json(config));
    return router;
  }
}
