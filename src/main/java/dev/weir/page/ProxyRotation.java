package dev.weir.page;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.net.Proxy;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Login;
import dev.weir.page.site.Site;
import dev.weir.stage.job.Job;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses each request's proxy from its site's pool, and sends a page on through another when one
 * fails. Thread-safe.
 */
final class ProxyRotation {
  private static final Logger LOG = LoggerFactory.getLogger(ProxyRotation.class);

  /** How often a page may change its proxy after a fault that may as well be the site's. */
  private static final int MOST_DOUBTS = 3;

  private final WorkSettings settings;
  private final Meters meters;
  private final ProxyHealth health;

  /**
   * Each host rotates by itself. With one count for all, two hosts that take turns would each keep
   * one proxy of two.
   */
  private final Cache<String, AtomicInteger> places =
      Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

  private final AtomicInteger hosts = new AtomicInteger();

  /** What one page knows of its proxies. */
  static final class Trials {
    /** That of its latest request, if that had a pool to choose from. */
    private @Nullable Proxy latest;

    private List<Proxy> pool = List.of();
    private String host = "";
    private final List<Proxy> failed = new ArrayList<>(0);
    private int doubts;

    /** That of the rendered page which makes this request. */
    private @Nullable Proxy preferred;

    void prefer(Trials ofPage) {
      preferred = ofPage.latest;
    }
  }

  ProxyRotation(WorkSettings settings, Meters meters, LongSupplier clock) {
    this.settings = settings;
    this.meters = meters;
    health = new ProxyHealth(clock);
  }

  /** Null if the request goes directly, which it never does for a site with proxies. */
  @Nullable Proxy choose(PageLoad page, Url url) {
    Site site = settings.site(url.host());
    List<Proxy> own = site.proxies().of(url);
    // What a page loads from other hosts would else show them the address that its proxy hides.
    List<Proxy> pool =
        own.isEmpty() && page.fromBrowser != null ? page.fromBrowser.proxies().of(url) : own;
    Session session = Session.of(page, site);
    Proxy kept = session == null ? page.proxies.preferred : session.proxy;
    Proxy proxy =
        pool.isEmpty()
            ? null
            : kept != null && pool.contains(kept)
                ? kept
                : pool.size() == 1 ? pool.get(0) : next(page, pool, url.host());
    if (session != null && kept == null) {
      session.proxy = proxy;
    }
    page.proxies.latest = pool.size() > 1 ? proxy : null;
    page.proxies.pool = pool;
    page.proxies.host = url.host();
    return proxy;
  }

  /**
   * The next that neither rests nor has failed this page. If all rest, the one whose rest ends
   * first.
   */
  private Proxy next(PageLoad page, List<Proxy> pool, String host) {
    Job job = page.task().job();
    AtomicInteger place =
        job.keepsProxy()
            ? new AtomicInteger(Long.hashCode(job.position() + job.partition()))
            : places.get(host, name -> new AtomicInteger(hosts.getAndIncrement()));
    int start = place.getAndIncrement();
    boolean untried = !page.proxies.failed.containsAll(pool);
    int best = 0;
    long shortest = Long.MAX_VALUE;
    for (int i = 0; i < pool.size() && shortest > 0; i++) {
      Proxy proxy = pool.get(Math.floorMod(start + i, pool.size()));
      long rest =
          untried && page.proxies.failed.contains(proxy)
              ? Long.MAX_VALUE
              : health.restLeft(proxy, host);
      if (rest < shortest) {
        best = i;
        shortest = rest;
      }
    }
    place.addAndGet(best);
    Proxy chosen = pool.get(Math.floorMod(start + best, pool.size()));
    health.chosen(chosen, host);
    return chosen;
  }

  /**
   * Whether a login should be made again, because its proxy has left the pool, or is broken while
   * another is well.
   */
  boolean mustMove(Session session, Login login, String host) {
    Proxy proxy = session.proxy;
    List<Proxy> pool = settings.site(login.url().host()).proxies().of(login.url());
    if (proxy == null || pool.isEmpty()) {
      return false;
    }
    return !pool.contains(proxy)
        || (health.isBroken(proxy, host)
            && pool.stream()
                .anyMatch(other -> !other.equals(proxy) && health.restLeft(other, host) == 0));
  }

  /** The page's attempt has ended with no fault that could be its proxy's. */
  void worked(PageLoad page) {
    if (page.proxies.latest != null) {
      health.worked(page.proxies.latest, page.proxies.host);
    }
  }

  /**
   * Lets the page's proxy rest if the failure may be its fault. Returns null if the page should go
   * on through another at once, without losing an attempt; else the failure that counts.
   */
  @Nullable FetchFailure failed(PageLoad page, FetchFailure failure) {
    Trials trials = page.proxies;
    Proxy proxy = trials.latest;
    if (proxy == null || !mayBeProxys(failure)) {
      if (failure.status() != 0) {
        worked(page);
      }
      return failure;
    }
    meters.proxyFailed();
    // A page that is broken, or refused everywhere, must not make a login move from proxy to proxy.
    boolean counts =
        failure.status() == 0 || (failure.status() < 500 && !trials.failed.contains(proxy));
    if (health.failed(proxy, trials.host, failure, counts)
        && failure.blame() == FetchFailure.Blame.WEIR) {
      LOG.warn("The other proxies take over: {}", failure.message());
    }
    if (trials.failed.size() < trials.pool.size() + MOST_DOUBTS) {
      trials.failed.add(proxy);
      if (failure.repeatable()
          && !trials.failed.containsAll(trials.pool)
          && (failure.byProxy()
              || ((counts || page.session == null) && trials.doubts++ < MOST_DOUBTS))) {
        page.stays = true;
        return null;
      }
    }
    // One proxy's refusal is not final while the others have only failed for now.
    return failure.blame() == FetchFailure.Blame.PAGE
        ? failure.with(failure.message(), FetchFailure.Blame.SERVER, failure.repeatable())
        : failure;
  }

  private static boolean mayBeProxys(FetchFailure failure) {
    return failure.byProxy()
        || (failure.blame() == FetchFailure.Blame.SERVER
            && failure.reason() != Reason.DNS
            && failure.reason() != Reason.BLOCKED_ADDRESS);
  }
}
