package dev.weir.fetch.wire;

import dev.weir.fetch.FetchFailure;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says whether one request offers HTTP/2, and when it falls back to HTTP/1.1. What it learns of the
 * host goes to {@link Http1Hosts}, for later requests. Owned by one event loop.
 */
public final class VersionChoice {
  /** A server that refuses so many streams in a row is asked over HTTP/1.1. */
  private static final int MOST_REFUSALS = 3;

  /** What a server may answer to HTTP/1.1 as such. */
  private static final Set<Integer> NO_HTTP1 = Set.of(400, 403, 421, 426, 505);

  private final Http1Hosts hosts;
  private String host = "";
  private boolean http2;
  private int refusals;

  /** Set while HTTP/1.1 is on trial with the host: how HTTP/2 had failed. */
  private @Nullable FetchFailure overHttp2;

  /** It keeps to HTTP/1.1 unless it is told to {@link #allowHttp2}. */
  public VersionChoice(Http1Hosts hosts) {
    this.hosts = hosts;
  }

  public void allowHttp2(String toHost) {
    host = toHost;
    http2 = !hosts.contains(host);
    overHttp2 = hosts.doubt(host);
  }

  public boolean offersHttp2() {
    return http2;
  }

  /** A request that has twice been refused gets to be the first on a connection of its own. */
  public boolean needsNewConnection() {
    return http2 && refusals >= 2;
  }

  /** A stream has failed, and the request is about to be sent again. */
  public void repeating(Http2Failure error, FetchFailure failure) {
    if (error.ofProtocol || ++refusals == MOST_REFUSALS) {
      http2 = false;
      overHttp2 = failure;
    }
  }

  /** The host has broken HTTP/2, and this request ends with that. */
  public void brokeHttp2(FetchFailure failure) {
    hosts.add(host, failure);
  }

  /** If the status only refuses HTTP/1.1, this returns how HTTP/2 had failed; else null. */
  public @Nullable FetchFailure answered(int status) {
    if (overHttp2 != null && NO_HTTP1.contains(status)) {
      hosts.remove(host);
      return overHttp2;
    } else if (overHttp2 != null) {
      hosts.add(host, null);
    }
    return null;
  }

  /** The request has failed with no answer. If HTTP/1.1 was on trial, it has done no better. */
  public void unanswered() {
    if (overHttp2 != null) {
      hosts.remove(host);
    }
  }
}
