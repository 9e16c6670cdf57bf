package dev.mooring.simulation.judge;

import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.NoSuchElementException;

/** A broken promise. */
public final class Violation extends RuntimeException {
  private static final List<Class<? extends Throwable>> PROGRAMMING_ERRORS =
      List.of(
          NullPointerException.class,
          ClassCastException.class,
          IndexOutOfBoundsException.class,
          NoSuchElementException.class,
          ConcurrentModificationException.class,
          StackOverflowError.class,
          AssertionError.class);

  private final Rule rule;

  public Violation(Rule rule, String detail) {
    super(detail);
    this.rule = rule;
  }

  public Rule rule() {
    return rule;
  }

  public String story() {
    return "Broken: " + rule.promise() + ".\n" + getMessage();
  }

  /** Iceberg's own readers throw such errors too, at a file that is cut short. */
  public static boolean isProgrammingError(Throwable failure) {
    return PROGRAMMING_ERRORS.stream().anyMatch(type -> type.isInstance(failure))
        && Arrays.stream(failure.getStackTrace())
            .map(StackTraceElement::getClassName)
            .filter(name -> !name.startsWith("java."))
            .findFirst()
            .filter(name -> name.startsWith("org.apache."))
            .isEmpty();
  }
}
