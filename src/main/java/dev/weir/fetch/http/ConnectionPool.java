package dev.weir.fetch.http;

import dev.weir.fetch.net.Proxy;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Idle connections, bounded in number and in age. Owned by one event loop. */
final class ConnectionPool {
  private static final long IDLE_LIFE = TimeUnit.SECONDS.toNanos(20);

  /** Trust is part of the key: the guard never saw the address of a trusted connection. */
  record Key(String host, int port, boolean tls, boolean trusted, @Nullable Proxy proxy) {}

  private final EventLoop loop;
  private final int capacity;
  private final Map<Key, Deque<Connection>> byKey = new HashMap<>();

  /** When each became idle, oldest first. */
  private final Map<Connection, Long> idle = new LinkedHashMap<>();

  private boolean sweeping;

  ConnectionPool(EventLoop loop, int capacity) {
    this.loop = loop;
    this.capacity = capacity;
  }

  /** The connection that was used last, which is the least likely to have gone stale. */
  @Nullable Connection take(Key key) {
    Deque<Connection> connections = byKey.get(key);
    if (connections == null) {
      return null;
    }
    Connection newest = connections.getFirst();
    remove(newest);
    return newest;
  }

  void offer(Connection connection) {
    byKey.computeIfAbsent(connection.key, key -> new ArrayDeque<>(4)).addFirst(connection);
    idle.put(connection, System.nanoTime());
    if (idle.size() > capacity) {
      idle.keySet().iterator().next().close();
    }
    sweepLater();
  }

  void remove(Connection connection) {
    if (idle.remove(connection) != null) {
      Deque<Connection> connections = Objects.requireNonNull(byKey.get(connection.key));
      connections.remove(connection);
      if (connections.isEmpty()) {
        byKey.remove(connection.key);
      }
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
        .forEach(Connection::close);
    sweepLater();
  }
}
