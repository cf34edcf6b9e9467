package dev.weir.app.run;

import java.time.Duration;

/** Decides how many events a run's input may be ahead of the answers. For one thread. */
final class ReadAhead {
  /** A busy engine gets this many, or a second's work, so that they stay in its caches. */
  private static final int USUAL = 10_000;

  /** A slow one gets up to this many, to find other hosts behind those that hold it up. */
  private static final int MOST = 1_000_000;

  private static final long BUSY_PER_SECOND = 300;
  private static final int SLOW_SECONDS = 3;
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private long sampledAt;
  private long finishedThen;
  private int slowSeconds;
  private long events = USUAL;

  ReadAhead(long nanos, long finished) {
    sampledAt = nanos;
    finishedThen = finished;
  }

  /**
   * The limit at this time. From the third slow second on, it doubles each second. If it jumped to
   * the maximum, an engine that is only slow to start would have to store the whole input while it
   * loads its first pages.
   */
  long events(long nanos, long finished, boolean engineReady) {
    if (nanos - sampledAt > SECOND) {
      long rate = (finished - finishedThen) * SECOND / (nanos - sampledAt);
      slowSeconds = rate < BUSY_PER_SECOND && engineReady ? slowSeconds + 1 : 0;
      events = slowSeconds >= SLOW_SECONDS ? Math.min(MOST, 2 * events) : Math.max(USUAL, rate);
      finishedThen = finished;
      sampledAt = nanos;
    }
    return events;
  }
}
