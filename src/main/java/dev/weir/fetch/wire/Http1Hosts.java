package dev.weir.fetch.wire;

import dev.weir.fetch.FetchFailure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The hosts with which HTTP/2 has lately not worked. Owned by one event loop. */
public final class Http1Hosts {
  private static final long KEPT = TimeUnit.HOURS.toNanos(1);
  private static final int MOST = 10_000;

  private record Mark(long at, @Nullable FetchFailure doubt) {}

  /** Oldest first. */
  private final Map<String, Mark> hosts = new LinkedHashMap<>();

  /** {@code doubt} is the failure over HTTP/2, until HTTP/1.1 has been seen to work. */
  void add(String host, @Nullable FetchFailure doubt) {
    hosts.remove(host);
    hosts.put(host, new Mark(System.nanoTime(), doubt));
    if (hosts.size() > MOST) {
      hosts.remove(hosts.keySet().iterator().next());
    }
  }

  void remove(String host) {
    hosts.remove(host);
  }

  boolean contains(String host) {
    Mark mark = hosts.get(host);
    return mark != null && System.nanoTime() - mark.at() < KEPT;
  }

  @Nullable FetchFailure doubt(String host) {
    Mark mark = hosts.get(host);
    return mark != null && contains(host) ? mark.doubt() : null;
  }
}
