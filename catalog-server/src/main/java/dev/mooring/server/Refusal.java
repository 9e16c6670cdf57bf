package dev.mooring.server;
import java.util.HashMap;
import java.util.Map;

/** A request that is turned away with a chosen status, before anything was done for it. */
final class Refusal extends RuntimeException {
  private final int status;
  private final String type;
  private final Map<String, String> headers = new HashMap<>();

  Refusal(int status, String type, String message) {
    super(message, null, false, false);
    this.status = status;
    this.type = type;
  }

  Refusal with(String header, String value) {
    headers.put(header, value);
    return this;
  }

  Reply reply() {
    return Reply.error(status, type, String.valueOf(getMessage())).with(headers);
  }

  /** A 429 is the one reply that clients take for "not applied, send it again". */
  static Refusal busy(String message) {
    return new Refusal(429, "TooManyRequestsException", message).with("Retry-After", "1");
  }
}
