package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.cache.CacheHit;
import dev.weir.page.cache.CacheKey;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.cache.Capture;
import dev.weir.page.cache.ResponseCache;
import dev.weir.page.runtime.Threads;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.PageTask;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Answers a request from the cache, or asks the site whether the stored response still holds. It
 * comes before {@link Pacing}, so a page that needs no request takes no turn. A new response goes
 * to the chain's {@link Captures}, and is stored only once its page has been accepted.
 */
public final class Caching implements Interceptor, AutoCloseable {
  /** RFC 9309 lets a crawler keep to a robots.txt for this long. */
  private static final Duration OLDEST_ROBOTS = Duration.ofDays(1);

  /** Other methods are sent for their effect. */
  private static final Set<String> ASKING = Set.of("GET", "HEAD", "POST");

  private final WorkSettings settings;
  private final ResponseCache cache;

  /** One thread, so that pages reach their host's line in their order. */
  private final ExecutorService finding;

  /** These wait while too many responses are open, so nothing that closes one may run here. */
  private final ExecutorService opening;

  private final ExecutorService storing;

  /** A request that the cache deals with, and the settings that its key was made from. */
  private record Lookup(
      FetchRequest request, Chain chain, Captures captures, Site site, CacheKey key) {}

  /** The address guard lets the {@code allowed} networks pass. */
  public Caching(
      WorkSettings settings, CacheSettings options, List<String> allowed, Threads threads) {
    this.settings = settings;
    cache = new ResponseCache(options, settings.maxBody(), allowed);
    finding = threads.pool("cache-find", 1);
    opening = threads.pool("cache-open", 4);
    storing = threads.pool("cache-store", 2);
  }

  Captures captures(boolean robots) {
    return new Captures(robots, storing);
  }

  @Override
  public CompletableFuture<Response> intercept(FetchRequest request, Chain chain) {
    Captures captures = chain.captures();
    if (captures == null || request.url().isFile()) {
      return chain.proceed(request);
    }
    captures.next();
    Site site = settings.site(request.url().host());
    return CompletableFuture.completedFuture(request)
        .thenComposeAsync(asked -> find(asked, chain, captures, site), finding);
  }

  private CompletableFuture<Response> find(
      FetchRequest request, Chain chain, Captures captures, Site site) {
    CacheKey direct = cache.key(request, site, captures.robots);
    CacheKey first = routeFrom(chain.page(), captures);
    Lookup lookup =
        new Lookup(request, chain, captures, site, first == null ? direct : direct.after(first));
    CacheHit hit = captures.distrusts ? null : cache.find(lookup.key());
    if (hit != null || first == null || captures.distrusts) {
      return answer(lookup, hit, true);
    }
    // What 0.2.0 has stored is found too. If the site has just redirected, it also has to confirm
    // it.
    CacheHit earlier = cache.find(direct);
    return answer(
        lookup,
        earlier != null && earlier.byAnyRoute() ? earlier : null,
        captures.storedTemporary || settings.offline());
  }

