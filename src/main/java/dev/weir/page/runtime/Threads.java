package dev.weir.page.runtime;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Named daemon threads that end when idle. Their queues need no limit, since only a bounded number
 * of tasks is in memory.
 *
 * @param died told of whatever a job lets escape, since that job's task would never end
 */
public record Threads(Consumer<Throwable> died) {
  /** Once shut down, it drops what it is given: the task is still stored. */
  public ThreadPoolExecutor pool(String name, int size) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            named(name),
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, named("timer"), new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  /** A timer keeps what its jobs throw to itself, so each must be wrapped in this. */
  public Runnable watched(Runnable job) {
    return () -> {
      try {
        job.run();
      } catch (Throwable e) {
        died.accept(e);
      }
    };
  }

  private ThreadFactory named(String name) {
    AtomicInteger count = new AtomicInteger();
    return job -> {
      Thread thread = new Thread(watched(job), "weir-" + name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }
}
