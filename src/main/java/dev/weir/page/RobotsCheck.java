package dev.weir.page;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.robots.RobotsCache;
import dev.weir.page.robots.RobotsRules;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.stage.frontier.pace.Availability;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.url.Url;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Holds each request to its origin's robots.txt. The first page that needs the file loads it,
 * through the rest of the chain, and the origin's other pages wait for that.
 */
final class RobotsCheck implements Interceptor {
  private static final int MOST_REDIRECTS = 5;

  private final WorkSettings settings;
  private final Dispatcher dispatcher;

  private final @Nullable Caching caching;
  private final Executor parser;
  private final RobotsCache cache = new RobotsCache();

  /**
   * For each origin whose file is loading, its pages in order. A null tells a page to ask again.
   */
  private final Map<String, List<CompletableFuture<@Nullable RobotsRules>>> waiting =
      new HashMap<>();

  RobotsCheck(
      WorkSettings settings, Dispatcher dispatcher, @Nullable Caching caching, Executor parser) {
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.caching = caching;
    this.parser = parser;
  }

  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    Site site = settings.site(request.url().host());
    if (site.ignoreRobots() || request.url().isFile()) {
      return chain.proceed(request);
    }
    String origin = request.url().origin();
    RobotsRules known = cache.rules(origin, site.userAgent());
    if (known != null) {
      return obey(known, request, chain);
    }
    FetchFailure lasting = cache.lastingFailure(origin);
    if (lasting != null && !inOutage(chain.page())) {
      return chain
          .page()
          .refuseInTurn(
              new PageLoad.Refusal(lasting.reason(), lasting.message(), lasting.status()));
    }
    return await(request.url(), site.userAgent(), chain)
        .thenCompose(
            rules -> rules == null ? intercept(request, chain) : obey(rules, request, chain));
  }

  private CompletableFuture<Response> obey(RobotsRules rules, FetchRequest request, Chain chain) {
    // A login may be on another host.
    if (request.url().host().equals(chain.page().task().queue())) {
      dispatcher.tell(
          scheduler -> scheduler.crawlDelay(chain.page().active.host(), rules.crawlDelay()));
    }
    try {
      if (rules.allows(request.url())) {
        return chain.proceed(request);
      }
    } catch (Fault tooCostly) {
      return chain
          .page()
          .refuseInTurn(new PageLoad.Refusal(tooCostly.reason(), tooCostly.getMessage(), 0));
    }
    String message =
        RobotsRules.locate(request.url()).shown()
            + " disallows this page; --ignore-robots overrides it";
    return CompletableFuture.failedFuture(new PageLoad.Refusal(Reason.ROBOTS, message, 0));
  }

  /** Joins the pages that wait for the file, and loads it if no other page does. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the pages that wait.
  private CompletableFuture<@Nullable RobotsRules> await(Url url, String agent, Chain chain) {
    PageLoad page = chain.page();
    CompletableFuture<@Nullable RobotsRules> own = new CompletableFuture<>();
    synchronized (waiting) {
      List<CompletableFuture<@Nullable RobotsRules>> pages = waiting.get(url.origin());
      if (pages != null) {
        pages.add(page.idle());
        return pages.get(pages.size() - 1);
      }
      if (cache.rules(url.origin(), agent) != null) {
        return CompletableFuture.completedFuture(null);
      }
      waiting.put(url.origin(), new ArrayList<>(List.of(own)));
    }
    dispatcher.tell(scheduler -> scheduler.awaitRobots(page.active.host()));
    Captures captures = caching == null ? null : caching.captures(true);
    load(RobotsRules.locate(url), agent, Cookies.NONE, 0, new Chain(chain.rest(), page, captures))
        .whenComplete(
            (rules, thrown) -> {
              if (captures != null) {
                captures.discard();
              }
              loaded(url, agent, page, rules, thrown);
            });
    return own;
  }

  private CompletableFuture<RobotsRules> load(
      Url url, String agent, Cookies cookies, int redirects, Chain chain) {
    Captures captures = chain.captures();
    Request get =
        new Request(
            "GET",
            Map.of(),
            null,
            null,
            null,
            chain.page().task().job().lineage().request().timeout());
    return chain
        .proceed(
            FetchRequest.of(
                url,
                get,
                cookies,
                FetchRequest.Delivery.STREAM_IF_LARGE,
                false,
                FetchRequest.Statuses.USUAL))
        .thenCompose(
            response -> {
              FetchFailure failure = response.failure();
              Response.Redirect redirect = response.redirect();
              if (failure == null && redirect == null) {
                return CompletableFuture.supplyAsync(() -> read(response, agent, captures), parser);
              }
              response.close();
              if (redirect != null && redirects < MOST_REDIRECTS) {
                return load(redirect.target(), agent, redirect.cookies(), redirects + 1, chain);
              }
              // A site has no rules if it says so with a 4xx, or sends Weir where it must not
              // follow.
              boolean noRules =
                  failure == null
                      || (failure.status() >= 300
                          && failure.status() < 500
                          && !failure.retry()
                          && !failure.byProxy())
                      || (failure.reason() == Reason.CHALLENGE && failure.status() < 429);
              if (!noRules) {
                return CompletableFuture.failedFuture(
                    new FetchException(Objects.requireNonNull(failure)));
              }
              return captures == null
                  ? CompletableFuture.completedFuture(RobotsRules.ALLOW_ALL)
                  : captures.keepThen(response, RobotsRules.ALLOW_ALL);
            })
        .exceptionallyCompose(
            thrown -> {
              FetchFailure failure = FetchException.failureOf(thrown);
              // Offline, no request could break the rules of a file that is not in the cache.
              boolean notCached =
                  thrown.getCause() instanceof PageLoad.Refusal refusal
                      && refusal.reason == Reason.NOT_CACHED;
              return notCached
                      || (redirects > 0
                          && failure != null
                          && failure.reason() == Reason.BLOCKED_ADDRESS)
                  ? CompletableFuture.completedFuture(RobotsRules.ALLOW_ALL)
                  : CompletableFuture.failedFuture(thrown);
            });
  }

  private static RobotsRules read(Response response, String agent, @Nullable Captures captures) {
    try (response) {
      if (captures != null) {
        captures.copyBody();
      }
      RobotsRules rules = RobotsRules.read(response.url(), response.body(), agent);
      if (captures != null) {
        captures.keep(response);
      }
      return rules;
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /**
   * If the file could not be loaded, only the page that tried loses an attempt. The next one then
   * tries.
   */
  private void loaded(
      Url url,
      String agent,
      PageLoad page,
      @Nullable RobotsRules rules,
      @Nullable Throwable thrown) {
    // A cancel closes the body, which says nothing about the site.
    FetchFailure cause = page.active.isCancelled() ? null : FetchException.failureOf(thrown);
    FetchFailure failure = cause == null ? null : closed(url, cause);
    Duration pause =
        failure != null && failure.blame() == FetchFailure.Blame.SERVER && !inOutage(page)
            ? cache.failed(url.origin(), failure)
            : Duration.ZERO;
    List<CompletableFuture<@Nullable RobotsRules>> pages;
    synchronized (waiting) {
      if (rules != null) {
        cache.put(url.origin(), agent, rules);
      }
      pages = Objects.requireNonNull(waiting.remove(url.origin()));
    }
    dispatcher.tell(scheduler -> scheduler.endRobots(page.active.host(), pause));
    if (thrown != null) {
      pages.get(0).completeExceptionally(failure == null ? thrown : new FetchException(failure));
    }
    pages.forEach(each -> each.complete(rules));
  }

  /** A fault of the host as a whole keeps its own reason. */
  private static FetchFailure closed(Url url, FetchFailure cause) {
    if (cause.byProxy()) {
      return cause;
    }
    return switch (cause.reason()) {
      case BLOCKED_ADDRESS, DNS, CONNECT, TLS, TIMEOUT -> cause;
      default ->
          new FetchFailure(
              Reason.ROBOTS,
              "%s cannot be read, so the site counts as closed (%s); --ignore-robots overrides that"
                  .formatted(RobotsRules.locate(url).shown(), cause.message()),
              cause.status(),
              cause.blame(),
              cause.repeatable(),
              cause.retryAfter());
    };
  }

  private boolean inOutage(PageLoad page) {
    return dispatcher.ask(
        scheduler -> scheduler.availability(page.active.host(), Availability::inOutage));
  }
}