  /** The key of the page's first request, if the answer to the present one may depend on it. */
  private @Nullable CacheKey routeFrom(PageLoad page, Captures captures) {
    PageTask task = page.task();
    Link link = task.link();
    Paging paging = link.paging();
    boolean temporary = captures.temporary || (task.hop() != null && task.hop().temporary());
    // A crawl loads each URL once, by whichever link gets there first.
    boolean crawled = paging != null && paging.kind() == Paging.Kind.LINK && !paging.required();
    if (!temporary || crawled || captures.robots || link.url().isFile()) {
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
    return cache.key(first, settings.site(link.url().host()), false);
  }

  /** With {@code mayBeFresh}, the stored response may be used without asking the site. */
  private CompletableFuture<Response> answer(
      Lookup lookup, @Nullable CacheHit hit, boolean mayBeFresh) {
    if (hit != null && mayBeFresh && needsNoRequest(lookup, hit)) {
      return replay(lookup, hit, null);
    } else if (hit == null || lookup.captures().storedTemporary) {
      return load(lookup);
    }
    FetchRequest request = lookup.request();
    Map<String, String> headers = new LinkedHashMap<>(request.request().headers());
    if (hit.conditions().isEmpty()
        || !request.request().method().equals("GET")
        || settings.offline()
        || headers.keySet().stream().anyMatch(name -> name.matches("(?i)if-.*|range"))) {
      return load(lookup);
    }
    headers.putAll(hit.conditions());
    return lookup
        .chain()
        .proceed(request.with(request.request().withHeaders(headers)))
        .thenCompose(
            response -> {
              if (response.status() != 304) {
                return capture(lookup, response);
              }
              response.close();
              return replay(lookup, hit, response);
            });
  }

  private boolean needsNoRequest(Lookup lookup, CacheHit hit) {
    // The cache must not show a private host's page to a request that the guard would refuse.
    if (!cache.passesGuard(hit) && !lookup.chain().page().isTrusted(lookup.request())) {
      return false;
    }
    return settings.offline()
        || (hit.isYoungerThan(cache.settings().freshFor())
            && ASKING.contains(lookup.request().request().method())
            && (!lookup.captures().robots || hit.isYoungerThan(OLDEST_ROBOTS)));
  }

  /** Gives the stored response, or loads the page in full if that turns out to be of no use. */
  private CompletableFuture<Response> replay(
      Lookup lookup, CacheHit hit, @Nullable Response notModified) {
    PageLoad page = lookup.chain().page();
    Captures captures = lookup.captures();
    FetchRequest request =
        notModified == null
            ? lookup.request()
            : lookup.request().via(notModified.request().proxy(), notModified.request().trusted());
    return CompletableFuture.completedFuture(hit)
        .thenComposeAsync(
            found -> {
              ResponseCache.Replay replay =
                  cache.open(found, request, notModified == null ? null : notModified.headers());
              if (replay == null) {
                return load(lookup);
              }
              Response stored = replay.response();
              page.hold(stored);
              captures.replayed = true;
              captures.unaskedSince = notModified == null ? hit.confirmed() : null;
              Response.Redirect redirect = stored.redirect();
              if (notModified == null
                  && redirect != null
                  && !captures.robots
                  && page.fromBrowser == null) {
                captures.replayedRedirect(page.task(), redirect);
                page.stays = true;
              }
              return replay.changed() || (notModified != null && !hit.key().equals(lookup.key()))
                  ? capture(lookup, stored)
                  : CompletableFuture.completedFuture(stored);
            },
            opening);
  }

  private CompletableFuture<Response> load(Lookup lookup) {
    if (settings.offline()) {
      return CompletableFuture.failedFuture(
          new PageLoad.Refusal(
              Reason.NOT_CACHED,
              "the cache has no response to this request, and --offline allows none to be made; load it once with --cache and the same headers and settings. A page that repeats a secret is never stored",
              0));
    } else if (lookup.captures().storedTemporary) {
      return CompletableFuture.failedFuture(new Captures.DeadEnd());
    }
    return lookup
        .chain()
        .proceed(lookup.request())
        .thenCompose(response -> capture(lookup, response));
  }

  private CompletableFuture<Response> capture(Lookup lookup, Response response) {
    PageLoad page = lookup.chain().page();
    Site site = lookup.site();
    Site now = settings.site(lookup.request().url().host());
    FetchFailure failure = response.failure();
    boolean byStatus = failure != null && failure.reason() == Reason.HTTP_STATUS;
    boolean endsList = byStatus && page.isPastList(response.status());
    Response.Redirect redirect = response.redirect();
    lookup.captures().temporary |= redirect != null && redirect.temporary();
    // If the sites file has changed meanwhile, the request may have gone out as someone else.
    if (!site.headers().equals(now.headers()) || !Objects.equals(site.login(), now.login())) {
      return CompletableFuture.completedFuture(response);
    } else if (failure == null || (byStatus && lookup.captures().robots) || endsList) {
      lookup
          .captures()
          .add(
              new Capture(
                  cache,
                  lookup.key(),
                  response,
                  site,
                  page.secrets.barredFromCache(response),
                  lookup.captures().hidCookies));
      // The stored task cannot hold a redirect that waits to enter the cache.
      page.stays |= redirect != null;
      if (endsList && !lookup.captures().robots) {
        return lookup.captures().keepThen(response, response);
      }
    } else if (response.status() == 404 || response.status() == 410) {
      return CompletableFuture.runAsync(() -> cache.forget(lookup.key()), storing)
          .thenApply(forgotten -> response);
    }
    return CompletableFuture.completedFuture(response);
  }

  @Override
  public void close() {
    finding.shutdownNow();
    opening.shutdownNow();
    storing.shutdownNow();
  }
}
