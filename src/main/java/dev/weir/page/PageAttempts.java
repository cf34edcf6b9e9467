package dev.weir.page;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.CacheUse;
import dev.weir.page.call.Call;
import dev.weir.page.call.Caller;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Redactor;
import dev.weir.page.call.Redirects;
import dev.weir.page.call.SessionLapse;
import dev.weir.page.chain.Caching;
import dev.weir.page.login.LogoutLinks;
import dev.weir.page.read.LoadedPage;
import dev.weir.page.read.PageOutput;
import dev.weir.page.read.PageReader;
import dev.weir.page.read.PageRedirects;
import dev.weir.page.retry.HostMonitor;
import dev.weir.page.retry.Tries;
import dev.weir.page.runtime.WorkContext;
import dev.weir.page.site.Site;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.StreamCheckpoint;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.url.CrawlerTrap;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes the attempts of one {@link PageLoad}: it sends the request, follows the redirects within
 * the host, and has the response read. It alone changes the page's task, as redirects, cookies and
 * progress come in, and it owns the response with its pending cache entries.
 */
final class PageAttempts implements AutoCloseable {
  private final PageLoader.Parts parts;
  private final WorkContext work;
  private final ActiveTask active;
  private final HostMonitor.Host host;
  private Caller caller;
  private PageTask task;

  /** The redirects that the task has taken over. They enter the cache if the page is accepted. */
  private List<Fetched> redirects = List.of();

  /** The task as it stood before the first of those that came from the cache. */
  private @Nullable PageTask beforeStoredRedirect;

  private @Nullable Fetched last;

  PageAttempts(PageLoader.Parts parts, ActiveTask active, Caller caller, HostMonitor.Host host) {
    this.parts = parts;
    work = parts.work();
    this.active = active;
    this.caller = caller;
    this.host = host;
    task = (PageTask) active.stored();
    caller.turns().standsAt(task);
  }

  /** The task as it stands, with the redirects and the progress since it was stored. */
  PageTask task() {
    return task;
  }

  void hasTried(Tries tries) {
    goOnAs(task.tried(tries.attempts(), tries.outages()));
  }

  /**
   * Gives the page's last records, or fails with a {@link FetchException} or a {@link
   * PermanentFailure}.
   */
  CompletableFuture<TaskRecords> attempt() {
    Paging paging = task.link().paging();
    if (PageRedirects.isExcepted(task)) {
      return completedFuture(PageRedirects.excepted(task, redactor(), work.limits()));
    } else if (paging != null && CrawlerTrap.isTrap(paging.growth())) {
      String message =
          "the URL has grown with each of the links that led to it, as in a crawler trap, so the crawl stops here";
      return failedFuture(new PermanentFailure(Reason.PAGE_LIMIT, message));
    } else if (work.settings().files() == null && query().savesPage()) {
      String message = "as: file needs a folder; start Weir with " + Flag.FILES + " DIR";
      return failedFuture(new PermanentFailure(Reason.INVALID_EVENT, message));
    } else if (LogoutLinks.isOne(task, work.settings())) {
      return completedFuture(new PageOutput(task, work.limits()).skip("is the link to log out"));
    }
    return inSession(caller.cache().isBypassed(), 1);
  }

  /** A rendered page that has lost its session is loaded again, and that costs no attempt. */
  private CompletableFuture<TaskRecords> inSession(boolean bypassCache, int sessions) {
    return load(bypassCache)
        .exceptionallyCompose(
            thrown -> {
              if (!SessionLapse.isCauseOf(thrown)) {
                return failedFuture(thrown);
              } else if (sessions < SessionLapse.MOST_SESSIONS && task.request().isRepeatable()) {
                return inSession(true, sessions + 1);
              }
              return failedFuture(
                  new PermanentFailure(
                      Reason.LOGIN_FAILED,
                      "the login's session ended before the page was ready",
                      0,
                      true));
            });
  }

