package dev.weir.page.cache;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a cache keeps its responses: on disk or in memory. A store never decides whether the site
 * must be asked. Thread-safe. All methods but {@link #capture} may block.
 */
public interface ResponseStore {
  /** Answers for robots.txt have keys of their own, since a 404 is a good one only there. */
  CacheKey key(FetchRequest request, Site site, boolean robots);

  @Nullable CacheHit find(CacheKey key);

  /**
   * The stored response, as the answer to this request; null if it is gone, is damaged or cannot
   * answer it.
   *
   * @param notModified the headers of the 304 that the server has just answered with, if it has
   */
  @Nullable Replay open(CacheHit hit, FetchRequest request, @Nullable HttpHeaders notModified);

  /**
   * Begins an entry for a response. A body that is still arriving is copied from now on.
   *
   * @param secrets what a response must not repeat if it is to outlast the process
   * @param hidCookies the response has set cookies that its headers no longer show
   */
  PendingEntry capture(
      CacheKey key, Response response, Site site, List<Secret> secrets, boolean hidCookies);

  void forget(CacheKey key);

  /**
   * A stored response that is open.
   *
   * @param changed a 304 has given it headers that the store lacks
   */
  record Replay(Response response, boolean changed) {}
}
