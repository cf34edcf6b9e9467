package dev.weir.page.chain;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.cache.CacheHit;
import dev.weir.page.cache.CacheKey;
import dev.weir.page.cache.ResponseStore;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Answers a request from a {@link ResponseStore}, or asks the site whether the stored response
 * still holds. It comes before {@link Pacing}, so a page that needs no request takes no turn. A new
 * response goes up with a pending entry, and is stored only once its page has been accepted.
 */
public final class Caching implements Interceptor {
  /** RFC 9309 lets a crawler keep to a robots.txt for this long. */
  private static final Duration OLDEST_ROBOTS = Duration.ofDays(1);

  /** Other methods are sent for their effect. */
  private static final Set<String> ASKING = Set.of("GET", "HEAD", "POST");

  private final ResponseStore store;
  private final boolean offline;
  private final Executor finding;
  private final Executor opening;
  private final Executor background;

  /**
   * A stored temporary redirect has led to a page that must be asked for. The site has not seen the
   * first request, so it might now show something else there. The page must start over.
   */
  public static final class StaleRedirect extends RuntimeException {
    private StaleRedirect() {
      super(null, null, false, false);
    }
  }

  /** A call that the cache deals with, and the settings that its key was made from. */
  private record Lookup(Call call, Chain next, Site site, CacheKey key) {
    boolean isForRobots() {
      return call.purpose() == Call.Purpose.ROBOTS;
    }
  }

