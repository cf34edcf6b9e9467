package dev.weir.page.chain;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Turns;
import dev.weir.page.robots.RobotsCache;
import dev.weir.page.robots.RobotsRules;
import dev.weir.page.site.Site;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Holds each request to its origin's robots.txt. The first page that needs the file loads it,
 * through the rest of the chain, and the origin's other pages wait for that.
 */
public final class RobotsCheck implements Interceptor {
  private final Dispatcher dispatcher;
  private final Executor parser;
  private final RobotsCache cache = new RobotsCache();

  /**
   * For each origin whose file is loading, its pages in order. A null tells a page to ask again.
   */
  private final Map<String, List<CompletableFuture<@Nullable RobotsRules>>> waiting =
      new HashMap<>();

  public RobotsCheck(Dispatcher dispatcher, Executor parser) {
    this.dispatcher = dispatcher;
    this.parser = parser;
  }

  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    Site site = call.site();
    if (site.ignoreRobots() || call.url().isFile()) {
      return next.proceed(call);
    }
    String origin = call.url().origin();
    RobotsRules known = cache.rules(origin, site.userAgent());
    if (known != null) {
      return obey(known, call, next);
    }
    Turns turns = call.caller().turns();
    FetchFailure lasting = cache.lastingFailure(origin);
    if (lasting != null && !turns.isHostDown()) {
      return turns.refuseInTurn(
          new PermanentFailure(lasting.reason(), lasting.message(), lasting.status(), false));
    }
    return await(call, site.userAgent(), next)
        .thenCompose(rules -> rules == null ? intercept(call, next) : obey(rules, call, next));
  }

  private CompletableFuture<Fetched> obey(RobotsRules rules, Call call, Chain next) {
    Turns turns = call.caller().turns();
    // A login may be on another host.
    if (call.url().host().equals(call.caller().url().host())) {
      dispatcher.scheduler().crawlDelay(turns.host(), rules.crawlDelay());
    }
    try {
      if (rules.allows(call.url())) {
        return next.proceed(call);
      }
    } catch (Fault tooCostly) {
      return turns.refuseInTurn(new PermanentFailure(tooCostly.reason(), tooCostly.getMessage()));
    }
    String message =
        "%s disallows this page; %s overrides it"
            .formatted(RobotsRules.locate(call.url()).shown(), Flag.IGNORE_ROBOTS);
    return failedFuture(new PermanentFailure(Reason.ROBOTS, message));
  }

  /** Joins the pages that wait for the file, and loads it if no other page does. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the pages that wait.
  private CompletableFuture<@Nullable RobotsRules> await(Call call, String agent, Chain next) {
    Turns turns = call.caller().turns();
    String origin = call.url().origin();
    CompletableFuture<@Nullable RobotsRules> own = new CompletableFuture<>();
    synchronized (waiting) {
      List<CompletableFuture<@Nullable RobotsRules>> pages = waiting.get(origin);
      if (pages != null) {
        pages.add(turns.idle());
        return pages.get(pages.size() - 1);
      }
      if (cache.rules(origin, agent) != null) {
        return completedFuture(null);
      }
      waiting.put(origin, new ArrayList<>(List.of(own)));
    }
    dispatcher.scheduler().awaitRobots(turns.host());
    new RobotsFile(agent, parser)
        .load(call, next)
        .whenComplete((rules, thrown) -> loaded(call.url(), agent, turns, rules, thrown));
    return own;
  }

  /**
   * If the file could not be loaded, only the page that tried loses an attempt. The next then
   * tries.
   */
  private void loaded(
      Url url, String agent, Turns turns, @Nullable RobotsRules rules, @Nullable Throwable thrown) {
    // A cancel closes the body, which says nothing about the site.
    FetchFailure cause = turns.isCancelled() ? null : FetchException.failureOf(thrown);
    FetchFailure failure = cause == null ? null : closed(url, cause);
    Duration pause =
        failure != null && failure.blame() == FetchFailure.Blame.SERVER && !turns.isHostDown()
            ? cache.failed(url.origin(), failure)
            : Duration.ZERO;
    List<CompletableFuture<@Nullable RobotsRules>> pages;
    synchronized (waiting) {
      if (rules != null) {
        cache.put(url.origin(), agent, rules);
      }
      pages = Objects.requireNonNull(waiting.remove(url.origin()));
    }
    dispatcher.scheduler().endRobots(turns.host(), pause);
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
              "%s cannot be read, so the site counts as closed (%s); %s overrides that"
                  .formatted(RobotsRules.locate(url).shown(), cause.message(), Flag.IGNORE_ROBOTS),
              cause.status(),
              cause.blame(),
              cause.repeatable(),
              cause.retryAfter());
    };
  }
}
