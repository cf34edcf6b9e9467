package dev.weir.fetch;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;

/** Makes the {@link FetchFailure}s that several classes need, with their messages for the user. */
public final class FetchFailures {
  private FetchFailures() {}

  /** A fault that another attempt would meet again. */
  public static FetchFailure permanent(Reason reason, String message) {
    return new FetchFailure(reason, message, 0, FetchFailure.Blame.PAGE, true, null);
  }

  /** A fault that may pass. */
  public static FetchFailure temporary(Reason reason, String message) {
    return new FetchFailure(reason, message, 0, FetchFailure.Blame.SERVER, true, null);
  }

  /** A fault on Weir's own side, not one host's. The page waits until it has passed. */
  public static FetchFailure local(Reason reason, String message) {
    return new FetchFailure(reason, message, 0, FetchFailure.Blame.WEIR, true, null);
  }

  public static FetchFailure stopped() {
    return temporary(Reason.CANCELLED, "the download was stopped");
  }

  public static FetchFailure noLoop() {
    return local(Reason.CONNECT, "the thread that makes requests is not running; restart Weir");
  }

  /**
   * A step of a request threw. Only a known shortage makes the page wait. Anything else may be a
   * bug that this page triggers every time, so waiting would never end.
   */
  public static FetchFailure unexpected(Throwable thrown) {
    Throwable error =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    ExhaustedResource shortage = ExhaustedResource.of(error);
    if (shortage != null) {
      return shortage.failure();
    } else if (error instanceof OutOfMemoryError) {
      return temporary(
          Reason.BAD_RESPONSE,
          "Weir ran out of memory during this request; give Java more, or lower "
              + Flag.CONCURRENCY);
    }
    LoggerFactory.getLogger(FetchFailures.class).error("A request met a fault in Weir", error);
    return permanent(
        Reason.BAD_RESPONSE,
        "Weir failed on this request (%s); %s FILE records the details"
            .formatted(error.getClass().getSimpleName(), Flag.LOG));
  }

  public static FetchFailure timeout(String what, Duration limit) {
    return temporary(
        Reason.TIMEOUT,
        "%s within %s; raise %s or request.timeout to wait longer"
            .formatted(what, Units.show(limit), Flag.TIMEOUT));
  }

  public static FetchFailure tooLarge(long maxBody) {
    return permanent(
        Reason.TOO_LARGE,
        "the document is larger than %s; raise %s to load it"
            .formatted(Units.showSize(maxBody), Flag.MAX_BODY));
  }

  public static String unreadable(Path path, IOException error) {
    if (error instanceof NoSuchFileException) {
      return "there is no file " + path;
    }
    return "cannot read %s: %s"
        .formatted(
            path,
            error instanceof AccessDeniedException ? "permission denied" : rootMessage(error));
  }

  /** The innermost cause's own words, on one line. */
  public static String rootMessage(Throwable error) {
    Throwable root = error;
    while (root.getCause() != null && root.getCause().getMessage() != null) {
      root = root.getCause();
    }
    if (root instanceof ClosedChannelException) {
      return "the connection was closed";
    }
    String message = Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    // Native transports put the system call and its error number first.
    String plain =
        message.replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "").replaceAll("\\p{Cc}+", " ");
    return plain.length() > 200 ? plain.substring(0, 200) + "..." : plain;
  }
}
