package dev.weir.fetch.http;

import dev.weir.event.Request;
import dev.weir.fetch.net.Proxy;
import dev.weir.url.Url;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One request, with no redirect followed and no retry.
 *
 * @param request sent as it is: the caller has already dropped headers meant for another origin
 * @param trusted the user named this host or file, so the address guard lets it pass
 * @param delivery how the body is wanted
 * @param documentsOnly skip the body if its Content-Type says image, PDF, archive or the like
 * @param retryStatus statuses that may pass, beside 408, 429 and 5xx
 * @param proxy null to connect directly
 */
public record FetchRequest(
    Url url,
    Request request,
    Cookies cookies,
    boolean trusted,
    Delivery delivery,
    boolean documentsOnly,
    Set<Integer> retryStatus,
    @Nullable Proxy proxy) {

  /** A request as it enters the chain, which decides on trust and the proxy. */
  public static FetchRequest of(
      Url url,
      Request request,
      Cookies cookies,
      Delivery delivery,
      boolean documentsOnly,
      Set<Integer> retryStatus) {
    return new FetchRequest(
        url, request, cookies, false, delivery, documentsOnly, retryStatus, null);
  }

  public FetchRequest with(Url target, Request other, Cookies jar) {
    return new FetchRequest(
        target, other, jar, trusted, delivery, documentsOnly, retryStatus, proxy);
  }

  public FetchRequest with(Request other) {
    return with(url, other, cookies);
  }

  public FetchRequest with(Delivery other) {
    return new FetchRequest(
        url, request, cookies, trusted, other, documentsOnly, retryStatus, proxy);
  }

  public FetchRequest via(@Nullable Proxy through, boolean isTrusted) {
    return new FetchRequest(
        url, request, cookies, isTrusted, delivery, documentsOnly, retryStatus, through);
  }

  /** How a body is wanted. */
  public enum Delivery {
    /** The response comes once the last byte has arrived. */
    WHOLE,
    /** As {@link #WHOLE} if the body is small; a large one is handed over while it arrives. */
    STREAM_IF_LARGE
  }
}
