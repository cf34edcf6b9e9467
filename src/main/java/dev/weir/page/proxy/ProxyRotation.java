package dev.weir.page.proxy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.fetch.net.Proxy;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.job.Job;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Rotates each host's requests through its site's pool of proxies. Thread-safe. */
public final class ProxyRotation {
  final ProxyHealth health;
  final Meters meters;

  /**
   * Each host rotates by itself. With one count for all, two hosts that take turns would each keep
   * one proxy of two.
   */
  private final Cache<String, AtomicInteger> places =
      Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

  private final AtomicInteger hosts = new AtomicInteger();

  public ProxyRotation(Meters meters, LongSupplier clock) {
    this.meters = meters;
    health = new ProxyHealth(clock);
  }

  public PageProxies forPage(Job job) {
    return new PageProxies(this, job, null, null);
  }

  /**
   * Whether a login that was made through this proxy should be made again: the proxy has left the
   * pool, or is broken while another is well.
   */
  public boolean mustLeave(@Nullable Proxy proxy, List<Proxy> pool, String host) {
    if (proxy == null || pool.isEmpty()) {
      return false;
    }
    return !pool.contains(proxy)
        || (health.isBroken(proxy, host)
            && pool.stream()
                .anyMatch(other -> !other.equals(proxy) && health.restLeft(other, host) == 0));
  }

  /**
   * The next that neither rests nor has failed this page. If all rest, the one whose rest ends
   * first.
   */
  Proxy next(Job job, List<Proxy> pool, List<Proxy> failed, String host) {
    AtomicInteger place =
        job.keepsProxy()
            ? new AtomicInteger(Long.hashCode(job.position() + job.partition()))
            : places.get(host, name -> new AtomicInteger(hosts.getAndIncrement()));
    int start = place.getAndIncrement();
    boolean untried = !failed.containsAll(pool);
    int best = 0;
    long shortest = Long.MAX_VALUE;
    for (int i = 0; i < pool.size() && shortest > 0; i++) {
      Proxy proxy = pool.get(Math.floorMod(start + i, pool.size()));
      long rest = untried && failed.contains(proxy) ? Long.MAX_VALUE : health.restLeft(proxy, host);
      if (rest < shortest) {
        best = i;
        shortest = rest;
      }
    }
    place.addAndGet(best);
    Proxy chosen = pool.get(Math.floorMod(start + best, pool.size()));
    health.chosen(chosen, host);
    return chosen;
  }
}
