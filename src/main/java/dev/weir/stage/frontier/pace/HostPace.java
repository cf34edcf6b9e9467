package dev.weir.stage.frontier.pace;

import dev.weir.event.Priority;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One host in a {@link HostScheduler}: its waiting work and its pace. Times are in nanoseconds. Its
 * lock guards it, with its lanes and slots.
 */
public final class HostPace<T> {
  static final long NEVER = Long.MIN_VALUE / 4;
  private static final long LEAST_SLOWDOWN = Duration.ofMillis(250).toNanos();
  private static final long MOST_SLOWDOWN = Duration.ofSeconds(5).toNanos();
  private static final long NO_SLOWDOWN = Duration.ofMillis(5).toNanos();
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
  private static final long RATE_PERIOD = Duration.ofMillis(125).toNanos();
  private static final int LONGEST_LOOKAHEAD = 2048;
  private static final int MOST_BACKING_OFF = 256;

  final Object lock = new Object();
  final String host;
  final long serial;
  final WaitingSlots<T> waiting = new WaitingSlots<>();

  /** The requests of rendered pages for their scripts and data, which take no delay. */
  final Deque<Slot<T>> resources = new ArrayDeque<>(0);

  private final Breaker breaker = new Breaker();
  private final LocalFaults localFaults = new LocalFaults();

  /**
   * How many have it open: its queue, and the requests of rendered pages. For {@link OpenHosts}
   * alone.
   */
  int users;

  /** Its pages that wait for the browser, or are in it. */
  int rendering;

  private boolean resourceWentLast;

  int running;
  int backingOff;

  boolean awaitsRobots;

  /** The slot whose request is not sent yet. The host's delay starts once it is sent. */
  @Nullable Slot<T> connecting;

  /** The slot that must have its answer before the host starts anything more. */
  @Nullable Slot<T> alone;

  /** Its last request timed out, so it gets one slot until it answers. */
  boolean timingOut;

  /** Where {@link HostLines} has last put it, and whether that has yet to move it. */
  HostLines.@Nullable Place place;

  boolean misplaced;

  /** Its key among the sleeping hosts, for {@link HostLines} alone. */
  long wakeAt;

  long crawlDelay;

  HostLimits limits;
  private long lastStart = NEVER;
  private long startBefore = NEVER;
  private long pausedUntil = NEVER;
  private WaitReason pausedFor = WaitReason.SLOWED;
  private long slowdown;
  private long periodStart = NEVER;
  private int startsNow;
  private int startsBefore;

  HostPace(String host, long serial, HostLimits limits) {
    this.host = host;
    this.serial = serial;
    this.limits = limits;
  }

  /** Use it only within {@link HostScheduler#ask}. */
  public Breaker breaker() {
    return breaker;
  }

  /** Use it only within {@link HostScheduler#ask}. */
  public LocalFaults localFaults() {
    return localFaults;
  }

  /** Null unless it has a request that waits only for its time and a slot of the instance. */
  HostLines.@Nullable Place wantedPlace() {
    boolean wantsSlot = (hasPage() || !resources.isEmpty()) && running < slots();
    return wantsSlot ? new HostLines.Place(timingOut, priority(), nextStart()) : null;
  }

  private boolean hasPage() {
    return !waiting.isEmpty() && connecting == null && alone == null;
  }

  /** When the first of its waiting requests may start. */
  private long nextStart() {
    return resources.isEmpty() ? readyAt() : pausedUntil;
  }

  private Priority priority() {
    return resources.isEmpty() ? waiting.highest() : Priority.HIGH;
  }

  /** Removes the request that starts now. Pages and resources take turns, so neither can starve. */
  Slot<T> start(long now) {
    running++;
    resourceWentLast = !resources.isEmpty() && !(resourceWentLast && hasPage() && readyAt() <= now);
    if (resourceWentLast) {
      return resources.removeFirst();
    }
    started(now);
    Slot<T> slot = waiting.take();
    alone = slot.runsAlone || !breaker.isClosed() || localFaults.lasts() ? slot : null;
    return slot;
  }

  long readyAt() {
    return Math.max(pauseEnd(), lastStart + gap());
  }

  private long pauseEnd() {
    return Math.max(pausedUntil, Math.max(breaker.readyAt(), localFaults.readyAt()));
  }

  /** What the host waits for, if it gets single requests to see whether that is over. */
  private @Nullable WaitReason trouble() {
    return localFaults.lasts()
        ? WaitReason.OWN_TROUBLE
        : breaker.isOpen() ? WaitReason.OUTAGE : null;
  }

