package dev.weir.fetch;

import dev.weir.event.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Why a request gave no usable response.
 *
 * @param status the HTTP status if one arrived, else 0
 * @param repeatable false for a POST or PATCH that may have arrived
 * @param retryAfter how long the server asked to be left alone
 * @param byProxy the proxy could not be reached, or would not take the request
 */
public record FetchFailure(
    Reason reason,
    String message,
    int status,
    Blame blame,
    boolean repeatable,
    @Nullable Duration retryAfter,
    boolean byProxy) {

  /** A failure in which no proxy is known to have a part. */
  public FetchFailure(
      Reason reason,
      String message,
      int status,
      Blame blame,
      boolean repeatable,
      @Nullable Duration retryAfter) {
    this(reason, message, status, blame, repeatable, retryAfter, false);
  }

  public FetchFailure ofProxy() {
    return new FetchFailure(reason, message, status, blame, true, retryAfter, true);
  }

  public FetchFailure with(String otherMessage, Blame otherBlame, boolean isRepeatable) {
    return new FetchFailure(
        reason, otherMessage, status, otherBlame, isRepeatable, retryAfter, byProxy);
  }

  /** This failure, of a request that got this status or none, and may or may not be sent again. */
  public FetchFailure ofRequest(int itsStatus, boolean isRepeatable) {
    return new FetchFailure(
        reason, message, itsStatus, blame, repeatable && isRepeatable, retryAfter, byProxy);
  }

  /** Where the cause lies. */
  public enum Blame {
    /** With this page or request. Another attempt would end the same way. */
    PAGE,
    /** With the server or the way to it. It may pass, and other pages may meet it too. */
    SERVER,
    /** With Weir's own machine, such as its file handles or its name server. */
    WEIR,
    /** With what happened in the browser, after the host had answered. It may pass. */
    BROWSER
  }

  /** Whether the host has sent a body, and Weir had nowhere to put it. */
  public boolean isOfDisk() {
    return blame == Blame.WEIR && reason == Reason.TOO_LARGE;
  }

  /** Whether the fault may pass and the request is safe to send again. */
  public boolean retry() {
    return blame != Blame.PAGE && repeatable;
  }
}
