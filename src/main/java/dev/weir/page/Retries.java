package dev.weir.page;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailure.Blame;
import dev.weir.fetch.http.Response;
import dev.weir.page.runtime.Meters;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.recipe.query.LinkFilter;
import dev.weir.stage.frontier.pace.Availability;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.PageTask.Onset;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats a page's attempt until it succeeds or has to fail. A failure is followed by another
 * attempt after a back-off, by a wait for the end of an outage, or by nothing. It never blocks.
 */
public final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final long FIRST_MILLIS = 500;
  private static final long LONGEST_MILLIS = 30_000;
  private static final long BETWEEN_WARNINGS = Duration.ofMinutes(1).toNanos();
  private static final int LONGEST_GOOD_PAGE = 500;
  private static final int OUTAGES_FORGIVEN = 2;
  private static final int CATCHES_FORGIVEN_PER_SLOT = 5;

  final ProxyRotation proxies;
  final LongSupplier clock;
  private final WorkSettings settings;
  private final Dispatcher dispatcher;
  private final RecordLimits limits;
  private final Meters meters;

  private final Random jitter;
  private final AtomicLong warnAt = new AtomicLong(Long.MIN_VALUE);
  private final CompletableFuture<String> stuck = new CompletableFuture<>();

  /** Until a disk has failed, pages need not take the scheduler's lock to say that it works. */
  private volatile boolean diskHasFailed;

  public Retries(
      WorkSettings settings,
      Dispatcher dispatcher,
      RecordLimits limits,
      Meters meters,
      LongSupplier clock,
      Random jitter) {
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.limits = limits;
    this.meters = meters;
    this.clock = clock;
    this.jitter = jitter;
    proxies = new ProxyRotation(settings, meters, clock);
  }

  /** Completes with the cause once trouble on Weir's own side has lasted for the outage wait. */
  public CompletableFuture<String> stuck() {
    return stuck;
  }

  /** Gives the page's last records, or fails with the exception of its last attempt. */
  CompletableFuture<TaskRecords> load(PageLoad page) {
    if (!makesAPoorProbe(page) || settings.offline()) {
      return attempt(page);
    }
    return page.awaitTurn()
        .thenCompose(
            turn -> {
              Url good = makesAPoorProbe(page) ? goodPage(page) : null;
              return good == null ? attempt(page) : probe(page, good, () -> load(page));
            });
  }

  /** A page that has failed in this outage before may simply be broken. */
  private boolean makesAPoorProbe(PageLoad page) {
    return page.task().deferred() && host(page, Availability::inOutage);
  }

  private CompletableFuture<TaskRecords> attempt(PageLoad page) {
    if (page.task().hop() != null && LinkFilter.excepts(page.task().link(), page.task().url())) {
      return CompletableFuture.completedFuture(Extraction.excepted(page, limits));
    }
    return page.attempt()
        .thenApply(
            records -> {
              proxies.worked(page);
              if (diskHasFailed && host(page, Availability::stored)) {
                page.active.paceChanged();
                dispatcher.startReady();
              }
              return records;
            })
        .exceptionallyCompose(
            thrown -> {
              FetchFailure failure =
                  page.active.isCancelled() ? null : FetchException.failureOf(thrown);
              return failure == null
                  ? CompletableFuture.failedFuture(thrown)
                  : after(page, failure);
            });
  }

  private CompletableFuture<TaskRecords> after(PageLoad page, FetchFailure met) {
    Captures captures = page.captures;
    if (captures != null && (captures.replayed || page.usedCache)) {
      page.usedCache = false;
      // A stored response says nothing of the host now, so it costs no attempt and no pause.
      captures.distrusts = true;
      captures.next();
      return settings.offline() || !met.repeatable() || page.isPastList(met.status())
          ? CompletableFuture.failedFuture(new FetchException(met))
          : load(page);
    }
    boolean challenged = met.reason() == Reason.CHALLENGE;
    if (challenged) {
      dispatcher.tell(scheduler -> scheduler.slowDown(page.active.host(), met.retryAfter()));
    }
    FetchFailure failure = proxies.failed(page, met);
    if (failure == null) {
      return again(page, Duration.ZERO, () -> load(page));
    }
    if (failure.blame() == Blame.WEIR && failure.repeatable() && !settings.outageWait().isZero()) {
      noteOwnTrouble(page, failure);
      return again(page, Duration.ZERO, () -> load(page));
    }
    // A host that challenges, or whose page fails in the browser, is up: there is no outage to wait
    // out.
    boolean isUp = challenged || failure.blame() == Blame.BROWSER;
    if (isUp || (failure.blame() == Blame.PAGE && failure.status() != 0)) {
      answered(page, false);
    }
    if (isUp) {
      return page.attempts++ < page.site().retries() && failure.retry()
          ? again(page, backOff(page), () -> load(page))
          : CompletableFuture.failedFuture(new FetchException(failure));
    }
    forgiveOutage(page);
    boolean outage =
        failure.blame() == Blame.SERVER
            ? hostFailed(page)
            : host(page, Availability::failedByItself);
    if (bringsHostDown(page)) {
      page.attempts++;
      return CompletableFuture.failedFuture(new FetchException(failure));
    }
    if (outage && failure.repeatable()) {
      return defer(page);
    }
    if (++page.attempts <= page.site().retries() && failure.retry()) {
      return again(page, backOff(page), () -> load(page));
    }
    // A host that says when to come back is known to be up.
    boolean mayBeDown = failure.retry() && failure.retryAfter() == null;
    if (mayBeDown && !settings.outageWait().isZero() && doubt(page) != null) {
      page.exhausted = true;
      page.nextWait = null;
      return page.awaitTurn().thenCompose(turn -> failIfHostIsUp(page, failure));
    }
    return CompletableFuture.failedFuture(new FetchException(failure));
  }

  /**
   * Such a page would otherwise be sent for ever. One that crashes its host is the first to fail.
   * One that hangs it is not, and looks like the pages beside it. The more of those, the more proof
   * that takes.
   */
  private static boolean bringsHostDown(PageLoad page) {
    PageTask task = page.task();
    return (task.onset() == Onset.FIRST && task.outages() >= OUTAGES_FORGIVEN)
        || (task.onset() != null
            && task.caught() / CATCHES_FORGIVEN_PER_SLOT >= page.site().perHost());
  }

  private Duration backOff(PageLoad page) {
    long millis = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(page.attempts - 1, 10));
    return Duration.ofMillis(millis / 2 + jitter.nextLong(millis));
  }

  /**
   * A page that has no attempts left fails once its host is known to be up. A probe finds that out.
   */
  private CompletableFuture<TaskRecords> failIfHostIsUp(PageLoad page, FetchFailure failure) {
    if (forgiveOutage(page)) {
      return load(page);
    }
    Url good = doubt(page);
    return good == null
        ? CompletableFuture.failedFuture(new FetchException(failure))
        : probe(page, good, () -> failIfHostIsUp(page, failure));
  }

  /**
   * Asks for a page that has loaded before. If that fails too, the host is down, and this page
   * waits.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The last line unwraps the inner future.
  private CompletableFuture<TaskRecords> probe(
      PageLoad page, Url good, Supplier<CompletableFuture<TaskRecords>> otherwise) {
    return page.probe(good)
        .handle(
            (response, thrown) -> {
              if (response != null) {
                response.close();
              }
              FetchFailure failure = Response.failureOf(response, thrown);
              if (response == null && failure == null) {
                return CompletableFuture.<TaskRecords>failedFuture(thrown);
              } else if (failure == null || failure.blame() == Blame.PAGE) {
                answered(page, false);
              } else if (failure.blame() == Blame.WEIR) {
                noteOwnTrouble(page, failure);
              } else if (goodPage(page) != null
                  && host(
                      page,
                      host ->
                          host.goodPageFailed(
                              startOf(page), clock.getAsLong(), settings.outageWait()))) {
                return defer(page);
              }
              return again(page, Duration.ZERO, otherwise);
            })
        .thenCompose(next -> next);
  }

  /** Takes note of the response that ends a page's chain of redirects. */
  void received(PageLoad page, Response response) {
    Response.Redirect redirect = response.redirect();
    // A front server may go on redirecting to its own host while all the pages behind it are down.
    if (response.url().isFile()
        || (redirect != null && redirect.target().host().equals(page.task().queue()))) {
      return;
    }
    dispatcher.tell(scheduler -> scheduler.responsive(page.active.host()));
    if (response.failure() == null) {
      answered(page, redirect == null);
    }
  }

  private void answered(PageLoad page, boolean loaded) {
    PageTask task = page.task();
    boolean harmless = loaded && task.request().method().equals("GET") && !task.request().hasBody();
    Supplier<@Nullable String> good =
        () -> {
          String url = task.url().shown();
          // Without its secret, the URL would be another page's.
          return harmless && url.length() <= LONGEST_GOOD_PAGE && !url.contains(Url.REDACTED)
              ? url
              : null;
        };
    long start = Objects.requireNonNull(page.slot).startedAt();
    if (host(page, host -> host.answered(task.url().origin(), good, start))) {
      page.active.paceChanged();
    }
  }

  /** Takes note of a failure that may be the host's, and returns whether that is in an outage. */
  private boolean hostFailed(PageLoad page) {
    long start = startOf(page);
    boolean newPage = page.attempts == 0 && !page.task().deferred();
    return host(
        page,
        host -> {
          // Read under the lock, so that no request starts between this time and the outage.
          long now = clock.getAsLong();
          page.firstFailure = Objects.requireNonNullElse(page.firstFailure, now);
          boolean first = host.failsFirst(start);
          boolean outage =
              host.failed(page.task().url().origin(), newPage, start, now, settings.outageWait());
          if (host.wasAtOnset(start)) {
            page.goOnAs(page.task().failedAt(first ? Onset.FIRST : Onset.UNDER_WAY));
          }
          return outage;
        });
  }

  private long startOf(PageLoad page) {
    return page.slot == null ? clock.getAsLong() : page.slot.startedAt();
  }

  /**
   * Gives the page its attempts back if its failures have turned out to be the start of an outage.
   */
  private boolean forgiveOutage(PageLoad page) {
    Long first = page.firstFailure;
    if (first == null || !host(page, host -> host.wasOutage(first))) {
      return false;
    }
    page.attempts = 0;
    page.firstFailure = null;
    page.exhausted = false;
    page.goOnAs(page.task().afterOutage());
    return true;
  }

  /** The page to probe with, if the host has not answered since this page began to fail. */
  private @Nullable Url doubt(PageLoad page) {
    Long first = page.firstFailure;
    return first == null || host(page, host -> host.answeredSince(first)) ? null : goodPage(page);
  }

  private @Nullable Url goodPage(PageLoad page) {
    return host(page, host -> Optional.ofNullable(host.goodPage(page.task().url().origin())))
        .map(Url::parse)
        .orElse(null);
  }

  /**
   * Sends the page to the end of its queue, with all its attempts, so that the next probe is
   * another page.
   */
  private CompletableFuture<TaskRecords> defer(PageLoad page) {
    PageTask task = page.task().afterOutage();
    meters.retried();
    return CompletableFuture.completedFuture(
        new TaskOutput(task, task.cookies(), limits).handOn(task.tried(0, true)));
  }

  /** Whether the host has sent a body, and Weir had nowhere to put it. */
  static boolean isUnstored(FetchFailure failure) {
    return failure.blame() == Blame.WEIR && failure.reason() == Reason.TOO_LARGE;
  }

  private void noteOwnTrouble(PageLoad page, FetchFailure failure) {
    long now = clock.getAsLong();
    long due = warnAt.get();
    if (now >= due && warnAt.compareAndSet(due, now + BETWEEN_WARNINGS)) {
      LOG.warn("Pages are waiting, because {}", failure.message());
    }
    boolean unstored = isUnstored(failure);
    if (unstored) {
      diskHasFailed = true;
    }
    if (host(page, host -> host.ownTrouble(now, unstored)).compareTo(settings.outageWait()) >= 0) {
      stuck.complete(failure.message());
    }
  }

  private CompletableFuture<TaskRecords> again(
      PageLoad page, Duration wait, Supplier<CompletableFuture<TaskRecords>> next) {
    meters.retried();
    page.nextWait = wait;
    // It waits outside the chain, where it could hold up the pages that share its robots.txt.
    CompletableFuture<TaskRecords> result =
        wait.isZero() ? next.get() : page.awaitTurn().thenCompose(turn -> next.get());
    page.active.paceChanged();
    return result;
  }

  private <R> R host(PageLoad page, Function<Availability, R> use) {
    return dispatcher.ask(scheduler -> scheduler.availability(page.active.host(), use));
  }
}
