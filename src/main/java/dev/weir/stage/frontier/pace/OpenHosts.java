package dev.weir.stage.frontier.pace;

import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The hosts that have work, and those without whose pace still matters. Its lock is taken when a
 * host's queue comes into memory or leaves it, and always before a host's own. Thread-safe.
 */
final class OpenHosts<T> {
  /** For how many hosts with no work the pace is still remembered. */
  private static final int REMEMBERED = 10_000;

  private final Politeness politeness;
  private final Map<String, HostPace<T>> idle = new LinkedHashMap<>();
  private final Map<String, HostPace<T>> opened = new HashMap<>();
  private HostLimits.Source limits;
  private long serials;

  OpenHosts(Politeness politeness) {
    this.politeness = politeness;
    limits = politeness;
  }

  synchronized HostPace<T> open(String host) {
    HostPace<T> pace = opened.computeIfAbsent(host, this::rememberedOrNew);
    pace.users++;
    return pace;
  }

  synchronized void close(HostPace<T> pace, long now) {
    if (--pace.users > 0) {
      return;
    }
    opened.remove(pace.host);
    if (!isSettled(pace, now)) {
      idle.put(pace.host, pace);
    }
    Iterator<HostPace<T>> oldest = idle.values().iterator();
    while (oldest.hasNext() && (isSettled(oldest.next(), now) || idle.size() > REMEMBERED)) {
      oldest.remove();
    }
  }

  /** Puts other settings in force, and hands over each open host with its new limits. */
  synchronized void limit(HostLimits.Source changed, BiConsumer<HostPace<T>, HostLimits> apply) {
    if (!changed.equals(limits)) {
      limits = changed;
      opened.values().forEach(pace -> apply.accept(pace, limitsOf(pace.host)));
    }
  }

  private HostPace<T> rememberedOrNew(String host) {
    HostPace<T> pace = idle.remove(host);
    if (pace == null) {
      return new HostPace<>(host, serials++, limitsOf(host));
    }
    synchronized (pace.lock) {
      pace.limits = limitsOf(host);
    }
    return pace;
  }

  private HostLimits limitsOf(String host) {
    return host.isEmpty()
        ? new HostLimits(politeness.perHost(), Duration.ZERO, false)
        : limits.of(host);
  }

  private boolean isSettled(HostPace<T> pace, long now) {
    synchronized (pace.lock) {
      return pace.settled(now);
    }
  }
}
