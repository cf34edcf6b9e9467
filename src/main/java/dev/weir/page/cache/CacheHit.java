package dev.weir.page.cache;

import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a request needs to know of its stored response. It is small and holds no file, since its
 * page may wait long for its turn.
 *
 * @param id of the record, which another process may replace meanwhile
 * @param confirmed when the server last sent the response, or said that it still holds
 * @param conditions the headers that ask whether it has changed; empty if that cannot be asked
 * @param unguarded it came from a host that the address guard did not check
 * @param allowed the private networks that the guard let pass at the time
 * @param byAnyRoute an earlier release has stored it, under the one key for all ways to its URL
 */
public record CacheHit(
    CacheKey key,
    URI id,
    Instant confirmed,
    Map<String, String> conditions,
    boolean unguarded,
    List<String> allowed,
    boolean byAnyRoute) {
  private static final int LONGEST_VALIDATOR = 256;

  static CacheHit of(CacheKey key, WarcEntry entry) {
    HttpHeaders headers = entry.head().headers();
    Map<String, String> conditions = new HashMap<>();
    if (entry.head().status() / 100 == 2) {
      conditions.put("If-None-Match", headers.get("ETag", ""));
      // A page may change again within the second in which it was sent.
      String modified = headers.get("Last-Modified", "");
      conditions.put("If-Modified-Since", modified.equals(headers.get("Date")) ? "" : modified);
      conditions
          .values()
          .removeIf(value -> value.length() > LONGEST_VALIDATOR || !value.matches("[ -~]+"));
    }
    return new CacheHit(
        key,
        entry.record().id(),
        entry.confirmed(),
        conditions,
        entry.has(WarcEntry.UNGUARDED),
        entry.all(WarcEntry.ALLOWED),
        !entry.has(WarcEntry.KEYED_BY_ROUTE));
  }

  /** A time in the future shows a wrong clock, and so proves nothing. */
  public boolean isYoungerThan(Duration limit) {
    Duration age = Duration.between(confirmed, Instant.now());
    return !age.isNegative() && age.compareTo(limit) < 0;
  }
}
