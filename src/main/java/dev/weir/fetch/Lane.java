package dev.weir.fetch;

import io.netty.channel.EventLoop;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * One event loop, with its names and connections, which only its thread touches. A host always uses
 * the same lane. The lane knows every exchange that has not ended, and ends them if the loop stops.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a loop, whose thread is a daemon.
final class Lane {
  private final EventLoop loop;
  private final Names names;
  private final Pool pool;
  private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** Starts the loop's thread, and completes {@code failure} if it ends without {@link #close}. */
  Lane(EventLoop loop, Names names, Pool pool, CompletableFuture<Throwable> failure) {
    this.loop = loop;
    this.names = names;
    this.pool = pool;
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

  EventLoop loop() {
    return loop;
  }

  Names names() {
    return names;
  }

  Pool pool() {
    return pool;
  }

  /** Any thread may call it. The outcome never comes from within this method. */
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

  /** The outcome of a request that meets a loop which has stopped. */
  Outcome.Failed whyStopped() {
    return closed ? Failures.stopped() : Failures.noLoop();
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
