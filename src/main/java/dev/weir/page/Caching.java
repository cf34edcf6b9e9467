package dev.weir.page;

import dev.weir.cache.CacheHit;
import dev.weir.cache.CacheKey;
import dev.weir.cache.CacheSettings;
import dev.weir.cache.Capture;
import dev.weir.cache.ResponseCache;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.runtime.Threads;
import dev.weir.runtime.WorkSettings;
import dev.weir.site.Site;
import java.time.Duration;
import java.util.LinkedHashMap;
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

  public Caching(WorkSettings settings, CacheSettings options, Threads threads) {
    this.settings = settings;
    cache = new ResponseCache(options, settings.maxBody());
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
        .thenComposeAsync(
            asked ->
                answer(
                    new Lookup(
                        asked, chain, captures, site, cache.key(asked, site, captures.robots))),
            finding);
  }

  private CompletableFuture<Response> answer(Lookup lookup) {
    CacheHit hit = lookup.captures().distrusts ? null : cache.find(lookup.key());
    if (hit == null) {
      return load(lookup);
    } else if (needsNoRequest(lookup, hit)) {
      return replay(lookup, hit, null);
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
    if (hit.unguarded() && !lookup.chain().page().isTrusted(lookup.request())) {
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
    FetchRequest asked = lookup.request();
    FetchRequest request =
        notModified == null
            ? asked
            : asked.with(asked.url(), asked.request(), notModified.cookies());
    return CompletableFuture.completedFuture(hit)
        .thenComposeAsync(
            found -> {
              Response stored = cache.open(found, request, notModified != null);
              if (stored == null) {
                return load(lookup);
              }
              lookup.chain().page().hold(stored);
              if (notModified != null && ResponseCache.forbidsStoring(notModified)) {
                cache.forget(lookup.key());
              }
              lookup.captures().replayed = true;
              lookup.captures().unaskedSince = notModified == null ? hit.confirmed() : null;
              return CompletableFuture.completedFuture(stored);
            },
            opening);
  }

  private CompletableFuture<Response> load(Lookup lookup) {
    if (settings.offline()) {
      return CompletableFuture.failedFuture(
          new PageLoad.Refusal(
              Reason.NOT_CACHED,
              "the cache has no response to this request, and --offline allows none to be made; load it once with --cache and the same headers and settings",
              0));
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
    // If the sites file has changed meanwhile, the request may have gone out as someone else.
    if (!site.headers().equals(now.headers()) || !Objects.equals(site.login(), now.login())) {
      return CompletableFuture.completedFuture(response);
    } else if (failure == null || (byStatus && lookup.captures().robots) || endsList) {
      Session session = Session.of(page, site);
      lookup
          .captures()
          .add(
              new Capture(
                  cache,
                  lookup.key(),
                  response,
                  site,
                  session == null ? Cookies.NONE : session.cookies(),
                  lookup.captures().hidCookies));
      // The stored task cannot hold a redirect that waits to enter the cache.
      page.stays |= response.redirect() != null;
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
