package dev.weir.page.login;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Call;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.login.LoginPages.Standing;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Link;
import dev.weir.url.Url;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the site whether a session is logged in. */
record SessionCheck(Account account, LoginPages pages, LoginRequests requests) {
  /** Whether it still holds, by the pages that are likeliest to show it. */
  CompletableFuture<Boolean> isStillLoggedIn() {
    return account.witness() == null
        ? isLoggedInAtAny(root(), account.login.url())
        : isLoggedInAtAny(account.home(), account.witness());
  }

  /**
   * After a login whose last page does not tell: the home page decides, and then the page that
   * waits.
   */
  CompletableFuture<Boolean> isLoggedInElsewhere() {
    Call waiting = requests.call();
    return waiting.request().request().method().equals("GET") && requests.mayGoTo(waiting.url())
        ? isLoggedInAtAny(root(), waiting.url())
        : isLoggedInAt(root());
  }

  private Url root() {
    return Objects.requireNonNull(account.login.url().resolve("/"));
  }

  private CompletableFuture<Boolean> isLoggedInAtAny(@Nullable Url... urls) {
    CompletableFuture<Boolean> any = completedFuture(false);
    for (Url url : Stream.of(urls).filter(Objects::nonNull).distinct().toList()) {
      any = any.thenCompose(in -> in ? completedFuture(true) : isLoggedInAt(url));
    }
    return any;
  }

  /** Whether this page is a logged-in one in the session. */
  CompletableFuture<Boolean> isLoggedInAt(Url url) {
    return requests
        .get(url)
        .thenCompose(
            last -> judge(last.response()).thenApply(standing -> isIn(last, standing, url)))
        .exceptionallyCompose(
            thrown -> {
              FetchFailure failure = FetchException.failureOf(thrown);
              boolean lasting =
                  failure == null
                      ? PermanentFailure.of(thrown) != null
                      : !failure.retry() && !failure.byProxy();
              return lasting ? completedFuture(false) : failedFuture(thrown);
            });
  }

  private boolean isIn(Fetched last, Standing standing, Url asked) {
    last.close();
    if (standing == Standing.IN) {
      account.witnessed(requests.redacted(last.response().url()));
    }
    // A witness that no test covers has been refused to an earlier session, so that it loads is
    // enough.
    return standing == Standing.IN
        || (standing == Standing.UNTESTED
            && last.response().failure() == null
            && !account.hasTests()
            && asked.equals(account.witness()));
  }

  /** What a step of the login finds in this response, which it closes. */
  CompletableFuture<Found> find(Link step, Response page) {
    return pages
        .run(requests.site(page.url()), step, page)
        .whenComplete((found, thrown) -> page.close());
  }

  /** Fails if the response is one that another try may not meet. */
  CompletableFuture<Standing> judge(Response response) {
    FetchFailure failure = response.failure();
    if (failure != null && (failure.blame() != FetchFailure.Blame.PAGE || failure.byProxy())) {
      response.close();
      return failedFuture(new FetchException(failure));
    }
    return pages.judge(
        requests.call().prerequisite(Call.Purpose.LOGIN, response.request()),
        account.login,
        response);
  }
}
