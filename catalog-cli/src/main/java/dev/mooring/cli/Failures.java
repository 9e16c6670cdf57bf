package dev.mooring.cli;

import dev.mooring.internal.env.Throwables;
import java.util.List;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import picocli.CommandLine.ParameterException;

/** Puts a failure into one message. */
final class Failures {
  /** A catalog file, or an argument, that the user must mend. */
  static final class BadInputException extends RuntimeException {
    BadInputException(String message) {
      super(message);
    }
  }

  private Failures() {}

  static Exit exitOf(Throwable failure) {
    if (failure instanceof ParameterException || failure instanceof BadInputException) {
      return Exit.BAD_INPUT;
    }
    return failure instanceof CommitStateUnknownException ? Exit.UNKNOWN : Exit.FAILED;
  }

  static String explain(Throwable failure) {
    if (failure instanceof ParameterException usage) {
      return "%s. See %s --help"
          .formatted(usage.getMessage(), usage.getCommandLine().getCommandSpec().qualifiedName());
    }
    if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Allow more, as with MOORING_OPTS=-Xmx4g";
    }
    if (failure instanceof LinkageError) {
      return "A class cannot be loaded (%s). Check MOORING_CLASSPATH"
          .formatted(failure.getMessage());
    }
    List<Throwable> causes = Throwables.chain(failure);
    String message = Throwables.briefly(failure);
    String root = Throwables.briefly(causes.get(causes.size() - 1));
    return message.contains(root) ? message : message + " (" + root + ")";
  }
}
