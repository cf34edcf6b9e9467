package dev.weir.page.browser;

import dev.weir.page.browser.LivePage.Snapshot;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.page.browser.traffic.PageRequest;
import dev.weir.page.browser.traffic.Relevance;
import dev.weir.page.browser.traffic.RequestLog;
import dev.weir.page.browser.traffic.Traffic;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Waits until a page is ready for the next action, or for the query.
 *
 * <p>A page is ready at once if it is idle: no request is open, no timer is due soon, and the DOM
 * does not change. Many real pages are never idle. Such a page is ready once the awaited value, and
 * the requests that could change it, have been quiet for the time that a {@link Wait} gives. For
 * the tab's thread alone.
 */
final class Readiness {
  private static final Duration LONGEST_BLIND = Duration.ofMillis(250);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
  private static final long EVER = TimeUnit.DAYS.toMillis(1000);

  private final LivePage page;
  private final Traffic traffic;
  private final RequestLog log;
  private final long timeout;

  /** The endpoints that have kept a request waiting too long, and so are taken for long polls. */
  private final Set<String> givenUp = new HashSet<>();

  /** When what the latest wait was for last changed. */
  private long changedAt;

  private boolean cutOff;

  /** What was seen of a page, and the page at that moment. */
  record Observed<T>(T value, Snapshot snapshot) {}

  /** How long to wait for more, by how much is there. */
  enum Wait {
    /** Between two actions, where the next wait will catch what this one misses. */
    BRIEF(0, 300, 10_000),
    /** All that is wanted is there. */
    WHOLE(100, 2_000, 10_000),
    /** For what a page need not have. */
    OPTIONAL(500, 2_000, 10_000),
    /** Some of it is there. */
    PART(500, 5_000, 15_000),
    /** What is there looks like a placeholder, such as "Loading". */
    PLACEHOLDER(1_500, EVER, EVER),
    NOTHING(1_500, EVER, EVER);

    /** On a page that is idle, for work that cannot be seen, such as compiling a script. */
    private final long idleMillis;

    private final long busyMillis;
    private final long requestMillis;

    Wait(long idleMillis, long busyMillis, long requestMillis) {
      this.idleMillis = idleMillis;
      this.busyMillis = busyMillis;
      this.requestMillis = requestMillis;
    }
  }

  Readiness(LivePage page) {
    this.page = page;
    traffic = page.traffic;
    log = traffic.log;
    timeout = page.visit.timeout().toNanos();
  }

  /** Whether what the latest wait was for was still changing at its end. */
  boolean wasChanging() {
    return System.nanoTime() - changedAt < busy(Wait.PART);
  }

  /** Whether the last wait has ended only because the page's time was nearly over. */
  boolean wasCutOff() {
    return cutOff;
  }

  /**
   * Looks at the page until it has settled.
   *
   * @param wanted gives what is wanted of the page, which is compared with what it gave before
   * @param waits says how long to wait for more of that
   */
  <T> Observed<T> await(Function<Snapshot, T> wanted, Function<T, Wait> waits) {
    return await(wanted, waits, false);
  }

  /** As {@link #await}, but shortly before the timeout it settles for what has held still. */
  <T> Observed<T> awaitLast(Function<Snapshot, T> wanted, Function<T, Wait> waits) {
    return await(wanted, waits, true);
  }

  private <T> Observed<T> await(
      Function<Snapshot, T> wanted, Function<T, Wait> waits, boolean last) {
    Observed<T> seen = null;
    changedAt = System.nanoTime();
    long movedAt = changedAt;
    long awaitedAt = changedAt;
    while (true) {
      page.tab.inbox.waitWhile(this::isBusy, LONGEST_BLIND);
      long lookedAt = System.nanoTime();
      Snapshot snapshot = page.look();
      Duration pause = BETWEEN_LOOKS;
      if (snapshot != null) {
        T value = wanted.apply(snapshot);
        long now = System.nanoTime();
        movedAt = seen != null && snapshot.showsSameAs(seen.snapshot()) ? movedAt : now;
        changedAt = seen == null || value.equals(seen.value()) ? changedAt : now;
        seen = new Observed<>(value, snapshot);
        Wait wait = waits.apply(value);

        long readyAt = progressAt(wait) + busy(wait);
        boolean awaits = awaitsRequest(wait, readyAt) || wait.busyMillis == EVER;
        awaitedAt = awaits ? System.nanoTime() : awaitedAt;
        // The page needs a moment to go on from whatever was worth waiting for.
        if (lookedAt >= Math.max(readyAt, awaitedAt + busy(Wait.BRIEF))) {
          return seen;
        } else if (isIdle(snapshot, lookedAt, readyAt)) {
          long quiet =
              snapshot.hasUnseenWork()
                  ? Math.min(busy(wait), busy(Wait.WHOLE))
                  : within(wait.idleMillis, 4);
          pause = Duration.ofNanos(Math.max(movedAt, traffic.events.activeAt()) + quiet - now);
          if (pause.isNegative() || pause.isZero()) {
            return seen;
          }
        } else if (last && wait != Wait.NOTHING && isLastCall() && !wasChanging()) {
          cutOff = true;
          return seen;
        }
      }
      long activeAt = traffic.events.activeAt();
      page.tab.inbox.waitWhile(() -> traffic.events.activeAt() == activeAt, pause);
    }
  }

