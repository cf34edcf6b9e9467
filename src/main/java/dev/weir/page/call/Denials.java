package dev.weir.page.call;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.ConcurrentMap;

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

  /** Returns whether a new session may still help there. */
  boolean add(String place) {
    return counts.merge(place, 1, Integer::sum) <= MOST_IN_A_ROW;
  }

  /** Returns whether the place had denied a session. */
  boolean remove(String place) {
    return counts.remove(place) != null;
  }
}
