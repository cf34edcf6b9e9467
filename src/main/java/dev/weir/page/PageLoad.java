package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.site.Site;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.frontier.pace.Slot;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.DamagedTask;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.UnexpectedFault;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.url.Growth;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The owner of one page, from its first request until its records are sent. Whatever happens on the
 * way, the page ends in {@link #finish}, once.
 *
 * <p>It moves from thread to thread, with the futures that it waits for, and only one thread works
 * on it at a time. Each of its requests takes a slot of the host, which {@link Pacing} alone frees.
 */
public final class PageLoad {
  final ActiveTask active;

  /** Those that have failed, and were not part of an outage. */
  int attempts;

  /** When it first failed since it came into memory. */
  @Nullable Long firstFailure;

  /** It has used up its attempts, and only waits to learn whether its host is down. */
  boolean exhausted;

  /**
   * The wait before its next request, which then goes first at its host; null to join the end of
   * the line.
   */
  @Nullable Duration nextWait;

  /** The slot of its latest request. */
  @Nullable Slot<Runnable> slot;

  /** Tells the scheduler that that request is on the wire. */
  Runnable onSent = () -> {};

  /** The login that its requests belong to, if its site has one. */
  @Nullable Session session;

  /** The proxies that its requests have gone through. */
  final ProxyRotation.Trials proxies = new ProxyRotation.Trials();

  /**
   * It is in the middle of something that its stored task cannot hold, so it must not leave memory.
   */
  boolean stays;

  /** Its responses that wait to enter the cache; null if there is no cache. */
  final @Nullable Captures captures;

  final PageSecrets secrets;

  /** Set if it is a request of a rendered page. */
  final @Nullable BrowserRequest fromBrowser;

  /** Gives up its place among the pages that need the browser, if it has one. */
  Runnable leaveLine = () -> {};

  /** One of its requests in the browser was answered from the cache. */
  volatile boolean usedCache;

  private final PageLoader loader;
  private PageTask task;
  private @Nullable Response response;

  PageLoad(PageLoader loader, ActiveTask active) {
    this(loader, active, null, null);
  }

  private PageLoad(
      PageLoader loader,
      ActiveTask active,
      @Nullable BrowserRequest fromBrowser,
      @Nullable PageLoad whole) {
    this.loader = loader;
    secrets =
        whole == null ? new PageSecrets(loader.settings, this) : whole.secrets.sharedWith(this);
    this.fromBrowser = fromBrowser;
    this.active = active;
    task = (PageTask) active.stored();
    attempts = task.attempts();
    captures = loader.caching == null ? null : loader.caching.captures(false);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The page's outcome goes to finish.
  void start() {
    CompletableFuture.completedFuture(this)
        .thenCompose(loader.retries::load)
        .whenComplete(this::finish);
  }

  /** Sends the page's request down the chain, and has the response read. */
  CompletableFuture<TaskRecords> attempt() {
    Paging paging = task.link().paging();
    if (paging != null && Growth.isTrap(paging.growth())) {
      String message =
          "the URL has grown with each of the links that led to it, as in a crawler trap, so the crawl stops here";
      return CompletableFuture.failedFuture(new Refusal(Reason.PAGE_LIMIT, message, 0));
    }
    if (loader.settings.files() == null && query().savesPage()) {
      return CompletableFuture.failedFuture(
          new Refusal(
              Reason.INVALID_EVENT, "as: file needs a folder; start Weir with --files DIR", 0));
    }
    if (LogoutLinks.isOne(task, loader.settings)) {
      return CompletableFuture.completedFuture(
          new PageOutput(task, loader.limits).skip("is the link to log out"));
    }
    return captures == null || loader.settings.offline() ? load() : loadThrough(captures);
  }

  private CompletableFuture<TaskRecords> load() {
    return loader.reader.inTurn(
        this,
        () ->
            new Interceptor.Chain(loader.chain, this, captures)
                .proceed(request())
                .thenCompose(this::receive));
  }

  /**
   * Where the cache has misled the page, it loads once more without it, and that costs no attempt.
   */
  private CompletableFuture<TaskRecords> loadThrough(Captures cache) {
    task = cache.begin(task);
    int failed = attempts;
    CompletableFuture<TaskRecords> outcome = load();
    return outcome
        .handle((records, thrown) -> cache.hasMisled(this, thrown))
        .thenCompose(
            misled -> {
              if (!misled) {
                return outcome;
              }
              attempts = failed;
              usedCache = false;
              cache.distrusts = true;
              return loadThrough(cache);
            });
  }

  /** A request that this page makes from the browser. */
  PageLoad part(ActiveTask request, BrowserRequest how) {
    PageLoad load = new PageLoad(loader, request, how, this);
    load.session = session;
    load.proxies.prefer(proxies);
    if (load.captures != null && captures != null) {
      load.captures.distrusts = captures.distrusts;
    }
    return load;
  }

  /** Sends the request of a {@link BrowserRequest}, once. {@link #release} must follow. */
  CompletableFuture<Response> send(Set<Integer> accepted) {
    boolean isPage = !isResource();
    return new Interceptor.Chain(
            isPage ? loader.chain.subList(1, loader.chain.size()) : loader.resourceChain,
            this,
            captures)
        .proceed(
            FetchRequest.of(
                task.url(),
                task.request(),
                task.cookies(),
                FetchRequest.Delivery.WHOLE,
                isPage,
                new FetchRequest.Statuses(accepted, Set.of())));
  }

  /** Whether it is a script, a style, a frame or data of a rendered page. */
  boolean isResource() {
    return fromBrowser != null && !fromBrowser.isPage();
  }

  /** Lets go of its response. A body that is still arriving holds its slot until then. */
  void release() {
    if (response != null) {
      response.close();
    }
    if (captures != null) {
      captures.discard();
    }
  }

  private CompletableFuture<TaskRecords> receive(Response last) {
    if (captures == null || captures.unaskedSince == null) {
      loader.retries.received(this, last);
    }
    FetchFailure failure = last.failure();
    Response.Redirect redirect = last.redirect();
    task = task.with(last.cookies()); // A refusal may set the cookie that the next attempt needs.
    boolean mayBeRefusal =
        failure != null && failure.reason() == Reason.HTTP_STATUS && hasBlockedIf();
    if (mayBeRefusal || (failure == null && redirect == null && !last.isSkipped())) {
      return loader.reader.read(this, last);
    }
    last.close();
    if (failure != null) {
      return CompletableFuture.failedFuture(new FetchException(failure));
    }
    TaskRecords records =
        redirect == null
            ? new PageOutput(task, loader.limits).skip("is no document")
            : Redirects.leave(task, redacted(Redirects.next(task, redirect)), loader.limits);
    return captures == null
        ? CompletableFuture.completedFuture(records)
        : captures.keepThen(last, records);
  }

  /** The one way in which a page ends. */
  private void finish(@Nullable TaskRecords records, @Nullable Throwable thrown) {
    try {
      release();
      Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
      if (!(cause instanceof CancellationException) && !active.isCancelled()) {
        active.finish(cause == null ? Objects.requireNonNull(records) : failure(cause));
      }
    } catch (Throwable e) {
      loader.broken.accept(e);
    }
  }

  private TaskRecords failure(Throwable cause) {
    try {
      if (cause instanceof Refusal refusal) {
        return failure(refusal.reason, refusal.getMessage(), refusal.status);
      }
      if (cause instanceof FetchException e) {
        return failure(
            e.failure().reason(),
            e.failure().message() + advice(e.failure()),
            e.failure().status());
      }
      attempts++;
      Reason reason = response == null ? Reason.BAD_RESPONSE : Reason.EXTRACT_ERROR;
      return failure(reason, UnexpectedFault.fault(cause).getMessage(), 0);
    } catch (RuntimeException | StackOverflowError e) {
      return TaskOutput.damaged(DamagedTask.of(task, e), loader.limits);
    }
  }

  TaskRecords failure(Reason reason, String message, int status) {
    PageOutput output = new PageOutput(task, loader.limits);
    output.fail(reason, secrets.redactor().of(message), status, attempts);
    return output.end();
  }

  /** A file that is too large to load whole may only need another query. */
  private String advice(FetchFailure failure) {
    String rewrite = failure.reason() == Reason.TOO_LARGE ? query().whyNotStreamed() : null;
    return rewrite == null
        ? ""
        : ". If it is XML, it can stream at any size once the query allows: " + rewrite;
  }

  /** The task as it stands, with the redirects and the progress since it was stored. */
  public PageTask task() {
    return task;
  }

  void goOnAs(PageTask next) {
    task = next;
  }

  /** Goes on where a redirect within its host leads. */
  void follow(Response.Redirect redirect) {
    task = redacted(Redirects.next(task, redirect));
  }

  /** The task after a redirect, without the secrets that the site has put into the target. */
  PageTask redacted(PageTask moved) {
    // The browser must learn the real target, and its requests are never stored.
    return fromBrowser != null
        ? moved
        : new Redactor(task.with(moved.cookies()), secrets.ofSettings(), secrets.ofJob()).of(moved);
  }

  /** The request for the page, where its redirects have led so far. */
  FetchRequest request() {
    Query query = query();
    boolean streams = task.job().shape() != Job.Shape.SINGLE && query.streams();
    return FetchRequest.of(
        task.url(),
        task.request(),
        task.cookies(),
        query.savesPage()
            ? FetchRequest.Delivery.DOWNLOAD
            : streams ? FetchRequest.Delivery.STREAM_IF_LARGE : FetchRequest.Delivery.WHOLE,
        task.pagedBy(Paging.Kind.LINK) && !query.savesPage(),
        new FetchRequest.Statuses(query.accept(), site().retryStatus()));
  }

  /**
   * Asks again for a page of the same origin that has loaded before, only to see whether it still
   * does. It follows no redirect.
   */
  CompletableFuture<Response> probe(Url page) {
    Request get = new Request("GET", task.request().headers(), null, null, null, null);
    return new Interceptor.Chain(loader.probeChain, this, null)
        .proceed(
            FetchRequest.of(
                page,
                get,
                task.cookies(),
                FetchRequest.Delivery.STREAM_IF_LARGE,
                true,
                new FetchRequest.Statuses(Set.of(), site().retryStatus())));
  }

  /** Completes when its next request could start. That request then goes first at its host. */
  CompletableFuture<Void> awaitTurn() {
    return loader.pacing.takeTurn(this, false);
  }

  /**
   * A future for a wait in which nothing is under way, so that the queue may put the page back in
   * its store. A streamed file never allows that: its progress could be stored before the items
   * that it counts.
   */
  <T> CompletableFuture<T> idle() {
    return active.waitFor(
        stays || exhausted || task.checkpoint() != null
            ? null
            : task.tried(attempts, task.deferred()));
  }

  /** Sees to it that the response is closed if the page is cancelled or ends. */
  @SuppressWarnings("FutureReturnValueIgnored") // Only a cancel completes that future.
  void hold(Response received) {
    response = received;
    active.waitFor(null).whenComplete((none, cancelled) -> received.close());
  }

  /** The settings that hold for its host at this moment. */
  Site site() {
    return loader.settings.site(task.queue());
  }

  /** Whether the address guard lets a request pass. robots.txt and probes count as redirects. */
  boolean isTrusted(FetchRequest request) {
    return (fromBrowser == null || fromBrowser.mayTrust())
        && loader
            .settings
            .trusted()
            .test(
                request.url().equals(task.url())
                    ? task
                    : task.redirected(request.url(), request.request(), request.cookies(), false));
  }

  /** Whether this status is no failure, but the end of a list whose pages are counted up. */
  boolean isPastList(int status) {
    Paging paging = task.link().paging();
    return paging != null && paging.endsAt(status);
  }

  boolean hasBlockedIf() {
    return site().blockedIf() != null || !query().blockedIf().isEmpty();
  }

  /** Fails the page at its host's pace, so that a long queue is not used up in a moment. */
  CompletableFuture<Response> refuseInTurn(Refusal refusal) {
    return loader
        .pacing
        .takeTurn(this, true)
        .thenCompose(turn -> CompletableFuture.failedFuture(refusal));
  }

  Render render() {
    return query().render(site().render());
  }

  Query query() {
    return Query.of(task.link().query());
  }

  /** Weir itself will not ask for the page. That is final, and is not counted as an attempt. */
  static final class Refusal extends RuntimeException {
    final Reason reason;
    private final int status;

    Refusal(Reason reason, String message, int status) {
      super(message, null, false, false);
      this.reason = reason;
      this.status = status;
    }

    @Override
    public String getMessage() {
      return String.valueOf(super.getMessage());
    }
  }
}
