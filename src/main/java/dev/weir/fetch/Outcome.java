package dev.weir.fetch;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.url.Url;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What became of one {@link Fetch}. */
public sealed interface Outcome {
  /**
   * A 2xx response. The receiver closes the body.
   *
   * @param cookies the request's, with what the response set
   * @param version differs between two responses only if the file has changed; may be empty
   */
  record Response(
      int status, @Nullable String contentType, Cookies cookies, String version, Body body)
      implements Outcome {}

  /**
   * A redirect to an HTTP or HTTPS URL.
   *
   * @param request the method and body for the next hop; its headers are still the last hop's
   */
  record Redirect(int status, Url target, Request request, Cookies cookies) implements Outcome {}

  /** A 2xx response that is no document, where only documents were wanted. */
  record Skipped() implements Outcome {}

  /** Where the cause of a failure lies. */
  enum Blame {
    /** With this page or request. Another attempt would end the same way. */
    PAGE,
    /** With the server or the way to it. It may pass, and other pages may meet it too. */
    SERVER,
    /** With Weir's own machine, such as its file handles or its name server. */
    WEIR
  }

  /**
   * No usable response.
   *
   * @param status the HTTP status if one arrived, else 0
   * @param repeatable false for a POST or PATCH that may have arrived
   * @param retryAfter how long the server asked to be left alone
   */
  record Failed(
      Reason reason,
      String message,
      int status,
      Blame blame,
      boolean repeatable,
      @Nullable Duration retryAfter)
      implements Outcome {
    /** Whether the fault may pass and the request is safe to send again. */
    public boolean retry() {
      return blame != Blame.PAGE && repeatable;
    }
  }
}