  private boolean isLastCall() {
    return page.tab.inbox.timeLeft().toNanos() < Math.min(timeout / 4, TimeUnit.SECONDS.toNanos(3));
  }

  /**
   * When the page last moved on: what is wanted has changed, or a request that could change it has
   * begun or ended. Advertisements load without end, so what is not awaited counts only for a time.
   */
  private long progressAt(Wait wait) {
    long othersUntil = changedAt + within(wait.requestMillis, 2) / 2;
    return log.all()
        .filter(
            request ->
                !request.isPoll && !request.failedUnsent() && !givenUp.contains(request.endpoint()))
        .filter(request -> Math.max(request.begunAt, request.endedAt) > changedAt)
        .mapToLong(
            request -> {
              long at = Math.max(request.begunAt, request.endedAt);
              return switch (log.dependencies.of(request)) {
                case AWAITED -> at;
                case UNKNOWN -> Math.min(at, othersUntil);
                case SLIGHT, NONE -> changedAt;
              };
            })
        .max()
        .orElse(changedAt);
  }

  /**
   * Whether a request is open that is worth waiting for. One that has outlasted the wait is given
   * up. If it is no data and not awaited, it is also aborted, since the browser may be holding back
   * the rest of the page for it.
   */
  private boolean awaitsRequest(Wait wait, long readyAt) {
    boolean awaits = false;
    for (PageRequest request : log.all().filter(this::isUnderWay).toList()) {
      Relevance relevance = log.dependencies.of(request);
      if (!isOverdue(request, relevance, wait)) {
        awaits |= request.begunAt < readyAt || relevance == Relevance.AWAITED;
      } else if (relevance == Relevance.AWAITED || request.purpose() == Purpose.DATA) {
        givenUp.add(request.endpoint());
      } else {
        traffic.abort(request);
        awaits = true;
      }
    }
    return awaits;
  }

  private boolean isOverdue(PageRequest request, Relevance relevance, Wait wait) {
    long now = System.nanoTime();
    long longest = within(wait.requestMillis, 2);
    if (relevance == Relevance.AWAITED) {
      // What the page depends on is not to blame for its wait for a slot.
      return !request.followsAction
          && request.purpose() != Purpose.PAGE
          && request.sentAt != 0
          && now - request.sentAt > longest;
    }
    boolean mayBlock =
        request.purpose() == Purpose.STYLE || (relevance == Relevance.UNKNOWN && !request.isPoll);
    return now - request.begunAt > Math.min(mayBlock ? longest : longest / 2, timeout / 2);
  }

  private boolean isUnderWay(PageRequest request) {
    return request.isOpen()
        && !givenUp.contains(request.endpoint())
        && (request.purpose() != Purpose.DATA || log.has(request, Relevance.SLIGHT));
  }

  private boolean isBusy() {
    return traffic.events.isDelivering() || log.all().anyMatch(this::isUnderWay);
  }

  /** Whether nothing was under way during the look, or is due before the wait would end anyway. */
  private boolean isIdle(Snapshot snapshot, long lookedAt, long readyAt) {
    long horizon = Math.min(readyAt - System.nanoTime(), page.tab.inbox.timeLeft().toNanos());
    return !isBusy()
        && traffic.events.activeAt() < lookedAt
        && snapshot.nextWork().toNanos() > Math.max(0, horizon);
  }

  private long busy(Wait wait) {
    return within(wait.busyMillis, 3);
  }

  /** In nanoseconds. A short timeout must leave time for the page itself, so it caps each wait. */
  private long within(long millis, int shareOfTimeout) {
    long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    return millis == EVER ? nanos : Math.min(nanos, timeout / shareOfTimeout);
  }
}
