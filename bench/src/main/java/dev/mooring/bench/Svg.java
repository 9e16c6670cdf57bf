package dev.mooring.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** A drawing on a white ground. */
final class Svg {
  private final StringBuilder text = new StringBuilder();

  Svg(int width, int height) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13'>",
        width, height);
    add("<rect width='100%%' height='100%%' fill='white'/>");
  }

  @FormatMethod
  void add(String element, Object... values) {
    text.append(String.format(Locale.ROOT, element, values)).append('\n');
  }

  @Override
  public String toString() {
    return text + "</svg>\n";
  }
}
