package dev.weir.stage.frontier.pace;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The circuit breaker of one host. It tells an outage from pages that are simply broken by means of
 * a <em>probe</em>: a request for a page that has loaded before.
 *
 * <pre>
 *          three new pages fail in a row            the probe fails
 *   CLOSED -----------------------------> SUSPECT -----------------> OPEN
 *      ^                                     |                        |
 *      +------------- any answer ------------+------------------------+
 * </pre>
 *
 * <p>Unless the breaker is closed, the host gets one request at a time. While it is open, there are
 * growing gaps between them, and probes take turns with new pages, in case the probe's own page has
 * broken. A host with no page to probe with goes straight to {@code OPEN}.
 *
 * <p>A front server may go on serving the probe's page while the site behind it is down. So a run
 * of failures also opens the breaker once it is very long, or once its pages have come round the
 * queue and fail again with no page loaded in between. Only another page can then close the
 * breaker.
 *
 * <p>Times are in nanoseconds. The {@link Dispatcher}'s lock guards it.
 */
public final class Breaker {
  private static final int PAGES_IN_A_ROW = 3;

  /** So many new pages that fail in a row are an outage, whatever a probe says. */
  private static final int MOST_BROKEN_PAGES = 64;

  private static final long SHORTEST_GAP = Duration.ofMillis(250).toNanos();
  private static final long LONGEST_GAP = Duration.ofSeconds(30).toNanos();
  private static final long REMEMBERED = Duration.ofHours(1).toNanos();

  private enum State {
    CLOSED,
    SUSPECT,
    OPEN
  }

  /** What a request that has failed was for. */
  public enum Failed {
    /** A page that had not failed before. Three in a row make the host suspect. */
    NEW_PAGE,
    /** A POST or PATCH. It cannot wait for a probe, so three in a row open the breaker. */
    POST,
    /** A page that had failed before. */
    RETRY,
    /**
     * The same with status 500, which shows that the site itself has run, and says nothing more.
     */
    RETRY_OF_BROKEN_PAGE,
    /** A page that had failed in an earlier outage, and may have brought the host down again. */
    PAGE_OF_OUTAGE,
    PROBE
  }

  private final GoodPages goodPages = new GoodPages();
  private State state = State.CLOSED;

  /** The new pages that have failed since a page last got an answer. */
  private int failedInARow;

  /** The retries that have failed since three of those pages did. */
  private int retriedInARow;

  private boolean probeFailedLast;

  /** When the latest request that got an answer began. */
  private long answeredAt = HostPace.NEVER;

  /** When the first request failed, of those since the last answer. */
  private long failingSince = HostPace.NEVER;

  /** When the latest outage began. */
  private long openedAt = HostPace.NEVER;

  /** When a request last failed in that outage. */
  private long lastSeenDown = HostPace.NEVER;

  /**
   * The host has answered the request for a page, which began at {@code start}.
   *
   * @param goodPage gives that page's URL, if it has loaded and is safe to ask for again
   */
  public void answered(String origin, Supplier<@Nullable String> goodPage, long start) {
    goodPages.answered(origin, goodPage, start);
    if (start >= failingSince) {
      endRun();
    }
    probeAnswered(start);
  }

  /** The host has answered a probe that began at {@code start}. */
  public void probeAnswered(long start) {
    answeredAt = Math.max(answeredAt, start);
    // A request that was under way when the failures began says nothing about the host since.
    if (start >= failingSince) {
      state = State.CLOSED;
      failingSince = HostPace.NEVER;
    }
  }

