package dev.weir.fetch.http;

import dev.weir.event.Request;
import dev.weir.url.Url;

/**
 * One request, with no redirect followed and no retry.
 *
 * @param request sent as it is: the caller has already dropped headers meant for another origin
 * @param trusted the user named this host or file, so the address guard lets it pass
 * @param delivery how the body is wanted
 * @param documentsOnly skip the body if its Content-Type says image, PDF, archive or the like
 */
public record FetchRequest(
    Url url,
    Request request,
    Cookies cookies,
    boolean trusted,
    Delivery delivery,
    boolean documentsOnly) {

  public FetchRequest with(Request other, boolean isTrusted) {
    return new FetchRequest(url, other, cookies, isTrusted, delivery, documentsOnly);
  }

  /** How a body is wanted. */
  public enum Delivery {
    /** The response comes once the last byte has arrived. */
    WHOLE,
    /** As {@link #WHOLE} if the body is small; a large one is handed over while it arrives. */
    STREAM_IF_LARGE
  }
}
