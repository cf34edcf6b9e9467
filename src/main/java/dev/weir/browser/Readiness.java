package dev.weir.browser;

import dev.weir.browser.LivePage.Snapshot;
import java.time.Duration;
import java.util.function.Function;

/**
 * Waits until a page has what is wanted of it. That is so at once if the page is idle: no request
 * is under way, no timer is due soon, and the DOM holds still. Many real pages are never idle, so
 * it is also so once what is wanted has not changed for a while. For the tab's thread alone.
 */
final class Readiness {
  private static final Duration LONGEST_BLIND = Duration.ofMillis(250);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

  private final LivePage page;
  private final Traffic traffic;

  /** When what the latest wait was for last changed. */
  private long changedAt;

  /** What was seen of a page, and the page at that moment. */
  record Seen<T>(T value, Snapshot snapshot) {}

  Readiness(LivePage page) {
    this.page = page;
    traffic = page.traffic;
  }

  /** Whether what the latest wait was for was still changing at its end. */
  boolean wasChanging() {
    return System.nanoTime() - changedAt < Patience.SOME_THERE.within(page.visit.timeout()).busy();
  }

  /**
   * Looks at the page until it has settled.
   *
   * @param wanted gives what is wanted of the page, which is compared with what it gave before
   * @param patience says how long to wait for more of that
   */
  <T> Seen<T> await(Function<Snapshot, T> wanted, Function<T, Patience> patience) {
    Seen<T> seen = null;
    changedAt = System.nanoTime();
    long movedAt = changedAt;
    long awaitedAt = changedAt;
    while (true) {
      page.tab.waitWhile(traffic::isBusy, LONGEST_BLIND);
      long lookedAt = System.nanoTime();
      Snapshot snapshot = page.look();
      Duration pause = BETWEEN_LOOKS;
      if (snapshot != null) {
        T value = wanted.apply(snapshot);
        long now = System.nanoTime();
        movedAt = seen != null && snapshot.showsSameAs(seen.snapshot()) ? movedAt : now;
        changedAt = seen == null || value.equals(seen.value()) ? changedAt : now;
        seen = new Seen<>(value, snapshot);
        Patience limits = patience.apply(value).within(page.visit.timeout());

        // A page that asks for new things is still loading, where one that polls is not.
        long giveUpAt =
            Math.max(changedAt, Math.min(traffic.newEndpointAt(), changedAt + limits.response()))
                + limits.busy();
        awaitedAt = traffic.awaits(giveUpAt, limits.response()) ? System.nanoTime() : awaitedAt;
        // The page needs a moment to show a response that was worth waiting for.
        if (lookedAt >= Math.max(giveUpAt, awaitedAt + Patience.BRIEF.busy())) {
          return seen;
        }
        if (isIdle(snapshot, lookedAt, giveUpAt)) {
          long quiet =
              snapshot.hasUnseenWork()
                  ? Math.min(limits.busy(), Patience.ALL_THERE.busy())
                  : limits.idle();
          pause = Duration.ofNanos(Math.max(movedAt, traffic.stirredAt()) + quiet - now);
          if (pause.isNegative() || pause.isZero()) {
            return seen;
          }
        }
      }
      long stirredAt = traffic.stirredAt();
      page.tab.waitWhile(() -> traffic.stirredAt() == stirredAt, pause);
    }
  }

  /** Whether nothing was under way during the look, or is due before the wait would end anyway. */
  private boolean isIdle(Snapshot snapshot, long lookedAt, long giveUpAt) {
    long horizon = Math.min(giveUpAt - System.nanoTime(), page.tab.timeLeft().toNanos());
    return !traffic.isBusy()
        && traffic.stirredAt() < lookedAt
        && snapshot.nextWork().toNanos() > Math.max(0, horizon);
  }
}