  /**
   * A request that began at {@code start} has failed in a way that may be the host's fault. After
   * an outage of {@code longestWait}, the host counts as one that has never answered.
   */
  public void failed(Failed request, String origin, long start, long now, Duration longestWait) {
    boolean ofPastOutage = start <= lastSeenDown;
    if (state != State.OPEN && (ofPastOutage || !goodPages.hasAnswered(origin))) {
      return;
    }
    failingSince = failingSince == HostPace.NEVER ? now : failingSince;
    probeFailedLast = request == Failed.PROBE;
    if (request == Failed.NEW_PAGE || request == Failed.POST) {
      failedInARow++;
    } else if (request == Failed.RETRY && failedInARow >= PAGES_IN_A_ROW) {
      retriedInARow++;
    }
    boolean probesMislead = failedInARow >= MOST_BROKEN_PAGES || retriedInARow >= PAGES_IN_A_ROW;
    if (probesMislead) {
      goodPages.dropPages();
    }
    if (state != State.OPEN) {
      state = probesMislead ? State.OPEN : after(request, goodPage(origin) != null);
      openedAt = state == State.OPEN ? now : openedAt;
    }
    if (state == State.OPEN && now - openedAt >= longestWait.toNanos()) {
      goodPages.forget();
      state = State.CLOSED;
      endRun();
    } else if (state == State.OPEN) {
      lastSeenDown = now;
    }
  }

  private void endRun() {
    failedInARow = 0;
    retriedInARow = 0;
  }

  /** The state that follows a failure while the breaker is not open. */
  private State after(Failed request, boolean canProbe) {
    boolean third = failedInARow % PAGES_IN_A_ROW == 0;
    return switch (request) {
      case NEW_PAGE -> !third ? state : canProbe ? State.SUSPECT : State.OPEN;
      case POST -> third ? State.OPEN : state;
      case RETRY, RETRY_OF_BROKEN_PAGE -> state;
      case PAGE_OF_OUTAGE -> canProbe ? State.SUSPECT : state;
      case PROBE -> State.OPEN;
    };
  }

  /**
   * What a page of this origin should make of its failure.
   *
   * @param start when its last request began
   * @param firstFailure when it began to fail
   */
  public HostHealth health(String origin, long start, long firstFailure) {
    boolean canProbe = goodPage(origin) != null;
    HostHealth.Status status;
    if (canProbe && state != State.CLOSED && !probeFailedLast) {
      status = HostHealth.Status.PROBE_DUE;
    } else if (start <= lastSeenDown) {
      status = start <= openedAt ? HostHealth.Status.WENT_DOWN : HostHealth.Status.WAS_DOWN;
    } else if (canProbe && answeredAt < firstFailure) {
      status = HostHealth.Status.SILENT;
    } else {
      status = HostHealth.Status.UP;
    }
    return new HostHealth(status, failedInARow >= PAGES_IN_A_ROW);
  }

  /** The page to probe this origin with, if there is one. */
  public @Nullable String goodPage(String origin) {
    return goodPages.of(origin);
  }

  public boolean isOpen() {
    return state == State.OPEN;
  }

  boolean isClosed() {
    return state == State.CLOSED;
  }

  /** When the host may get its next request. */
  long readyAt() {
    return isOpen() ? lastSeenDown + gap(lastSeenDown - openedAt) : HostPace.NEVER;
  }

  /** With gaps of an eighth of its age, an outage costs an eighth more time than it lasts. */
  static long gap(long age) {
    return Math.max(SHORTEST_GAP, Math.min(LONGEST_GAP, age / 8));
  }

  /** Whether forgetting all this would change nothing. */
  boolean settled(long now) {
    return !isOpen() && now - answeredAt > REMEMBERED;
  }

  List<HostState.Origin> answering() {
    return goodPages.all();
  }

  /** 0 if there is no outage. */
  long outageSince() {
    return isOpen() ? openedAt : 0;
  }

  /**
   * Another instance may have had the host since, so what is stored comes first. Nothing is stored
   * for a queue that has run empty, as it does while its only page is on its way back to it.
   */
  void restore(HostState stored) {
    if (stored.answering().isEmpty()) {
      return;
    }
    goodPages.restore(stored.answering());
    if (stored.outageSince() != 0) {
      state = State.OPEN;
      openedAt = stored.outageSince();
    } else if (isOpen()) {
      state = State.CLOSED;
    }
  }
}
