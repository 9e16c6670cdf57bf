package dev.mooring.server;

import com.fasterxml.jackson.core.JacksonException;
import dev.mooring.internal.env.Throwables;
import dev.mooring.spi.Settings;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.ZipException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns a failure into the protocol's reply. After a 4xx clients delete the files of their commit,
 * so only what is known to have changed nothing gets one.
 */
final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  /** Iceberg's parsers quote whole documents. */
  private static final int LONGEST_MESSAGE = 2000;

  private static final Map<Class<? extends Throwable>, Integer> REFUSALS =
      Map.ofEntries(
          Map.entry(BadRequestException.class, 400),
          Map.entry(IllegalArgumentException.class, 400),
          Map.entry(ValidationException.class, 400),
          Map.entry(ForbiddenException.class, 403),
          Map.entry(NoSuchNamespaceException.class, 404),
          Map.entry(NoSuchTableException.class, 404),
          Map.entry(NoSuchViewException.class, 404),
          Map.entry(NotFoundException.class, 404),
          Map.entry(UnsupportedOperationException.class, 406),
          Map.entry(AlreadyExistsException.class, 409),
          Map.entry(CommitFailedException.class, 409),
          Map.entry(NamespaceNotEmptyException.class, 409),
          Map.entry(UnprocessableEntityException.class, 422));

  private static final Set<Class<?>> ABOUT_NAMES =
      Set.of(
          AlreadyExistsException.class,
          NoSuchNamespaceException.class,
          NoSuchTableException.class,
          NoSuchViewException.class);

  private final Settings settings;

  Failures(Settings settings) {
    this.settings = settings;
  }

  Reply replyTo(Throwable failure, boolean isWrite) {
    if (failure instanceof Refusal refusal) {
      return refusal.reply();
    }
    if (failure instanceof CommitStateUnknownException) {
      LOG.warn("The outcome of a request is unknown", settings.redact(failure));
      return Reply.error(500, "CommitStateUnknownException", messageOf(failure));
    }
    Throwable cause = failure instanceof CommitFailedException ? failure.getCause() : null;
    if (cause instanceof ForbiddenException || cause instanceof IllegalArgumentException) {
      return replyTo(cause, isWrite);
    }
    // A failed commit with a cause met trouble with storage, and no rival.
    if (failure instanceof ServiceUnavailableException || cause != null) {
      return notNow(failure, isWrite);
    }
    for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
      Integer status = REFUSALS.get(type);
      if (status != null) {
        return Reply.error(status, type.getSimpleName(), messageOf(failure));
      }
    }
    return isOfStorage(failure) ? notNow(failure, isWrite) : unexpected(failure);
  }

  /** By now the route may have committed, so a failure is never a refusal. */
  Reply.Rendered render(Reply reply) {
    try {
      return reply.render();
    } catch (Throwable failure) {
      return unexpected(failure).render();
    }
  }

  /** Whether a file was read, and is not what it should be. */
  static boolean isMalformedFile(Throwable failure) {
    return !(failure instanceof CommitStateUnknownException)
        && Throwables.chain(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof JacksonException
                        || cause instanceof ZipException
                        || cause instanceof EOFException);
  }

  /** Whether the local file system has refused a path, as it does one that leads through a file. */
  static boolean isBadPath(Throwable failure) {
    return failure instanceof UncheckedIOException
        && failure.getCause() instanceof FileSystemException;
  }

  /** The engine lets a FileIO's own exception through only if it has changed nothing. */
  private static boolean isOfStorage(Throwable failure) {
    return failure instanceof RuntimeException
        && !isMalformedFile(failure)
        && Throwables.chain(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof IOException
                        || cause.getClass().getName().startsWith("software.amazon.awssdk."));
  }

  private Reply notNow(Throwable failure, boolean isWrite) {
    LOG.warn("Cannot answer a request for now", settings.redact(failure));
    return isWrite
        ? Refusal.busy(messageOf(failure)).reply()
        : Reply.error(503, "ServiceUnavailableException", messageOf(failure));
  }

  private Reply unexpected(Throwable failure) {
    LOG.error("Cannot answer a request", settings.redact(failure));
    return Reply.error(
        500,
        "ServiceFailureException",
        "The server met a %s. Its log has more".formatted(failure.getClass().getSimpleName()));
  }

  private String messageOf(Throwable failure) {
    String plain = Objects.requireNonNullElse(failure.getMessage(), "");
    // These quote only the client's names. Masking one would show that it is the password.
    String message = ABOUT_NAMES.contains(failure.getClass()) ? plain : settings.redact(plain);
    return message.length() <= LONGEST_MESSAGE
        ? message
        : message.substring(0, LONGEST_MESSAGE) + "...";
  }
}
