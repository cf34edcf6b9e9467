package dev.weir.page;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.fetch.net.Proxy;
import dev.weir.page.runtime.Meters;
import dev.weir.page.site.secret.Secret;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** The last interceptor: it settles the way that the request takes, and hands it to the fetcher. */
record Sending(PageLoader.Transport transport, ProxyRotation proxies, Meters meters)
    implements Interceptor {
  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    PageLoad page = chain.page();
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
      if (page.fromBrowser != null) {
        page.fromBrowser.onSent().run();
      }
      Proxy proxy = proxies.choose(page, request.url());
      String sent =
          proxy == null || !proxy.forwards(request.url().http()) ? null : proxy.authorization();
      if (sent != null) {
        // A proxy may pass its own header on to the site, or show it on a page of its own.
        page.secrets.noteSent(List.of(new Secret("proxy", sent.substring("Basic ".length()))));
      }
      transport.start(request.via(proxy, page.isTrusted(request)), page.onSent, result);
    }
    return measured;
  }
}
