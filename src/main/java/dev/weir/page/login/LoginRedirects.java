package dev.weir.page.login;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Redirects;
import dev.weir.url.Url;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Follows redirects apart from the page's task. On a site with a login, a redirect may only lead to
 * the login form, so the task must not take it over before its end is known.
 */
final class LoginRedirects {
  private LoginRedirects() {}

  /** Stops at a redirect to a URL that {@code follows} refuses. */
  static CompletableFuture<Fetched> follow(Call first, Chain chain, Predicate<Url> follows) {
    return Redirects.follow(
        first,
        call ->
            call.redirects().size() == first.redirects().size()
                ? chain.proceed(call)
                : afterAnswer(first, chain.proceed(call)),
        (call, redirect) -> {
          if (!follows.test(Objects.requireNonNull(redirect.response().redirect()).target())) {
            return null;
          }
          Redirects.checkLimit(call.redirects().size(), redirect.response());
          call.caller().turns().pin();
          return call.redirectedBy(redirect);
        });
  }

  /** Keeps a POST that has been answered from being sent again because of what fails later. */
  static <T> CompletableFuture<T> afterAnswer(Call answered, CompletableFuture<T> later) {
    return answered.request().request().isRepeatable()
        ? later
        : later.exceptionallyCompose(
            thrown -> {
              FetchFailure failure = FetchException.failureOf(thrown);
              return failedFuture(
                  failure == null
                      ? thrown
                      : new FetchException(
                          failure.with(failure.message(), failure.blame(), false)));
            });
  }
}
