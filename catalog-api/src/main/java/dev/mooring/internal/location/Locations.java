package dev.mooring.internal.location;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Locations are raw text, as Hadoop's Path takes them: a space or a % stands for itself. */
public final class Locations {
  public static final boolean WINDOWS = File.separatorChar == '\\';

  // Two letters at least, since one is a Windows drive.
  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+):");
  private static final Pattern FILE =
      Pattern.compile("(?is)file:(?://(?:localhost)?(?=/)|(?!//))(/.*)");
  private static final Pattern SLASHES = Pattern.compile("/{2,}");

  private static final Pattern ROOT = Pattern.compile("^" + SCHEME + "(//[^/]*)?");

  private Locations() {}

  /** The path alone, which is the same for {@code s3a://b/x} and {@code s3://b//x}. */
  public static String withoutRoot(String location) {
    return SLASHES.matcher(ROOT.matcher(location).replaceFirst("")).replaceAll("/");
  }

  /** What follows the last slash. */
  public static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** Whether a location is a directory or lies in it, whatever scheme either is spelt with. */
  public static boolean contains(String directory, String location) {
    return (withoutScheme(location) + "/").startsWith(withoutScheme(directory) + "/");
  }

  private static String withoutScheme(String location) {
    Matcher file = FILE.matcher(location);
    String rest = file.matches() ? file.group(1) : location.replaceFirst("^" + SCHEME, "");
    return withoutTrailingSlashes(SLASHES.matcher(rest).replaceAll("/"), 0);
  }

  /** The scheme in lower case, or "" for a bare path. */
  public static String scheme(String location) {
    Matcher scheme = SCHEME.matcher(location);
    return scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
  }

  /** The file at a {@code file:} location or a bare path. */
  public static Path toPath(String location) {
    if (location.isEmpty()) {
      throw new IllegalArgumentException("A file's location is empty");
    }
    Matcher file = FILE.matcher(location);
    if (file.matches()) {
      return absolute(file.group(1));
    }
    if (!scheme(location).isEmpty()) {
      throw new IllegalArgumentException(
          "Not a local location: " + location + ". Write file:///directory/name or a bare path");
    }
    if (WINDOWS) {
      return Path.of(location).toAbsolutePath();
    }
    return absolute(
        location.startsWith("/") ? location : System.getProperty("user.dir") + "/" + location);
  }

  /** An absolute path as text, with forward slashes and none at the end. */
  public static String toText(Path path) {
    return withoutTrailingSlashes(path.toUri().getPath(), 0);
  }

  /** Keeps at least {@code least} characters. */
  public static String withoutTrailingSlashes(String text, int least) {
    int end = text.length();
    while (end > least && text.charAt(end - 1) == '/') {
      end--;
    }
    return text.substring(0, end);
  }

  // Through a URI, names are UTF-8 in any locale. Path.of(String) refuses non-ASCII under LANG=C.
  private static Path absolute(String path) {
    String encoded = URLEncoder.encode(SLASHES.matcher(path).replaceAll("/"), UTF_8);
    return Path.of(URI.create("file://" + encoded.replace("+", "%20").replace("%2F", "/")));
  }
}
