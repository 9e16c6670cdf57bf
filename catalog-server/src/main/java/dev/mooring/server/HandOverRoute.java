package dev.mooring.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.mooring.internal.Engine;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.table.HandOverReceiver;
import dev.mooring.spi.Kind;
import java.util.Optional;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.ResourcePaths;

/** Takes appends as their data files. Its place among the endpoints tells clients that they may. */
final class HandOverRoute {
  private static final Endpoint ENDPOINT =
      Endpoint.create("POST", ResourcePaths.V1_TABLE + "/mooring-appends");

  /** A field that is passed over could be a condition, and a default could be a wrong one. */
  private static final ObjectMapper STRICT =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .build();

  private final Engine engine;
  private final LaneCache lanes;

  HandOverRoute(Engine engine, LaneCache lanes) {
    this.engine = engine;
    this.lanes = lanes;
  }

  void addTo(Router router) {
    router.write(ENDPOINT, this::receive);
  }

  private Reply receive(Call call) {
    HandOver request = call.body(HandOverRoute::parse);
    Lane lane = lanes.forCommit(call.name(), Kind.TABLE, Optional.of(request.tableUuid()));
    return Reply.json(
        HandOverReceiver.receive(
            engine.tables().at(lane.name(), lane.latest()),
            request,
            (file, specs) -> ContentFileParser.fromJson(Json.parse(file.getBytes(UTF_8)), specs)));
  }

  private static HandOver parse(JsonNode json) {
    try {
      return STRICT.treeToValue(json, HandOver.class);
    } catch (JsonProcessingException e) {
      throw new BadRequestException("Cannot read the body: %s", e.getOriginalMessage());
    }
  }
}
