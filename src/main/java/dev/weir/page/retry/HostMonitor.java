package dev.weir.page.retry;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailure.Blame;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Turns;
import dev.weir.stage.frontier.pace.Breaker;
import dev.weir.stage.frontier.pace.Breaker.Failed;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostHealth;
import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.job.PageTask;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the hosts' {@link Breaker}s what the requests of pages have met, and asks them how their
 * hosts stand. Thread-safe.
 */
public final class HostMonitor {
  private static final Logger LOG = LoggerFactory.getLogger(HostMonitor.class);
  private static final long BETWEEN_WARNINGS = Duration.ofMinutes(1).toNanos();
  private static final int LONGEST_GOOD_PAGE = 500;

  private final Dispatcher dispatcher;
  private final Duration outageWait;
  private final LongSupplier clock;
  private final AtomicLong warnAt = new AtomicLong(Long.MIN_VALUE);
  private final CompletableFuture<String> stuck = new CompletableFuture<>();

  /** Until a disk has failed, pages need not take their host's lock to say that it works. */
  private volatile boolean diskHasFailed;

  /** With an {@code outageWait} of zero, no failure is waited out. */
  public HostMonitor(Dispatcher dispatcher, Duration outageWait) {
    this.dispatcher = dispatcher;
    this.outageWait = outageWait;
    clock = dispatcher.clock();
  }

  /** Completes with the cause once trouble on Weir's own side has lasted for the outage wait. */
  public CompletableFuture<String> stuck() {
    return stuck;
  }

  /** The host of the page that takes these turns. */
  public Host hostOf(Turns turns) {
    return new Host(turns);
  }

  /** One page's view of its host. It belongs to the thread that works on the page. */
  public final class Host {
    private final Turns turns;

    /**
     * When the page first failed since it came into memory, and when its last failed request began.
     */
    private long firstFailure = Long.MAX_VALUE;

    private long failedStart;

    private Host(Turns turns) {
      this.turns = turns;
    }

    /**
     * Takes note of the response that ends a page's redirects. A failure goes to {@link #failed}.
     */
    public void received(PageTask task, Response response) {
      Response.Redirect redirect = response.redirect();
      // A front server may go on redirecting to its own host while all pages behind it are down.
      if (response.url().isFile()
          || (redirect != null && redirect.target().host().equals(task.queue()))) {
        return;
      }
      dispatcher.scheduler().responsive(turns.host());
      if (response.failure() == null) {
        answered(task, () -> redirect == null ? goodPage(task) : null);
      }
    }

    /** The page has been dealt with to its end, so the disk works. */
    public void diskWorks() {
      if (diskHasFailed && change(pace -> pace.localFaults().end())) {
        turns.paceChanged();
        dispatcher.startReady();
      }
    }

    /** The site has sent a challenge in place of the page, which slows it down as a 429 does. */
    public void challenged(FetchFailure failure) {
      dispatcher.scheduler().slowDown(turns.host(), failure.retryAfter());
    }

    /** Takes note of a failure on Weir's own side, and says whether the page waits for its end. */
    public boolean waitsOut(FetchFailure failure) {
      if (failure.blame() != Blame.WEIR || !failure.repeatable() || outageWait.isZero()) {
        return false;
      }
      long now = clock.getAsLong();
      long due = warnAt.get();
      if (now >= due && warnAt.compareAndSet(due, now + BETWEEN_WARNINGS)) {
        LOG.warn("Pages are waiting, because {}", failure.message());
      }
      boolean disk = failure.isOfDisk();
      if (disk) {
        diskHasFailed = true;
      }
      if (change(pace -> pace.localFaults().failed(now, disk)).compareTo(outageWait) >= 0) {
        stuck.complete(failure.message());
      }
      return true;
    }

    /** Takes note of any other failure of the page. */
    public void failed(PageTask task, FetchFailure failure) {
      if (mayBeOutage(failure)) {
        failedStart = turns.startedAt().orElseGet(clock);
        firstFailure = Math.min(firstFailure, clock.getAsLong());
        failed(task, kind(task, failure), failedStart);
      } else if (isAnswer(failure)) {
        answered(task, () -> null);
      } else {
        change(pace -> pace.localFaults().end());
      }
    }

    /** Takes note of how a probe has ended: with this failure, or with none. */
    public void probed(PageTask task, @Nullable FetchFailure failure) {
      long start = turns.startedAt().orElseThrow();
      if (failure != null && mayBeOutage(failure)) {
        failed(task, Failed.PROBE, start);
      } else if (failure == null || !waitsOut(failure)) {
        answered(start, breaker -> breaker.probeAnswered(start));
      }
    }

    /** How the host stands for the failure that {@link #failed} was last told of. */
    public HostHealth health(PageTask task, FetchFailure failure) {
      return mayBeOutage(failure)
          ? change(pace -> pace.breaker().health(task.url().origin(), failedStart, firstFailure))
          : HostHealth.UP;
    }

    /** A page of this page's origin that has loaded before, if one is known. */
    public Optional<Url> probeTarget(PageTask task) {
      String origin = task.url().origin();
      return change(pace -> Optional.ofNullable(pace.breaker().goodPage(origin))).map(Url::parse);
    }

    private void failed(PageTask task, Failed request, long start) {
      String origin = task.url().origin();
      change(
          pace -> {
            // The clock is read under the lock, so that no request starts in between.
            pace.breaker().failed(request, origin, start, clock.getAsLong(), outageWait);
            return pace.localFaults().end();
          });
    }

    private void answered(PageTask task, Supplier<@Nullable String> goodPage) {
      long start = turns.startedAt().orElseGet(clock);
      answered(start, breaker -> breaker.answered(task.url().origin(), goodPage, start));
    }

    private void answered(long start, Consumer<Breaker> report) {
      boolean endsOutage =
          change(
              pace -> {
                boolean wasOpen = pace.breaker().isOpen();
                report.accept(pace.breaker());
                pace.localFaults().answered(start);
                return wasOpen && !pace.breaker().isOpen();
              });
      if (endsOutage) {
        turns.paceChanged();
      }
    }

    private <R> R change(Function<HostPace<Runnable>, R> use) {
      return dispatcher.scheduler().ask(turns.host(), use);
    }
  }

  private static Failed kind(PageTask task, FetchFailure failure) {
    if (!failure.repeatable()) {
      return Failed.POST;
    } else if (task.outages() > 0) {
      return Failed.PAGE_OF_OUTAGE;
    } else if (task.attempts() == 0) {
      return Failed.NEW_PAGE;
    }
    return failure.status() == 500 ? Failed.RETRY_OF_BROKEN_PAGE : Failed.RETRY;
  }

  private boolean mayBeOutage(FetchFailure failure) {
    return failure.blame() == Blame.SERVER && !isAnswer(failure) && !outageWait.isZero();
  }

  /** A host that sends a 404, a challenge or a page that fails in the browser is up. */
  private static boolean isAnswer(FetchFailure failure) {
    return failure.reason() == Reason.CHALLENGE
        || failure.blame() == Blame.BROWSER
        || (failure.blame() == Blame.PAGE && failure.status() != 0);
  }

  /** The page's URL, if asking for it again could do no harm. */
  private static @Nullable String goodPage(PageTask task) {
    String url = task.url().shown();
    boolean harmless = task.request().method().equals("GET") && !task.request().hasBody();
    // Without its secret, the URL would be another page's.
    return harmless && url.length() <= LONGEST_GOOD_PAGE && !url.contains(Url.REDACTED)
        ? url
        : null;
  }
}
