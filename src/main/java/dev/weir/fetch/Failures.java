package dev.weir.fetch;

import dev.weir.event.Reason;
import dev.weir.event.Units;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.TooLongFrameException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The failures that more than one part can meet, in the words that users read. */
final class Failures {
  private Failures() {}

  /** A fault that another attempt would meet again. */
  static Outcome.Failed lasting(Reason reason, String message) {
    return new Outcome.Failed(reason, message, 0, Outcome.Blame.PAGE, true, null);
  }

  /** A fault that may pass. */
  static Outcome.Failed passing(Reason reason, String message) {
    return new Outcome.Failed(reason, message, 0, Outcome.Blame.SERVER, true, null);
  }

  /** A fault that is surely not one host's. The page waits until it has passed. */
  static Outcome.Failed own(Reason reason, String message) {
    return new Outcome.Failed(reason, message, 0, Outcome.Blame.WEIR, true, null);
  }

  static Outcome.Failed stopped() {
    return passing(Reason.CANCELLED, "the download was stopped");
  }

  static Outcome.Failed noLoop() {
    return own(Reason.CONNECT, "the thread that makes requests is not running; restart Weir");
  }

  /**
   * A step of a request threw. Only a known shortage makes the page wait. Anything else may be a
   * bug that this very page brings out, and would bring out for ever.
   */
  static Outcome.Failed unmade(Throwable thrown) {
    Throwable error =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    Shortage shortage = Shortage.of(error);
    if (shortage != null) {
      return shortage.failure();
    } else if (error instanceof OutOfMemoryError) {
      return passing(
          Reason.BAD_RESPONSE,
          "Weir ran out of memory during this request; give Java more, or lower --concurrency");
    }
    LoggerFactory.getLogger(Failures.class).error("A request met a fault in Weir", error);
    return lasting(
        Reason.BAD_RESPONSE,
        "Weir failed on this request ("
            + error.getClass().getSimpleName()
            + "); --log FILE records the details");
  }

  static Outcome.Failed timeout(String what, Duration limit) {
    return passing(
        Reason.TIMEOUT,
        what
            + " within "
            + Units.show(limit)
            + "; raise --timeout or request.timeout to wait longer");
  }

  static Outcome.Failed tooLarge(long maxBody) {
    return lasting(
        Reason.TOO_LARGE,
        "the document is larger than " + Units.showSize(maxBody) + "; raise --max-body to load it");
  }

  /** A response that broke off, or is not HTTP. {@code reply} is null before its headers end. */
  static Outcome.Failed broken(Throwable error, @Nullable Reply reply, long received) {
    if (error instanceof TooLongFrameException) {
      return lasting(
          Reason.BAD_RESPONSE,
          "the response's headers are larger than the limit of "
              + Units.showSize(Connection.MAX_HEADERS));
    }
    if (error instanceof Error) {
      return unmade(error);
    }
    String what;
    if (error.getCause() instanceof SSLException) {
      return passing(Reason.TLS, "the TLS connection broke: " + words(error));
    } else if (!(error instanceof IOException
        || error instanceof PrematureChannelClosureException)) {
      // The decoder's own words quote the server's bytes, which could echo a secret.
      what =
          reply == null
              ? "the server's answer is not valid HTTP"
              : "the body is not framed as HTTP requires";
    } else if (reply == null) {
      what = "the connection ended before the server had answered";
    } else {
      what =
          "the connection ended after "
              + received
              + (reply.length() < 0 ? "" : " of " + reply.length())
              + " bytes of the body";
    }
    return passing(Reason.BAD_RESPONSE, what);
  }

  /** The innermost cause's own words, on one line. */
  static String words(Throwable error) {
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
