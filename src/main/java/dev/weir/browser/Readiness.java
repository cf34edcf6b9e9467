package dev.weir.browser;

import dev.weir.browser.LivePage.Snapshot;
import dev.weir.extract.Glance;
import java.time.Duration;
import java.util.function.Function;

/**
 * Waits until a page has what is wanted of it. That is so at once if the page is idle: no request
 * is under way, no timer is due soon, and the DOM holds still. Many real pages are never idle, so
 * it is also so once what is wanted has not changed for a while. For the tab's thread alone.
 */
final class Readiness {
  private static final Duration EVER = Duration.ofDays(1000);
  private static final Duration LONGEST_BLIND = Duration.ofMillis(250);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

  private final LivePage page;
  private final Tab tab;
  private final Duration timeout;

  /**
   * How long to wait for more.
   *
   * @param quiet for work that cannot be seen, such as compiling a script, on a page that is idle
   * @param patience on a page that stays busy
   * @param request for one response
   */
  record Patience(Duration quiet, Duration patience, Duration request) {
    static final Patience ALL_THERE = of(100, 2_000, 5_000);
    static final Patience SOME_THERE = of(500, 5_000, 15_000);
    static final Patience NONE_THERE = new Patience(Duration.ofMillis(1_500), EVER, EVER);

    /** Between two actions, where the next wait will catch what this one misses. */
    static final Patience BRIEF = of(0, 300, 5_000);

    /** For what a page need not have. */
    static final Patience MAY_COME = of(500, 2_000, 5_000);

    private static Patience of(long quiet, long patience, long request) {
      return new Patience(
          Duration.ofMillis(quiet), Duration.ofMillis(patience), Duration.ofMillis(request));
    }

    static Patience at(Glance.Extent extent) {
      return switch (extent) {
        case NONE -> NONE_THERE;
        case SOME -> SOME_THERE;
        case ALL -> ALL_THERE;
      };
    }
  }

  /** What was seen of a page, and the page at that moment. */
  record Seen<T>(T value, Snapshot snapshot) {}

  /** An action has run. What the page asks for from then on may be what the action is for. */
  boolean acted;

  private boolean changing;

  Readiness(LivePage page) {
    this.page = page;
    tab = page.tab;
    timeout = page.visit.timeout();
  }

  /** Whether what the latest wait looked at was still changing at its end. */
  boolean wasChanging() {
    return changing;
  }

  /**
   * Looks at the page until it has settled.
   *
   * @param wanted gives what is wanted of the page, which is compared with what it gave before
   * @param patience says how long to wait for more of that
   */
  <T> Seen<T> await(Function<Snapshot, T> wanted, Function<T, Patience> patience) {
    Traffic traffic = page.traffic;
    Seen<T> seen = null;
    long changedAt = System.nanoTime();
    long movedAt = changedAt;
    long waitedUntil = changedAt;
    boolean awaited = false;
    while (true) {
      tab.waitWhile(traffic::isBusy, LONGEST_BLIND);
      long lookedAt = System.nanoTime();
      Snapshot snapshot = page.look();
      Duration pause = BETWEEN_LOOKS;
      if (snapshot != null) {
        boolean moved = seen == null || !snapshot.showsSameAs(seen.snapshot());
        T value = wanted.apply(snapshot);
        long now = System.nanoTime();
        movedAt = moved ? now : movedAt;
        changedAt = seen != null && !value.equals(seen.value()) ? now : changedAt;
        seen = new Seen<>(value, snapshot);
        Patience limits = patience.apply(value);
        long longest = within(limits.request(), 2).toNanos();
        long giveUpAt =
            Math.max(changedAt, Math.min(traffic.newEndpointAt(), changedAt + longest))
                + within(limits.patience(), 3).toNanos();
        changing =
            now - changedAt
                < Math.min(Patience.SOME_THERE.patience().toNanos(), timeout.toNanos() / 3);
        boolean awaits =
            traffic.awaits(
                giveUpAt, acted ? EVER : Duration.ofNanos(longest), Duration.ofNanos(longest));
        // The page needs time to show a response that was worth waiting for.
        waitedUntil = awaited && !awaits ? now + Patience.BRIEF.patience().toNanos() : waitedUntil;
        awaited = awaits;
        long quietAt = Math.max(movedAt, traffic.stirredAt()) + within(limits.quiet(), 4).toNanos();
        boolean idle =
            !traffic.isBusy()
                && traffic.stirredAt() < lookedAt
                && snapshot.nextWork().toNanos()
                    > Math.max(0, Math.min(giveUpAt - now, tab.timeLeft().toNanos()));
        if ((idle && now >= quietAt)
            || (lookedAt >= giveUpAt && !awaits && lookedAt >= waitedUntil)) {
          return seen;
        }
        pause = idle ? Duration.ofNanos(quietAt - now) : pause;
      }
      long stirredAt = traffic.stirredAt();
      tab.waitWhile(() -> traffic.stirredAt() == stirredAt, pause);
    }
  }

  /** A short timeout must leave time for the page itself. */
  private Duration within(Duration wait, int share) {
    return wait.equals(EVER) || wait.compareTo(timeout.dividedBy(share)) < 0
        ? wait
        : timeout.dividedBy(share);
  }
}
