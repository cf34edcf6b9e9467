package dev.weir.page.chain;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Redirects;
import dev.weir.page.robots.RobotsRules;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One loading of an origin's robots.txt, as RFC 9309 describes it. */
final class RobotsFile {
  private static final int MOST_REDIRECTS = 5;

  private final String agent;
  private final Executor parser;
  private boolean redirected;

  RobotsFile(String agent, Executor parser) {
    this.agent = agent;
    this.parser = parser;
  }

  /** Loads the file that applies to a call. It fails if the site must count as closed. */
  CompletableFuture<RobotsRules> load(Call call, Chain chain) {
    Request get = Request.GET.with(Map.of(), call.caller().job().lineage().request().timeout());
    FetchRequest request =
        FetchRequest.of(
            RobotsRules.locate(call.url()),
            get,
            Cookies.NONE,
            FetchRequest.Delivery.STREAM_IF_LARGE,
            false,
            FetchRequest.Statuses.USUAL);
    return Redirects.follow(call.prerequisite(Call.Purpose.ROBOTS, request), chain, this::next)
        .thenCompose(this::rules)
        .exceptionallyCompose(
            thrown ->
                meansNoRules(thrown)
                    ? completedFuture(RobotsRules.ALLOW_ALL)
                    : failedFuture(thrown));
  }

  private @Nullable Call next(Call call, Fetched redirect) {
    redirected = true;
    return call.redirects().size() < MOST_REDIRECTS ? call.redirectedBy(redirect) : null;
  }

  private CompletableFuture<RobotsRules> rules(Fetched fetched) {
    Response response = fetched.response();
    FetchFailure failure = response.failure();
    if (failure == null && response.redirect() == null) {
      return CompletableFuture.supplyAsync(() -> read(fetched), parser);
    }
    response.close();
    return failure == null || meansNoRules(failure)
        ? fetched.keepOn(parser).thenApply(kept -> RobotsRules.ALLOW_ALL)
        : failedFuture(new FetchException(failure));
  }

  private RobotsRules read(Fetched fetched) {
    try (fetched) {
      fetched.copyBody();
      RobotsRules rules =
          RobotsRules.read(fetched.response().url(), fetched.response().body(), agent);
      fetched.keep(false);
      return rules;
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /** A site has no rules if it says so with a 4xx, or with a redirect that leads nowhere. */
  private static boolean meansNoRules(FetchFailure failure) {
    return (failure.status() >= 300
            && failure.status() < 500
            && !failure.retry()
            && !failure.byProxy())
        || (failure.reason() == Reason.CHALLENGE && failure.status() < 429);
  }

  private boolean meansNoRules(Throwable thrown) {
    FetchFailure failure = FetchException.failureOf(thrown);
    PermanentFailure refusal = PermanentFailure.of(thrown);
    // Offline, no request could break the rules of a file that is not in the cache.
    return (refusal != null && refusal.reason() == Reason.NOT_CACHED)
        || (redirected && failure != null && failure.reason() == Reason.BLOCKED_ADDRESS);
  }
}
