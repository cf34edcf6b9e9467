package dev.weir.page.robots;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.limit.MemoryBudget;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The rules of the origins that were seen lately, and the failures of those whose robots.txt cannot
 * be loaded. Thread-safe.
 *
 * <p>After such a failure the host is paused at first, so that a short one costs few pages. Later
 * its pages fail without a request, so that a dead host does not hold them for days, and the file
 * is tried again now and then.
 */
public final class RobotsCache {
  private static final int ENTRY_BYTES = 300;
  private static final Duration GRACE_IF_DOWN = Duration.ofSeconds(10);
  private static final Duration GRACE = Duration.ofMinutes(1);
  private static final Duration TRY_AGAIN = Duration.ofSeconds(10);

  private final Cache<Key, RobotsRules> rules =
      Caffeine.newBuilder()
          .maximumWeight(MemoryBudget.ROBOTS.bytes())
          .weigher((Key key, RobotsRules robots) -> ENTRY_BYTES + robots.weight())
          .expireAfterWrite(Duration.ofDays(1))
          .executor(Runnable::run)
          .build();
  private final Cache<String, Failures> failures =
      Caffeine.newBuilder()
          .maximumSize(5000)
          .expireAfterWrite(Duration.ofMinutes(10))
          .executor(Runnable::run)
          .build();

  /** A site's user agent may change while Weir runs, and with it the group of rules. */
  private record Key(String origin, String userAgent) {}

  /** Failures in a row. Times are in nanoseconds. */
  private record Failures(FetchFailure last, long firstAt, long lastAt, int count) {
    boolean pastGrace() {
      boolean down = last.reason() == Reason.CONNECT || last.reason() == Reason.DNS;
      return lastAt - firstAt > (down ? GRACE_IF_DOWN : GRACE).toNanos();
    }
  }

  public @Nullable RobotsRules rules(String origin, String userAgent) {
    return rules.getIfPresent(new Key(origin, userAgent));
  }

  public void put(String origin, String userAgent, RobotsRules loaded) {
    rules.put(new Key(origin, userAgent), loaded);
    failures.invalidate(origin);
  }

  /** Notes a failure to load the file, and returns how long to pause the host. */
  public Duration failed(String origin, FetchFailure failure) {
    long now = System.nanoTime();
    Failures before = failures.getIfPresent(origin);
    Failures all =
        before == null
            ? new Failures(failure, now, now, 1)
            : new Failures(failure, before.firstAt(), now, before.count() + 1);
    failures.put(origin, all);
    return all.pastGrace()
        ? Duration.ZERO
        : Duration.ofMillis(500L << Math.min(all.count() - 1, 2));
  }

  /** The failure that the origin's pages get without another try; null if it is time for one. */
  public @Nullable FetchFailure lastingFailure(String origin) {
    Failures all = failures.getIfPresent(origin);
    return all != null && all.pastGrace() && System.nanoTime() - all.lastAt() < TRY_AGAIN.toNanos()
        ? all.last()
        : null;
  }
}
