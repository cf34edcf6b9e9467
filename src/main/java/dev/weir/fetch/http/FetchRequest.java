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
 * @param proxy null to connect directly
 * @param http2 TLS may negotiate HTTP/2
 */
public record FetchRequest(
    Url url,
    Request request,
    Cookies cookies,
    boolean trusted,
    Delivery delivery,
    boolean documentsOnly,
    Statuses statuses,
    @Nullable Proxy proxy,
    boolean http2) {

  /** A request as it enters the chain, which decides on trust and the proxy. */
  public static FetchRequest of(
      Url url,
      Request request,
      Cookies cookies,
      Delivery delivery,
      boolean documentsOnly,
      Statuses statuses) {
    return new FetchRequest(
        url, request, cookies, false, delivery, documentsOnly, statuses, null, true);
  }

  public FetchRequest with(Url target, Request other, Cookies jar) {
    return new FetchRequest(
        target, other, jar, trusted, delivery, documentsOnly, statuses, proxy, http2);
  }

  public FetchRequest with(Request other) {
    return with(url, other, cookies);
  }

  public FetchRequest with(Delivery other) {
    return new FetchRequest(
        url, request, cookies, trusted, other, documentsOnly, statuses, proxy, http2);
  }

  FetchRequest with(Statuses other) {
    return new FetchRequest(
        url, request, cookies, trusted, delivery, documentsOnly, other, proxy, http2);
  }

  /** The URL that is asked for, which includes the form of a GET. */
  public Url target() {
    return RequestMaker.target(this);
  }

  public FetchRequest via(@Nullable Proxy through, boolean isTrusted) {
    return new FetchRequest(
        url, request, cookies, isTrusted, delivery, documentsOnly, statuses, through, http2);
  }

  public FetchRequest withoutHttp2() {
    return new FetchRequest(
        url, request, cookies, trusted, delivery, documentsOnly, statuses, proxy, false);
  }

  /**
   * The statuses that do not count as usual.
   *
   * @param accepted read like a 200
   * @param retried may pass, beside 408, 429 and 5xx
   */
  public record Statuses(Set<Integer> accepted, Set<Integer> retried) {
    public static final Statuses USUAL = new Statuses(Set.of(), Set.of());

    boolean isPage(int status) {
      return status / 100 == 2 || accepted.contains(status);
    }
  }

  /** How a body is wanted. */
  public enum Delivery {
    /** The response comes once the last byte has arrived. */
    WHOLE,
    /** As {@link #WHOLE} if the body is small; a large one is handed over while it arrives. */
    STREAM_IF_LARGE,
    /** As {@link #STREAM_IF_LARGE}, and a gzipped file stays packed. */
    DOWNLOAD
  }
}
