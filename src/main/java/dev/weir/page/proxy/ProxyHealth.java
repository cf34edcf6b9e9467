package dev.weir.page.proxy;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.net.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Remembers which proxies have failed, and for how long they rest. One that is down rests for all
 * hosts, and one that has failed at a site rests for that host alone. Times are in nanoseconds.
 * Thread-safe.
 */
final class ProxyHealth {
  private static final long SHORTEST_REST = Duration.ofSeconds(10).toNanos();
  private static final long LONGEST_REST = Duration.ofMinutes(5).toNanos();
  private static final int FAILURES_IN_A_ROW = 3;
  private static final String EVERYWHERE = "";

  private record Key(Proxy proxy, String host) {}

  /** Failures in a row. The longer they have lasted, the longer each rest is. */
  private record Trouble(long since, long until, int failures) {
    Trouble prolonged(long now, int more) {
      return new Trouble(
          since,
          now + Math.max(SHORTEST_REST, Math.min(LONGEST_REST, now - since)),
          Math.min(FAILURES_IN_A_ROW, failures + more));
    }
  }

  private final Map<Key, Trouble> troubles =
      Caffeine.newBuilder()
          .maximumSize(10_000)
          .executor(Runnable::run)
          .<Key, Trouble>build()
          .asMap();
  private final LongSupplier clock;

  ProxyHealth(LongSupplier clock) {
    this.clock = clock;
  }

  /**
   * Lets the proxy rest. Returns whether it was well until now.
   *
   * @param counts whether this failure is a further sign that the proxy is broken
   */
  boolean failed(Proxy proxy, String host, FetchFailure failure, boolean counts) {
    long now = clock.getAsLong();
    Key key = new Key(proxy, failure.blame() == FetchFailure.Blame.WEIR ? EVERYWHERE : host);
    boolean wasWell = troubles.putIfAbsent(key, new Trouble(now, now, 0)) == null;
    troubles.computeIfPresent(
        key,
        (same, trouble) ->
            trouble.prolonged(now, failure.byProxy() ? FAILURES_IN_A_ROW : counts ? 1 : 0));
    return wasWell;
  }

  void worked(Proxy proxy, String host) {
    keys(proxy, host).forEach(troubles::remove);
  }

  /**
   * A proxy in trouble has been chosen for a trial. Other requests keep away until that has ended.
   */
  void chosen(Proxy proxy, String host) {
    keys(proxy, host)
        .forEach(
            key ->
                troubles.computeIfPresent(
                    key, (same, trouble) -> trouble.prolonged(clock.getAsLong(), 0)));
  }

  /** How much of its rest is left; 0 if it may be used. */
  long restLeft(Proxy proxy, String host) {
    long now = clock.getAsLong();
    return troubles(proxy, host)
        .mapToLong(trouble -> Math.max(0, trouble.until() - now))
        .max()
        .orElse(0);
  }

  /** Whether the trouble is surely the proxy's, and not one page's. */
  boolean isBroken(Proxy proxy, String host) {
    return troubles(proxy, host).anyMatch(trouble -> trouble.failures() >= FAILURES_IN_A_ROW);
  }

  private Stream<Trouble> troubles(Proxy proxy, String host) {
    return keys(proxy, host).map(troubles::get).filter(Objects::nonNull);
  }

  private static Stream<Key> keys(Proxy proxy, String host) {
    return Stream.of(new Key(proxy, EVERYWHERE), new Key(proxy, host));
  }
}
