package dev.weir.page;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.job.PageTask;
import dev.weir.runtime.Meters;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * The last interceptor: it settles the way that the request takes, and hands it to the fetcher.
 *
 * @param trusted the pages that the address guard lets pass
 */
record Sending(
    PageLoader.Transport transport,
    ProxyRotation proxies,
    Predicate<PageTask> trusted,
    Meters meters)
    implements Interceptor {
  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    PageLoad page = chain.page();
    PageTask task = page.task();
    // robots.txt and probes are trusted as a redirect to them would be.
    boolean trust =
        trusted.test(
            request.url().equals(task.url())
                ? task
                : task.redirected(request.url(), request.request(), request.cookies()));
    long start = System.nanoTime();
    CompletableFuture<Response> result = page.active.waitFor(null);
    CompletableFuture<Response> measured =
        result.whenComplete(
            (response, thrown) -> {
              if (response != null) {
                page.hold(response);
              }
              if (!(thrown instanceof CancellationException)) {
                meters.fetched(System.nanoTime() - start);
              }
            });
    if (!result.isDone()) {
      transport.start(request.via(proxies.choose(page, request.url()), trust), page.onSent, result);
    }
    return measured;
  }
}
