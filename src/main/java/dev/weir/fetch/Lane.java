package dev.weir.fetch;

import io.netty.channel.EventLoop;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** One event loop and the state that only its thread touches. A host always uses the same lane. */
record Lane(EventLoop loop, Names names, Pool pool, Set<Exchange> open) {

  /** Stops the loop, which closes its sockets. Any thread may call it, more than once. */
  @SuppressWarnings("FutureReturnValueIgnored") // The thread is a daemon.
  void close() {
    later(
        () -> {
          loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
          List.copyOf(open).forEach(exchange -> exchange.fail(Failures.stopped()));
        });
  }

  /** Runs a task on the loop, unless the lane has been closed. */
  void later(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException e) {
      // Closing has ended every exchange, so nothing is left for the task to do.
    }
  }
}
