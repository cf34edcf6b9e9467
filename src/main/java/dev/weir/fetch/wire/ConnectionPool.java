package dev.weir.fetch.wire;

import dev.weir.fetch.net.Proxy;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The connections that can take further requests. Owned by one event loop.
 *
 * <p>Idle ones are bounded in age and in number. With more hosts than slots, each host waits for
 * its turn, so the pool grows whenever it is asked for a connection that it has lately dropped. A
 * crawl that never returns to a host leaves it small.
 */
public final class ConnectionPool {
  private static final long IDLE_LIFE = TimeUnit.SECONDS.toNanos(20);

  /**
   * No two host names share a connection, whatever their addresses and certificates.
   *
   * @param http2 TLS offers HTTP/2
   * @param trusted the guard never saw the address of such a connection
   */
  public record Key(
      String host, int port, boolean tls, boolean http2, boolean trusted, @Nullable Proxy proxy) {}

  private static final Deque<Connection> NONE = new ArrayDeque<>(0);

  private final EventLoop loop;
  private final int least;
  private final int most;
  private final Map<Key, Deque<Connection>> byKey = new HashMap<>();

  /** When each became idle, oldest first. */
  private final Map<Connection, Long> idle = new LinkedHashMap<>();

  /** When a connection was last dropped for lack of room, oldest first. */
  private final Map<Key, Long> dropped = new LinkedHashMap<>();

  private int capacity;
  private boolean sweeping;

  public ConnectionPool(EventLoop loop, int least, int most) {
    this.loop = loop;
    this.least = least;
    this.most = most;
    capacity = least;
  }

  /** The connection that was offered last, which is the least likely to have gone stale. */
  public @Nullable Connection find(Key key) {
    for (Connection connection : byKey.getOrDefault(key, NONE)) {
      if (connection.hasRoom()) {
        return connection;
      }
    }
    Long at = dropped.get(key);
    if (at != null && System.nanoTime() - at < IDLE_LIFE) {
      capacity = Math.min(most, capacity + 1);
    }
    return null;
  }

  /** An HTTP/2 connection is offered even while it is not {@code isIdle}. */
  void offer(Connection connection, boolean isIdle) {
    Deque<Connection> connections =
        byKey.computeIfAbsent(connection.key(), key -> new ArrayDeque<>(4));
    connections.remove(connection);
    connections.addFirst(connection);
    idle.remove(connection);
    if (isIdle) {
      idle.put(connection, System.nanoTime());
      if (idle.size() > capacity) {
        dropOldest();
      }
      sweepLater();
    }
  }

  private void dropOldest() {
    Connection oldest = idle.keySet().iterator().next();
    oldest.close();
    dropped.remove(oldest.key());
    dropped.put(oldest.key(), System.nanoTime());
    if (dropped.size() > most) {
      dropped.remove(dropped.keySet().iterator().next());
    }
  }

  /** Makes room for a connection that is opened although one may be idle. */
  public void closeOneIdle(Key key) {
    byKey.getOrDefault(key, NONE).stream()
        .filter(idle::containsKey)
        .findFirst()
        .ifPresent(Connection::close);
  }

  void remove(Connection connection) {
    idle.remove(connection);
    Deque<Connection> connections = byKey.get(connection.key());
    if (connections != null && connections.remove(connection) && connections.isEmpty()) {
      byKey.remove(connection.key());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The sweep ends with the loop.
  private void sweepLater() {
    if (!sweeping && !idle.isEmpty()) {
      sweeping = true;
      loop.schedule(this::sweep, IDLE_LIFE / 4, TimeUnit.NANOSECONDS);
    }
  }

  private void sweep() {
    sweeping = false;
    long now = System.nanoTime();
    idle.entrySet().stream()
        .takeWhile(entry -> now - entry.getValue() >= IDLE_LIFE)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(
            connection -> {
              connection.close();
              capacity = Math.max(least, capacity - 1);
            });
    sweepLater();
  }
}
