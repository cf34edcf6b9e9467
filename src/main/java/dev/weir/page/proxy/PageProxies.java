package dev.weir.page.proxy;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.net.Proxies;
import dev.weir.fetch.net.Proxy;
import dev.weir.page.site.Site;
import dev.weir.stage.job.Job;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the proxies for one page's requests, and sends the page on through another when one
 * fails. It belongs to the thread that works on the page.
 */
public final class PageProxies {
  private static final Logger LOG = LoggerFactory.getLogger(PageProxies.class);

  /** How often a page may change its proxy after a fault that may as well be the site's. */
  private static final int MOST_DOUBTS = 3;

  private final ProxyRotation rotation;
  private final Job job;

  /** For a request from the browser: the proxy of its page, and the proxies of that page's site. */
  private final @Nullable Proxy preferred;

  private final @Nullable Proxies ofPage;
  private final List<Proxy> failed = new ArrayList<>(0);
  private int doubts;

  /** Null unless the latest request had a pool to choose from. */
  private @Nullable Choice latest;

  private record Choice(Proxy proxy, List<Proxy> pool, String host, boolean inSession) {}

  PageProxies(
      ProxyRotation rotation, Job job, @Nullable Proxy preferred, @Nullable Proxies ofPage) {

    this.rotation = rotation;
    this.job = job;
    this.preferred = preferred;
    this.ofPage = ofPage;
  }

  /** For a request that this page, whose site has these proxies, makes from the browser. */
  public PageProxies forBrowser(Proxies ofSite) {
    return new PageProxies(rotation, job, latest == null ? null : latest.proxy(), ofSite);
  }

  /** Null if the request goes directly, which it never does for a site with proxies. */
  public @Nullable Proxy choose(Site site, Url url) {
    return choose(site, url, preferred, false);
  }

  /** The same for a request in a session, which has used {@code kept} so far. */
  public @Nullable Proxy chooseInSession(Site site, Url url, @Nullable Proxy kept) {
    return choose(site, url, kept, true);
  }

  private @Nullable Proxy choose(Site site, Url url, @Nullable Proxy kept, boolean inSession) {
    List<Proxy> own = site.proxies().of(url);
    // What a page loads from other hosts would else show them the address that its proxy hides.
    List<Proxy> pool = own.isEmpty() && ofPage != null ? ofPage.of(url) : own;
    if (pool.size() <= 1) {
      latest = null;
      return pool.isEmpty() ? null : pool.get(0);
    }
    Proxy proxy =
        kept != null && pool.contains(kept) ? kept : rotation.next(job, pool, failed, url.host());
    latest = new Choice(proxy, pool, url.host(), inSession);
    return proxy;
  }

  /** The latest request has ended with no fault that could be its proxy's. */
  public void worked() {
    if (latest != null) {
      rotation.health.worked(latest.proxy(), latest.host());
    }
  }

  /**
   * Lets the latest proxy rest if the failure may be its fault. Returns null if the page should go
   * on through another at once, without losing an attempt; else the failure that counts.
   */
  public @Nullable FetchFailure failed(FetchFailure failure) {
    Choice choice = latest;
    if (choice == null || !mayBeProxys(failure)) {
      if (failure.status() != 0) {
        worked();
      }
      return failure;
    }
    rotation.meters.proxyFailed();
    // A page that is broken, or refused everywhere, must not make a login move from proxy to proxy.
    boolean counts =
        failure.status() == 0 || (failure.status() < 500 && !failed.contains(choice.proxy()));
    if (rotation.health.failed(choice.proxy(), choice.host(), failure, counts)
        && failure.blame() == FetchFailure.Blame.WEIR) {
      LOG.warn("The other proxies take over: {}", failure.message());
    }
    if (failed.size() < choice.pool().size() + MOST_DOUBTS) {
      failed.add(choice.proxy());
      if (failure.repeatable()
          && !failed.containsAll(choice.pool())
          && (failure.byProxy() || ((counts || !choice.inSession()) && doubts++ < MOST_DOUBTS))) {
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
