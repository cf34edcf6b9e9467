package dev.weir.page.chain;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PermanentFailure;
import java.util.concurrent.CompletableFuture;

/**
 * A plain HTTP request goes without its site's secrets, so all that it may give is a redirect, as
 * to HTTPS. Any other answer would be the logged-out page.
 */
public final class HttpsOnly implements Interceptor {
  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    if (!call.site().withholdsFrom(call.url())) {
      return next.proceed(call);
    }
    PermanentFailure refusal =
        new PermanentFailure(
            Reason.CHECK_FAILED,
            "would be the logged-out page: the secrets of %s go over HTTPS only; use https://, or add allowHttp: true to the site"
                .formatted(call.url().host()));
    if (!call.request().request().method().equals("GET")) {
      return failedFuture(refusal);
    }
    return next.proceed(call)
        .thenCompose(
            fetched -> {
              FetchFailure failure = fetched.response().failure();
              if (fetched.response().redirect() != null
                  || (failure != null && (failure.retry() || failure.byProxy()))) {
                return completedFuture(fetched);
              }
              fetched.close();
              return failedFuture(refusal);
            });
  }
}