  /** The least time between two requests. */
  long gap() {
    return limits.gap(crawlDelay, slowdown);
  }

  private void started(long now) {
    startBefore = lastStart;
    lastStart = now;
    if (now - periodStart > RATE_PERIOD) {
      startsBefore = startsNow;
      startsNow = 0;
      periodStart = now;
    }
    startsNow++;
  }

  /** The last start sent no request, so the next need not wait for it. */
  void refund() {
    lastStart = startBefore;
  }

  /** Counts the delay from now, after a request whose connection took time to set up. */
  void restartDelay(long now) {
    lastStart = now;
  }

  void recover() {
    slowdown = slowdown <= NO_SLOWDOWN ? 0 : slowdown * 3 / 4;
  }

  /** Doubles the gap after a 429 or 503. Several that come during one pause double it once. */
  void slowDown(long now, @Nullable Duration retryAfter) {
    timingOut = false;
    if (now >= pausedUntil) {
      slowdown = Math.max(LEAST_SLOWDOWN, Math.min(MOST_SLOWDOWN, 2 * slowdown));
    }
    pause(now, Duration.ofNanos(slowdown), WaitReason.SLOWED);
    if (retryAfter != null) {
      pause(now, retryAfter, WaitReason.SLOWED);
    }
  }

  void pause(long now, Duration pause, WaitReason why) {
    Duration bounded = pause.compareTo(LONGEST_PAUSE) > 0 ? LONGEST_PAUSE : pause;
    pausedUntil = Math.max(pausedUntil, now + bounded.toNanos());
    pausedFor = why;
  }

  /** Whether forgetting this host would change nothing. */
  boolean settled(long now) {
    return readyAt() <= now
        && !timingOut
        && slowdown == 0
        && !localFaults.lasts()
        && breaker.settled(now);
  }

  HostState state(long now) {
    long pauseEnd = pauseEnd();
    boolean paused = pauseEnd > now;
    boolean delayed = lastStart + gap() > now;
    return new HostState(
        paused ? pauseEnd : 0,
        paused ? Objects.requireNonNullElse(trouble(), pausedFor) : null,
        slowdown,
        breaker.answering(),
        breaker.outageSince(),
        delayed ? lastStart : 0,
        delayed ? crawlDelay : 0);
  }

  void restore(HostState state, long now) {
    if (state.lastStart() != 0 && state.lastStart() > lastStart) {
      lastStart = state.lastStart();
      crawlDelay = state.crawlDelay();
    }
    if (state.why() != null && state.notBefore() > Math.max(now, readyAt())) {
      if (state.isPause()) {
        pausedUntil = state.notBefore();
        pausedFor = state.why();
      } else {
        // Only the delay's end is known. It comes no later than one present delay from now.
        crawlDelay = state.why() == WaitReason.CRAWL_DELAY ? state.notBefore() - now : crawlDelay;
        lastStart = Math.min(now, state.notBefore() - gap());
      }
    }
    slowdown = Math.max(slowdown, state.slowdown());
    breaker.restore(state);
  }

  /** How much work to hold in memory so that the host never runs dry between two refills. */
  int window() {
    int lookahead = Math.min(LONGEST_LOOKAHEAD, 1 + startsNow + startsBefore);
    return slots() + lookahead + Math.min(MOST_BACKING_OFF, backingOff);
  }

  WaitReason why(long now) {
    WaitReason trouble = trouble();
    if (trouble != null) {
      return trouble;
    }
    if (awaitsRobots) {
      return WaitReason.ROBOTS;
    }
    if (pausedUntil > now) {
      return pausedFor;
    }
    if (timingOut) {
      return WaitReason.TIMEOUTS;
    }
    if (waiting.isEmpty() && rendering > 0) {
      return WaitReason.BROWSER;
    }
    if (waiting.isEmpty() && (running + backingOff > 0 || readyAt() <= now)) {
      return running > 0
          ? WaitReason.RESPONSES
          : backingOff > 0 ? WaitReason.RETRY : WaitReason.EXTRACTION;
    }
    if (running >= limits.perHost()) {
      return WaitReason.PER_HOST;
    }
    if (readyAt() <= now) {
      return connecting == null && alone == null ? WaitReason.CONCURRENCY : WaitReason.RESPONSES;
    }
    return limits.whyGap(crawlDelay, slowdown);
  }

  private int slots() {
    return timingOut ? 1 : limits.perHost();
  }
}