  /**
   * With {@code offline}, no request is made.
   *
   * @param finding must keep the order of its jobs, so that pages reach their host in their order
   * @param opening may wait while too many responses are open, so it must close none
   * @param background runs the other jobs that may block
   */
  public Caching(
      ResponseStore store,
      boolean offline,
      Executor finding,
      Executor opening,
      Executor background) {
    this.store = store;
    this.offline = offline;
    this.finding = finding;
    this.opening = opening;
    this.background = background;
  }

  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    if (call.purpose() == Call.Purpose.LOGIN || call.url().isFile()) {
      return next.proceed(call);
    }
    Site site = call.site();
    return completedFuture(call).thenComposeAsync(asked -> find(asked, next, site), finding);
  }

  private CompletableFuture<Fetched> find(Call call, Chain next, Site site) {
    boolean robots = call.purpose() == Call.Purpose.ROBOTS;
    CacheKey direct = store.key(call.request(), site, robots);
    CacheKey first = robots ? null : routeFrom(call);
    Lookup lookup = new Lookup(call, next, site, first == null ? direct : direct.after(first));
    if (!robots && call.caller().cache().isBypassed()) {
      return load(lookup);
    }
    CacheHit hit = store.find(lookup.key());
    if (hit != null || first == null) {
      return answer(lookup, hit, true);
    }
    // What 0.2.0 has stored is found too. If the site has just redirected, it must confirm that.
    CacheHit earlier = store.find(direct);
    return answer(
        lookup,
        earlier != null && earlier.byAnyRoute() ? earlier : null,
        followsStoredTemporary(call) || offline);
  }

  /** The key of the page's first request, if the answer to the present one may depend on it. */
  private @Nullable CacheKey routeFrom(Call call) {
    Link link = call.caller().link();
    Paging paging = link.paging();
    boolean temporary =
        call.caller().cameByTemporaryRedirect()
            || call.redirects().stream().anyMatch(Fetched::isTemporaryRedirect);
    // A crawl loads each URL once, by whichever link gets there first.
    boolean crawled = paging != null && paging.kind() == Paging.Kind.LINK && !paging.required();
    if (!temporary || crawled || link.url().isFile()) {
      return null;
    }
    FetchRequest first =
        FetchRequest.of(
            link.url(),
            link.request(),
            Cookies.NONE,
            FetchRequest.Delivery.WHOLE,
            false,
            FetchRequest.Statuses.USUAL);
    return store.key(first, call.caller().site(link.url()), false);
  }

  private static boolean followsStoredTemporary(Call call) {
    return call.purpose() == Call.Purpose.PAGE
        && call.redirects().stream().anyMatch(hop -> !hop.wasAsked() && hop.isTemporaryRedirect());
  }

  /** With {@code mayBeFresh}, the stored response may be used without asking the site. */
  private CompletableFuture<Fetched> answer(
      Lookup lookup, @Nullable CacheHit hit, boolean mayBeFresh) {
    if (hit != null && mayBeFresh && needsNoRequest(lookup, hit)) {
      return replay(lookup, hit, null);
    }
    FetchRequest request = lookup.call().request();
    Map<String, String> headers = new LinkedHashMap<>(request.request().headers());
    if (hit == null
        || hit.conditions().isEmpty()
        || offline
        || followsStoredTemporary(lookup.call())
        || !request.request().method().equals("GET")
        || headers.keySet().stream().anyMatch(name -> name.matches("(?i)if-.*|range"))) {
      return load(lookup);
    }
    headers.putAll(hit.conditions());
    return lookup
        .next()
        .proceed(lookup.call().with(request.with(request.request().withHeaders(headers))))
        .thenCompose(
            fetched -> {
              if (fetched.response().status() != 304) {
                return capture(lookup, fetched);
              }
              fetched.close();
              return replay(lookup, hit, fetched);
            });
  }

  private boolean needsNoRequest(Lookup lookup, CacheHit hit) {
    FetchRequest request = lookup.call().request();
    // The cache must not show a private host's page to a request that the guard would refuse.
    if (!hit.passesGuard() && !lookup.call().caller().isTrusted(request)) {
      return false;
    }
    return offline
        || (hit.isYoungerThan(hit.lifetime())
            && hit.confirmed().toEpochMilli() >= lookup.call().caller().job().retriedAt()
            && ASKING.contains(request.request().method())
            && (!lookup.isForRobots() || hit.isYoungerThan(OLDEST_ROBOTS)));
  }

  /** Gives the stored response, or loads the page in full if that turns out to be of no use. */
  private CompletableFuture<Fetched> replay(
      Lookup lookup, CacheHit hit, @Nullable Fetched notModified) {
    Call call = lookup.call();
    Response answer = notModified == null ? null : notModified.response();
    FetchRequest request =
        answer == null
            ? call.request()
            : call.request().via(answer.request().proxy(), answer.request().trusted());
    return completedFuture(hit)
        .thenComposeAsync(
            found -> {
              ResponseStore.Replay replay =
                  store.open(found, request, answer == null ? null : answer.headers());
              if (replay == null) {
                return load(lookup);
              }
              Response stored = replay.response();
              call.caller().turns().hold(stored);
              // The page's owner knows of the redirects that it follows itself.
              boolean ownRedirect = stored.redirect() != null && call.caller().browser() == null;
              if (!lookup.isForRobots() && !ownRedirect) {
                call.caller().cache().noteReplay();
              }
              Fetched fetched =
                  Fetched.of(
                      call,
                      stored,
                      new Fetched.Cached(true, answer == null ? hit.confirmed() : null, null));
              return notModified != null && (replay.changed() || !hit.key().equals(lookup.key()))
                  ? capture(lookup, fetched.with(stored, notModified.hidCookies()))
                  : completedFuture(fetched);
            },
            opening);
  }

  private CompletableFuture<Fetched> load(Lookup lookup) {
    if (offline) {
      return failedFuture(
          new PermanentFailure(
              Reason.NOT_CACHED,
              "the cache has no response to this request, and "
                  + Flag.OFFLINE
                  + " allows none to be made; load it once with "
                  + Flag.CACHE
                  + " and the same headers and settings. A page that says no-store or repeats a secret is never stored"));
    } else if (followsStoredTemporary(lookup.call())) {
      return failedFuture(new StaleRedirect());
    }
    return lookup.next().proceed(lookup.call()).thenCompose(fetched -> capture(lookup, fetched));
  }

  private CompletableFuture<Fetched> capture(Lookup lookup, Fetched fetched) {
    Call call = lookup.call();
    Response response = fetched.response();
    Site site = lookup.site();
    Site now = call.site();
    FetchFailure failure = response.failure();
    boolean byStatus = failure != null && failure.reason() == Reason.HTTP_STATUS;
    boolean endsList =
        byStatus && !lookup.isForRobots() && call.caller().isPastList(response.status());
    // If the sites file has changed meanwhile, the request may have gone out as someone else.
    if (!site.headers().equals(now.headers()) || !Objects.equals(site.login(), now.login())) {
      return completedFuture(fetched);
    } else if (failure == null || (byStatus && lookup.isForRobots()) || endsList) {
      List<Secret> barred = call.secrets().barredFromCache(response);
      Fetched pending =
          fetched.with(store.capture(lookup.key(), response, site, barred, fetched.hidCookies()));
      return endsList
          ? pending.keepOn(background).thenApply(kept -> fetched)
          : completedFuture(pending);
    } else if (response.status() == 404 || response.status() == 410) {
      return CompletableFuture.runAsync(() -> store.forget(lookup.key()), background)
          .thenApply(forgotten -> fetched);
    }
    return completedFuture(fetched);
  }
}
