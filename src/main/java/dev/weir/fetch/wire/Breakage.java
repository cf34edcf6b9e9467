package dev.weir.fetch.wire;

import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.TooLongFrameException;
import java.io.IOException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Says what has become of a response that did not arrive whole. */
public final class Breakage {
  private Breakage() {}

  /** A response that broke off, or is not HTTP. The framing is null before its headers end. */
  public static FetchFailure of(Throwable error, @Nullable Framing framing, long received) {
    if (error instanceof TooLongFrameException) {
      return FetchFailures.permanent(
          Reason.BAD_RESPONSE,
          "the response's headers are larger than the limit of "
              + Units.showSize(Connection.MAX_HEADERS));
    }
    if (error instanceof Error) {
      return FetchFailures.unexpected(error);
    }
    String ending =
        error instanceof Http2Failure stream ? stream.getMessage() : "the connection ended";
    String what;
    if (error.getCause() instanceof SSLException) {
      return FetchFailures.temporary(
          Reason.TLS, "the TLS connection broke: " + FetchFailures.rootMessage(error));
    } else if (!(error instanceof IOException
        || error instanceof PrematureChannelClosureException)) {
      // The decoder's own words quote the server's bytes, which could echo a secret.
      what =
          framing == null
              ? "the server's answer is not valid HTTP"
              : "the body is not framed as HTTP requires";
    } else if (framing == null) {
      what = ending + " before the server had answered";
    } else {
      what =
          "%s after %s%s bytes of the body"
              .formatted(ending, received, framing.length() < 0 ? "" : " of " + framing.length());
    }
    return FetchFailures.temporary(Reason.BAD_RESPONSE, what);
  }
}
