package dev.mooring.internal.env;

import java.io.FileNotFoundException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Users' code can throw anything: Kotlin and Scala do not declare checked exceptions. */
public final class Throwables {
  private static final Logger LOG = LoggerFactory.getLogger(Throwables.class);

  private Throwables() {}

  /** Returns an exception to throw in place of the failure. An {@link Error} is thrown at once. */
  public static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException unchecked
        ? unchecked
        : new UndeclaredThrowableException(failure, failure.toString());
  }

  /** Runs a step whose failure must not change an outcome. Returns whether it succeeded. */
  public static boolean runOrWarn(Runnable step, String warning, Object subject) {
    try {
      step.run();
      return true;
    } catch (Throwable failure) {
      LOG.warn(warning, subject, failure);
      return false;
    }
  }

  /**
   * The failure, its cause, that one's cause and so on. Causes can form a loop, hence the limit.
   */
  public static List<Throwable> chain(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(32).toList();
  }

  /** On one line, and without the advice on appends that Iceberg adds to every unknown outcome. */
  public static String briefly(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
        .replaceFirst("(?s)\\s*Cannot determine whether the commit was successful.*", "")
        .strip()
        .replaceAll("\\s*\\R\\s*", ". ");
  }

  public static boolean isMissingFile(Throwable failure) {
    return chain(failure).stream()
        .anyMatch(
            cause -> cause instanceof NotFoundException || cause instanceof FileNotFoundException);
  }
}
