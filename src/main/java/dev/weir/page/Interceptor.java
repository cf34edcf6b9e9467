package dev.weir.page;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One stop in the chain that every request passes. It may change the request, hold it back, or send
 * others first. It runs on event loops and on the stream thread, so it must never block. {@link
 * PageLoader} lists them all.
 */
interface Interceptor {
  /** The result fails with a {@link FetchException} if there is no response. */
  CompletableFuture<Response> intercept(FetchRequest request, Chain chain);

  /**
   * The interceptors that are still ahead of a request, and the page that it is for.
   *
   * @param captures null if the cache has no part in the request, as in a login or a probe
   */
  record Chain(List<Interceptor> rest, PageLoad page, @Nullable Captures captures) {
    CompletableFuture<Response> proceed(FetchRequest request) {
      try {
        return rest.get(0)
            .intercept(request, new Chain(rest.subList(1, rest.size()), page, captures));
      } catch (Throwable e) {
        return CompletableFuture.failedFuture(e);
      }
    }
  }
}
