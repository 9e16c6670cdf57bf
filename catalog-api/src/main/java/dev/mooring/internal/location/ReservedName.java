package dev.mooring.internal.location;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name that a table or view has while it is moved between catalogs.
 *
 * @param move the id of the move
 * @param rest its own name or, if {@code isKey}, the key under which the move's mark has that
 */
public record ReservedName(String move, boolean isKey, String rest) {
  private static final String PREFIX = "mooring_moving_";
  private static final Pattern FORM = Pattern.compile(PREFIX + "([0-9a-f]{12})([_x])(.+)");

  public static Optional<ReservedName> parse(String name) {
    Matcher parts = FORM.matcher(name);
    return parts.matches()
        ? Optional.of(new ReservedName(parts.group(1), parts.group(2).equals("x"), parts.group(3)))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return PREFIX + move + (isKey ? "x" : "_") + rest;
  }
}
