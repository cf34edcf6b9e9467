package dev.weir.page.chain;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.fetch.net.Proxy;
import dev.weir.page.call.BrowserRequest;
import dev.weir.page.call.Call;
import dev.weir.page.call.Caller;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Session;
import dev.weir.page.proxy.PageProxies;
import dev.weir.page.runtime.Meters;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The end of every chain: it chooses the request's proxy, and hands the request to the fetcher. */
public record Sending(Transport transport, Meters meters) implements Chain {

  /** Makes one request, as {@link Fetcher#start} does. */
  public interface Transport {
    void start(FetchRequest request, Runnable onSent, CompletableFuture<Response> result);
  }

  @Override
  public CompletableFuture<Fetched> proceed(Call call) {
    Caller caller = call.caller();
    long start = System.nanoTime();
    CompletableFuture<Response> result = caller.turns().busy();
    CompletableFuture<Fetched> fetched =
        result
            .whenComplete(
                (response, thrown) -> {
                  if (response != null) {
                    caller.turns().hold(response);
                  }
                  if (!(thrown instanceof CancellationException)) {
                    meters.fetched(System.nanoTime() - start);
                  }
                })
            .thenApply(response -> Fetched.of(call, response, Fetched.Cached.NO));
    if (!result.isDone()) {
      BrowserRequest browser = caller.browser();
      if (browser != null) {
        browser.onSent().run();
      }
      FetchRequest request = call.request().via(proxy(call), caller.isTrusted(call.request()));
      transport.start(
          call.site().http2() ? request : request.withoutHttp2(),
          caller.turns().connecting(),
          result);
    }
    return fetched;
  }

  /** A session keeps to the proxy of its first request. */
  private static @Nullable Proxy proxy(Call call) {
    Site site = call.site();
    Session session = call.sessionAt(site);
    PageProxies proxies = call.caller().proxies();
    Proxy proxy =
        session == null
            ? proxies.choose(site, call.url())
            : session.proxy(kept -> proxies.chooseInSession(site, call.url(), kept));
    String sent =
        proxy == null || !proxy.forwards(call.url().http()) ? null : proxy.authorization();
    if (sent != null) {
      // A proxy may pass its own header on to the site, or show it on a page of its own.
      call.secrets().noteSent(List.of(new Secret("proxy", sent.substring("Basic ".length()))));
    }
    return proxy;
  }
}
