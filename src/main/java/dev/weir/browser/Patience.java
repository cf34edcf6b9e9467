package dev.weir.browser;

import dev.weir.extract.Glance;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How long to wait for more from a page, in nanoseconds.
 *
 * @param idle on a page that is idle, for work that cannot be seen, such as compiling a script
 * @param busy on a page that stays busy
 * @param response for the answer to one request
 */
record Patience(long idle, long busy, long response) {
  static final long EVER = TimeUnit.DAYS.toNanos(1000);

  static final Patience ALL_THERE = millis(100, 2_000, 10_000);
  static final Patience SOME_THERE = millis(500, 5_000, 15_000);
  static final Patience NONE_THERE = new Patience(TimeUnit.MILLISECONDS.toNanos(1_500), EVER, EVER);

  /** Between two actions, where the next wait will catch what this one misses. */
  static final Patience BRIEF = millis(0, 300, 10_000);

  /** For what a page need not have. */
  static final Patience MAY_COME = millis(500, 2_000, 10_000);

  private static Patience millis(long idle, long busy, long response) {
    return new Patience(idle * 1_000_000, busy * 1_000_000, response * 1_000_000);
  }

  static Patience at(Glance.Extent extent) {
    return switch (extent) {
      case NONE -> NONE_THERE;
      case SOME -> SOME_THERE;
      case ALL -> ALL_THERE;
    };
  }

  /** A short timeout must leave time for the page itself. */
  Patience within(Duration timeout) {
    long all = timeout.toNanos();
    return new Patience(
        Math.min(idle, all / 4),
        busy == EVER ? EVER : Math.min(busy, all / 3),
        response == EVER ? EVER : Math.min(response, all / 2));
  }
}
