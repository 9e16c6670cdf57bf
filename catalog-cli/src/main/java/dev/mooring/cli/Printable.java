package dev.mooring.cli;

import java.util.regex.Pattern;

/** Keeps text from the catalog from steering a terminal. */
final class Printable {
  /** Control characters, those that turn the direction of writing, and line breaks. */
  private static final Pattern STEERING = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  static String of(String text) {
    return STEERING
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
  }
}