  private CompletableFuture<TaskRecords> load(boolean bypassCache) {
    close();
    caller = caller.at(task, new CacheUse(bypassCache));
    CompletableFuture<TaskRecords> outcome =
        parts
            .reader()
            .inTurn(
                task,
                caller.turns(),
                reader ->
                    Redirects.follow(call(), parts.chain(), this::follow)
                        .thenCompose(fetched -> receive(fetched, reader)));
    return work.settings().cache() == null
        ? outcome
        : outcome
            .handle((records, thrown) -> thrown)
            .thenCompose(thrown -> checkCache(outcome, thrown));
  }

  /**
   * A stored response says nothing of the site as it is now. So an attempt that has gone wrong with
   * one is made again without the cache, and costs nothing.
   */
  private CompletableFuture<TaskRecords> checkCache(
      CompletableFuture<TaskRecords> outcome, @Nullable Throwable thrown) {
    boolean replayed = caller.cache().hasReplayed();
    boolean mayAsk = !work.settings().offline() && !caller.cache().isBypassed();
    FetchFailure failure = active.isCancelled() ? null : FetchException.failureOf(thrown);
    if (failure != null && replayed) {
      return mayAsk && failure.repeatable() && !caller.isPastList(failure.status())
          ? loadWithoutCache()
          : failedFuture(
              new PermanentFailure(failure.reason(), failure.message(), failure.status(), false));
    } else if (thrown != null) {
      return thrown.getCause() instanceof Caching.StaleRedirect ? loadWithoutCache() : outcome;
    }
    boolean refused = !caller.cache().wasAccepted();
    boolean mayRepeat = task.checkpoint() == null && task.request().isRepeatable();
    return refused && mayAsk && mayRepeat && (replayed || beforeStoredRedirect != null)
        ? loadWithoutCache()
        : outcome;
  }

  private CompletableFuture<TaskRecords> loadWithoutCache() {
    if (beforeStoredRedirect != null) {
      goOnAs(beforeStoredRedirect.tried(task.attempts(), task.outages()));
      beforeStoredRedirect = null;
      redirects = List.of();
    }
    return load(true);
  }

  /** The request for the page, where its redirects have led so far. */
  private Call call() {
    Query query = query();
    boolean streams =
        query.entry() != null || (task.job().shape() != Job.Shape.SINGLE && query.streams());
    FetchRequest request =
        FetchRequest.of(
            task.url(),
            task.request(),
            task.cookies(),
            query.savesPage()
                ? FetchRequest.Delivery.DOWNLOAD
                : streams ? FetchRequest.Delivery.STREAM_IF_LARGE : FetchRequest.Delivery.WHOLE,
            task.pagedBy(Paging.Kind.LINK) && !query.savesPage(),
            new FetchRequest.Statuses(query.accept(), site().retryStatus()));
    return new Call(request, Call.Purpose.PAGE, caller, null, redirects);
  }

  /**
   * Follows a redirect within the page's host. With any other the page leaves: another host has its
   * own queue, perhaps on another instance, and a crawl must first check that the target is new.
   */
  private @Nullable Call follow(Call call, Fetched redirect) {
    Url target = Objects.requireNonNull(redirect.response().redirect()).target();
    Redirects.checkLimit(task.redirects(), redirect.response());
    if (PageRedirects.isCrawled(task)
        || !target.host().equals(task.queue())
        || LinkFilter.excepts(task.link(), target)) {
      return null;
    }
    takeOver(redirect);
    return call();
  }

  private void takeOver(Fetched redirect) {
    if (!redirect.wasAsked() && beforeStoredRedirect == null) {
      beforeStoredRedirect = task;
    }
    if (!redirect.cached().equals(Fetched.Cached.NO)) {
      caller.turns().pin(); // The task cannot hold a cache entry, or say that one was used.
    }
    last = redirect;
    redirects = redirect.withRedirects();
    goOnAs(after(redirect).tried(task.attempts(), task.outages()));
  }

