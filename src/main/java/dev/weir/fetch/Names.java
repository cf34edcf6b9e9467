package dev.weir.fetch;

import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Host names to addresses, through a bounded cache. Owned by one event loop. */
final class Names {
  private static final int CAPACITY = 4096;
  private static final long LIFE = TimeUnit.SECONDS.toNanos(60);

  private record Answer(Future<List<InetAddress>> addresses, long asked) {}

  private final EventLoop loop;
  private final Function<String, Future<List<InetAddress>>> source;

  /** Oldest first. Look-ups under way are in it too, so that a name is asked for only once. */
  private final Map<String, Answer> cache = new LinkedHashMap<>();

  Names(EventLoop loop, Function<String, Future<List<InetAddress>>> source) {
    this.loop = loop;
    this.source = source;
  }

  /** Answers from a function, to which an empty list means an unknown name. */
  static Names stub(EventLoop loop, Function<String, List<InetAddress>> stub) {
    return new Names(
        loop,
        host -> {
          List<InetAddress> addresses = stub.apply(host);
          return addresses == null || addresses.isEmpty()
              ? loop.newFailedFuture(new UnknownHostException(host))
              : loop.newSucceededFuture(addresses);
        });
  }

  /**
   * The addresses of a name or of an address literal.
   *
   * @param needed whether to ask again after a recent failure
   */
  Future<List<InetAddress>> resolve(String host, boolean needed) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    if (literal != null) {
      return loop.newSucceededFuture(List.of(literal));
    }
    long now = System.nanoTime();
    for (Iterator<Answer> oldest = cache.values().iterator(); oldest.hasNext(); oldest.remove()) {
      if (now - oldest.next().asked() < LIFE && cache.size() <= CAPACITY) {
        break;
      }
    }
    Answer answer = cache.get(host);
    if (answer == null || (needed && answer.addresses().cause() != null)) {
      answer = new Answer(source.apply(host), now);
      cache.remove(host);
      cache.put(host, answer);
    }
    return answer.addresses();
  }
}
