package dev.weir.page.call;

import dev.weir.fetch.http.FetchRequest;
import dev.weir.page.proxy.PageProxies;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.url.Url;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an interceptor may know of the page that makes a request, and the page's turns, proxies and
 * use of the cache. The page's task is out of reach: what a request has met goes back up in a
 * {@link Fetched} or an exception, and the page's owner decides what follows.
 */
public final class Caller {
  private final WorkSettings settings;
  private final PageTask task;
  private final Turns turns;
  private final PageProxies proxies;
  private final CacheUse cache;
  private final @Nullable BrowserRequest browser;

  /** The secrets that the page's requests have carried. It is its own lock. */
  private final Set<Secret> sent;

  /** For a page that has made no request yet. */
  public Caller(WorkSettings settings, PageTask task, Turns turns, PageProxies proxies) {
    this(settings, task, turns, proxies, new CacheUse(false), null, new LinkedHashSet<>(0));
  }

  private Caller(
      WorkSettings settings,
      PageTask task,
      Turns turns,
      PageProxies proxies,
      CacheUse cache,
      @Nullable BrowserRequest browser,
      Set<Secret> sent) {
    this.settings = settings;
    this.task = task;
    this.turns = turns;
    this.proxies = proxies;
    this.cache = cache;
    this.browser = browser;
    this.sent = sent;
  }

  /** The same page, once it has been redirected or begins another attempt. */
  public Caller at(PageTask now, CacheUse use) {
    return new Caller(settings, now, turns, proxies, use, browser, sent);
  }

  /** The same page, for one of the requests that it makes from the browser. */
  public Caller fromBrowser(BrowserRequest request, Turns itsTurns) {
    PageProxies itsProxies = proxies.forBrowser(site(task.url()).proxies());
    return new Caller(settings, task, itsTurns, itsProxies, cache, request, sent);
  }

  public Job job() {
    return task.job();
  }

  /** What was asked for, before any redirect. */
  public Link link() {
    return browser == null ? task.link() : browser.link();
  }

  /** Where the redirects that the page has taken over have led. */
  public Url url() {
    return browser == null ? task.url() : browser.link().url();
  }

  /** The page that links or refreshes to this one. The browser sends a Referer of its own. */
  public @Nullable Url referrer() {
    return browser == null ? task.referrer() : null;
  }

  /** Whether a temporary redirect has led to {@link #url}, perhaps from another host. */
  public boolean cameByTemporaryRedirect() {
    return browser == null && task.hop() != null && task.hop().temporary();
  }

  /** Whether this status is no failure, but the end of a list whose pages are counted up. */
  public boolean isPastList(int status) {
    Paging paging = link().paging();
    return paging != null && paging.endsAt(status);
  }

  public Site site(Url url) {
    return settings.site(url.host());
  }

  /** Whether the address guard lets a request pass. Any but the page's own counts as a redirect. */
  public boolean isTrusted(FetchRequest request) {
    if (browser == null && request.url().equals(task.url())) {
      return settings.trusted().test(task);
    }
    PageTask there = task.redirected(request.url(), request.request(), request.cookies(), false);
    return (browser == null || browser.mayTrust()) && settings.trusted().test(there);
  }

  public PageSecrets secrets(@Nullable Session session) {
    return new PageSecrets(settings, this, task, session, sent);
  }

  public Turns turns() {
    return turns;
  }

  public PageProxies proxies() {
    return proxies;
  }

  public CacheUse cache() {
    return cache;
  }

  /** Set if the request comes from the browser. */
  public @Nullable BrowserRequest browser() {
    return browser;
  }
}
