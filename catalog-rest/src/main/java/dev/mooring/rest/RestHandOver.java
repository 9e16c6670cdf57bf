package dev.mooring.rest;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.mooring.http.internal.LostReplyException;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.spi.UnavailableException;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.ResourcePaths;

/** The one request beyond the specification, which a Mooring server lists among its endpoints. */
final class RestHandOver {
  private static final String BELOW_TABLE = "/mooring-appends";
  private static final Endpoint ENDPOINT =
      Endpoint.create("POST", ResourcePaths.V1_TABLE + BELOW_TABLE);
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final RestService server;
  private final boolean offered;

  RestHandOver(RestService server) {
    this.server = server;
    this.offered = server.settings().flag(RestSettings.HAND_OVER, true) && server.lists(ENDPOINT);
  }

  boolean isOffered() {
    return offered;
  }

  /** See {@link dev.mooring.internal.handover.HandOverStore#handOver}. */
  Optional<HandOverReply> send(TableIdentifier name, HandOver request) {
    RestReply reply;
    try {
      String path = server.paths().table(name) + BELOW_TABLE;
      reply = server.send(RestCall.to(ENDPOINT, path, "commit to table " + name, request));
    } catch (LostReplyException e) {
      throw new RESTException(e, "%s", e.getMessage());
    } catch (UnavailableException notSent) {
      throw notSent;
    } catch (RuntimeException notSent) {
      return Optional.empty();
    }
    if (reply.http().isSuccess()) {
      return Optional.of(reply.parse(json -> JSON.convertValue(reply.json(), HandOverReply.class)));
    }
    if (reply.mayHaveActed()) {
      throw reply.failure();
    }
    return Optional.empty();
  }
}
