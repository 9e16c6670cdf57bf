package dev.mooring.rest;

import java.util.Map;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/**
 * One request to the catalog.
 *
 * @param what completes "Cannot …", as in "load table a.b"
 */
record RestCall(
    String what,
    Endpoint endpoint,
    String path,
    Map<String, String> query,
    Map<String, String> headers,
    @Nullable Object body) {

  static RestCall to(Endpoint endpoint, String path, String what) {
    return to(endpoint, path, what, null);
  }

  static RestCall to(Endpoint endpoint, String path, String what, @Nullable Object body) {
    return new RestCall(what, endpoint, path, Map.of(), Map.of(), body);
  }

  RestCall withQuery(String name, String value) {
    return new RestCall(
        what, endpoint, path, RESTUtil.merge(query, Map.of(name, value)), headers, body);
  }

  RestCall withHeader(String name, String value) {
    return new RestCall(
        what, endpoint, path, query, RESTUtil.merge(headers, Map.of(name, value)), body);
  }
}