  /** The task as it may be stored after a redirect. */
  private PageTask after(Fetched redirect) {
    Response.Redirect to = Objects.requireNonNull(redirect.response().redirect());
    // The headers that were sent include those of the settings, which must not be stored.
    Request request = to.request().withHeaders(task.request().headers());
    PageTask moved = task.redirected(to.target(), request, to.cookies(), to.temporary());
    return caller.secrets(redirect.session()).redacted(moved);
  }

  private CompletableFuture<TaskRecords> receive(Fetched arrived, PageReader reader) {
    Fetched fetched = takeOverRedirectsOfLogin(arrived);
    Response response = fetched.response();
    last = fetched;
    if (fetched.wasAsked()) {
      host.received(task, response);
    }
    goOnAs(
        task.with(response.cookies())); // A refusal may set a cookie that the next attempt needs.
    FetchFailure failure = response.failure();
    boolean redirected = response.redirect() != null;
    boolean isRead =
        failure == null
            ? !redirected && !response.isSkipped()
            : failure.reason() == Reason.HTTP_STATUS && LoadedPage.hasBlockedIf(site(), query());
    if (isRead) {
      return reader.read(new LoadedPage(task, caller, fetched, parts.chain(), this::deliver));
    }
    response.close();
    if (failure != null) {
      return failedFuture(new FetchException(failure));
    }
    TaskRecords records =
        redirected
            ? PageRedirects.leave(task, after(fetched), work.limits())
            : new PageOutput(task, work.limits()).skip("is no document");
    caller.cache().noteAccepted();
    return fetched.keepOn(work.background()).thenApply(kept -> records);
  }

  /**
   * On a site with a login, the chain has followed the redirects, to see that they do not end at
   * the login form. A crawl must first check that their end is new to it, and then loads it again.
   */
  private Fetched takeOverRedirectsOfLogin(Fetched fetched) {
    List<Fetched> all = fetched.redirects();
    if (all.size() > redirects.size() && PageRedirects.isCrawled(task)) {
      fetched.close();
      Fetched redirect = all.get(all.size() - 1);
      Redirects.checkLimit(task.redirects(), redirect.response());
      return redirect;
    }
    all.subList(redirects.size(), all.size()).forEach(this::takeOver);
    return fetched;
  }

  /** Sends some items of a streamed file. */
  private void deliver(TaskRecords items, StreamCheckpoint reached) {
    goOnAs(task.at(reached));
    // A redirect may have led to a URL that expires, so the stored task starts from its own again.
    active.advance(items, ((PageTask) active.stored()).at(reached));
  }

  /** Asks for a page of the same origin, and gives its failure, or null. It follows no redirect. */
  CompletableFuture<@Nullable FetchFailure> probe(Url page) {
    FetchRequest request =
        FetchRequest.of(
            page,
            Request.GET.withHeaders(task.request().headers()),
            task.cookies(),
            FetchRequest.Delivery.STREAM_IF_LARGE,
            true,
            new FetchRequest.Statuses(Set.of(), site().retryStatus()));
    return parts
        .chain()
        .proceed(new Call(request, Call.Purpose.PROBE, caller, null, List.of()))
        .thenApply(
            fetched -> {
              fetched.close();
              return fetched.response().failure();
            })
        .exceptionallyCompose(
            thrown -> {
              FetchFailure failure = FetchException.failureOf(thrown);
              return failure == null ? failedFuture(thrown) : completedFuture(failure);
            });
  }

  @SuppressWarnings("ReferenceEquality") // A task that has not changed is the same object.
  private void goOnAs(PageTask next) {
    if (next != task) {
      task = next;
      caller = caller.at(next, caller.cache());
      caller.turns().standsAt(next);
    }
  }

  boolean hasResponse() {
    return last != null;
  }

  /** Takes the page's secrets out of a message. */
  Redactor redactor() {
    return caller.secrets(last == null ? null : last.session()).redactor();
  }

  /** Lets go of the response, and drops its cache entry unless that has been kept. */
  @Override
  public void close() {
    if (last != null) {
      last.close();
    }
    caller.turns().release();
  }

  private Site site() {
    return caller.site(task.url());
  }

  private Query query() {
    return Query.of(task.link().query());
  }
}
