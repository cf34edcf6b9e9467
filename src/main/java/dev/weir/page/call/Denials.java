package dev.weir.page.call;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.concurrent.ConcurrentMap;
import java.util.function.LongSupplier;

/**
 * The places of one account that have said "not logged in", and have not loaded since. A new
 * session does not help everywhere, so each place may end only a few. Thread-safe.
 */
public final class Denials {
  private static final int MOST_IN_A_ROW = 3;
  private static final int MOST_PLACES = 10_000;

  private final ConcurrentMap<String, Integer> counts =
      Caffeine.newBuilder()
          .maximumSize(MOST_PLACES)
          .executor(Runnable::run)
          .<String, Integer>build()
          .asMap();

  private final Duration pause;
  private final LongSupplier clock;

  /** No session is ended before then, since the last new one has not helped. */
  private long pausedUntil = Long.MIN_VALUE;

  /**
   * The clock is in nanoseconds.
   *
   * @param pause above zero for a login that nothing shows to have worked. Its password may be
   *     wrong, and must then be tried only twice
   */
  public Denials(Duration pause, LongSupplier clock) {
    this.pause = pause;
    this.clock = clock;
  }

  /**
   * Returns whether to log in again. With {@code isSure}, another page has shown that the session
   * has ended.
   */
  synchronized boolean add(String place, boolean isSure) {
    boolean mayHelp = counts.merge(place, 1, Integer::sum) <= MOST_IN_A_ROW || isSure;
    if (!mayHelp || clock.getAsLong() < pausedUntil) {
      return false;
    }
    pausedUntil = clock.getAsLong() + pause.toNanos();
    return true;
  }

  /** The place has loaded. Returns whether it had denied a session. */
  synchronized boolean remove(String place) {
    boolean wasDenied = counts.remove(place) != null;
    pausedUntil = wasDenied ? Long.MIN_VALUE : pausedUntil;
    return wasDenied;
  }
}
