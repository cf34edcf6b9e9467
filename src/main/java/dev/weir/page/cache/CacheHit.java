package dev.weir.page.cache;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * What a request needs to know of its stored response. It is small and holds no file, since its
 * page may wait long for its turn.
 *
 * @param id of the entry, which another may replace meanwhile
 * @param confirmed when the server last sent the response, or said that it still holds
 * @param lifetime for how long after that it may be used without asking
 * @param conditions the headers that ask whether it has changed; empty if that cannot be asked
 * @param passesGuard the address guard would surely let this instance load it now
 * @param byAnyRoute an earlier release has stored it, under the one key for all ways to its URL
 */
public record CacheHit(
    CacheKey key,
    Object id,
    Instant confirmed,
    Duration lifetime,
    Map<String, String> conditions,
    boolean passesGuard,
    boolean byAnyRoute) {

  /** A time in the future shows a wrong clock, and so proves nothing. */
  public boolean isYoungerThan(Duration limit) {
    Duration age = Duration.between(confirmed, Instant.now());
    return !age.isNegative() && age.compareTo(limit) < 0;
  }
}
