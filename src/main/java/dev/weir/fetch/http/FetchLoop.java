package dev.weir.fetch.http;

import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.net.DnsCache;
import dev.weir.fetch.net.Resolver;
import dev.weir.fetch.wire.ConnectionPool;
import dev.weir.fetch.wire.Http1Hosts;
import io.netty.channel.EventLoop;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * One event loop, with its DNS cache and connections, which only its thread touches. A host always
 * uses the same loop. If the loop stops, this class fails every exchange that has not ended.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a loop, whose thread is a daemon.
final class FetchLoop {
  final EventLoop loop;
  final FetchContext context;
  final DnsCache names;
  final ConnectionPool pool;
  final Http1Hosts http1Hosts = new Http1Hosts();

  private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** Starts the loop's thread, and completes {@code failure} if it ends without {@link #close}. */
  FetchLoop(
      EventLoop loop,
      FetchContext context,
      Resolver resolver,
      CompletableFuture<Throwable> failure) {
    this.loop = loop;
    this.context = context;
    names = new DnsCache(resolver);
    FileHandleLimits limits = context.settings().limits();
    pool = new ConnectionPool(loop, limits.usualIdle(), limits.idle());
    loop.terminationFuture()
        .addListener(
            ended -> {
              if (!closed) {
                failure.complete(
                    new IllegalStateException("a thread that makes requests ended", ended.cause()));
              }
              abortAll();
            });
    loop.execute(() -> {});
  }

  /** Any thread may call it. The exchange never completes within this method. */
  void start(Exchange exchange) {
    open.add(exchange);
    try {
      loop.execute(() -> exchange.guarded(exchange::begin));
    } catch (RejectedExecutionException e) {
      // Waiting for the loop's end keeps two threads from working on the exchange at once.
      loop.terminationFuture().addListener(ended -> exchange.abort(whyStopped()));
    }
  }

  void ended(Exchange exchange) {
    open.remove(exchange);
  }

  /** The failure of a request that meets a loop which has stopped. */
  FetchFailure whyStopped() {
    return closed ? FetchFailures.stopped() : FetchFailures.noLoop();
  }

  /** Stops the loop, which closes its sockets. Any thread may call it, more than once. */
  void close() {
    closed = true;
    later(
        () -> {
          loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
          abortAll();
        });
  }

  private void abortAll() {
    open.forEach(exchange -> exchange.abort(whyStopped()));
  }

  /** Runs a task on the loop, unless that has stopped. */
  void later(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException e) {
      // The loop's end also ends every exchange, so nothing is left for the task to do.
    }
  }
}
