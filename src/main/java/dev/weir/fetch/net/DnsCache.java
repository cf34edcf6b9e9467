package dev.weir.fetch.net;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Host names to addresses, through a bounded cache. Owned by one event loop. */
public final class DnsCache {
  private static final int CAPACITY = 4096;
  private static final long LIFE = TimeUnit.SECONDS.toNanos(60);

  private record Entry(CompletableFuture<DnsAnswer> answer, long asked) {
    boolean isUsable(boolean needed) {
      return !answer.isCompletedExceptionally()
          && (!needed || !answer.isDone() || answer.join().found());
    }
  }

  private final Resolver resolver;

  /** Oldest first. Look-ups under way are in it too, so that a name is asked for only once. */
  private final Map<String, Entry> cache = new LinkedHashMap<>();

  public DnsCache(Resolver resolver) {
    this.resolver = resolver;
  }

  Resolver resolver() {
    return resolver;
  }

  /**
   * The addresses of a name or of an address literal.
   *
   * @param needed whether to ask again after a recent failure
   */
  CompletableFuture<DnsAnswer> resolve(String host, boolean needed) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    if (literal != null) {
      return completedFuture(DnsAnswer.of(List.of(literal)));
    }
    long now = System.nanoTime();
    for (Iterator<Entry> oldest = cache.values().iterator(); oldest.hasNext(); oldest.remove()) {
      if (now - oldest.next().asked() < LIFE && cache.size() <= CAPACITY) {
        break;
      }
    }
    Entry entry = cache.get(host);
    if (entry == null || !entry.isUsable(needed)) {
      entry = new Entry(resolver.resolve(host), now);
      cache.remove(host);
      cache.put(host, entry);
    }
    return entry.answer();
  }
}
