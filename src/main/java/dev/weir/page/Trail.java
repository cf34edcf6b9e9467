package dev.weir.page;

import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * A request with its redirects, followed apart from the page's task. On a site with a login, a
 * redirect may only lead to the login form, so the task must not take it over before its end is
 * known.
 *
 * @param redirects the responses on the way, which are closed
 */
record Trail(List<Response> redirects, Response last) {

  /** Stops at a redirect to a URL that {@code follows} refuses. */
  static CompletableFuture<Trail> follow(
      FetchRequest request, Interceptor.Chain chain, Predicate<Url> follows) {
    return follow(request, chain, follows, new ArrayList<>());
  }

  private static CompletableFuture<Trail> follow(
      FetchRequest request,
      Interceptor.Chain chain,
      Predicate<Url> follows,
      List<Response> before) {
    return chain
        .proceed(request)
        .thenCompose(
            response -> {
              Response.Redirect redirect = response.redirect();
              if (redirect == null || !follows.test(redirect.target())) {
                return CompletableFuture.completedFuture(new Trail(before, response));
              }
              response.close();
              Redirects.checkLimit(before.size(), response);
              before.add(response);
              chain.page().stays = true;
              Request next = redirect.request().withHeaders(request.request().headers());
              return afterAnswer(
                  request,
                  follow(
                      request.with(redirect.target(), next, redirect.cookies()),
                      chain,
                      follows,
                      before));
            });
  }

  /** Keeps a POST that has been answered from being sent again because of what fails later. */
  static <T> CompletableFuture<T> afterAnswer(FetchRequest answered, CompletableFuture<T> later) {
    return answered.request().isRepeatable()
        ? later
        : later.exceptionallyCompose(
            thrown -> {
              FetchFailure failure = FetchException.failureOf(thrown);
              return CompletableFuture.failedFuture(
                  failure == null
                      ? thrown
                      : new FetchException(
                          failure.with(failure.message(), failure.blame(), false)));
            });
  }
}
