package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import java.util.concurrent.CompletableFuture;

/**
 * A plain HTTP request goes without its site's secrets, so all that it may give is a redirect, as
 * to HTTPS. Any other answer would be the logged-out page.
 */
final class HttpsOnly implements Interceptor {
  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    if (!chain.page().site().withholdsFrom(request.url())) {
      return chain.proceed(request);
    }
    PageLoad.Refusal refusal =
        new PageLoad.Refusal(
            Reason.CHECK_FAILED,
            "would be the logged-out page: the secrets of "
                + request.url().host()
                + " go over HTTPS only; use https://, or add allowHttp: true to the site",
            0);
    if (!request.request().method().equals("GET")) {
      return CompletableFuture.failedFuture(refusal);
    }
    return chain
        .proceed(request)
        .thenCompose(
            response -> {
              FetchFailure failure = response.failure();
              if (response.redirect() != null
                  || (failure != null && (failure.retry() || failure.byProxy()))) {
                return CompletableFuture.completedFuture(response);
              }
              response.close();
              return CompletableFuture.failedFuture(refusal);
            });
  }
}
