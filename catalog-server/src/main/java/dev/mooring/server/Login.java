package dev.mooring.server;
import java.util.Optional;

/** One way to check bearer tokens. */
interface Login {
  /** Empty if the token is not valid here. */
  Optional<Right> rightOf(String token);
}
