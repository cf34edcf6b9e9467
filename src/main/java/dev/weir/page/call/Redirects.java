package dev.weir.page.call;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Response;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The one loop that follows redirects, for pages, logins and robots.txt alike. */
public final class Redirects {
  private static final int MOST = 20;

  private Redirects() {}

  /** Says how far to follow. */
  @FunctionalInterface
  public interface Rule {
    /** The call that follows {@code redirect}, the answer to {@code call}; null to stop there. */
    @Nullable Call next(Call call, Fetched redirect);
  }

  /** Gives the first response that is no redirect, or that the rule stops at. */
  public static CompletableFuture<Fetched> follow(Call call, Chain chain, Rule rule) {
    return chain
        .proceed(call)
        .thenCompose(
            fetched -> {
              Call next = fetched.response().redirect() == null ? null : rule.next(call, fetched);
              if (next == null) {
                return completedFuture(fetched);
              }
              fetched.response().close();
              return follow(next, chain, rule);
            });
  }

  /** Fails a page that this response would send on once too often, and then closes it. */
  public static void checkLimit(int soFar, Response last) {
    if (soFar < MOST) {
      return;
    }
    last.close();
    String message = "the page was redirected more than the limit of " + MOST + " times";
    throw new CompletionException(
        new FetchException(
            new FetchFailure(
                Reason.TOO_MANY_REDIRECTS,
                message,
                last.status(),
                FetchFailure.Blame.PAGE,
                true,
                null)));
  }
}
