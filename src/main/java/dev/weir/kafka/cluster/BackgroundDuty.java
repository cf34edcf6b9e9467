package dev.weir.kafka.cluster;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a step on its own thread. If the step throws, it warns once and keeps trying. */
public final class BackgroundDuty implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundDuty.class);
  private static final Duration AFTER_FAULT = Duration.ofSeconds(1);

  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread;

  /**
   * Runs the step after each pause, and the last step on the same thread when closed.
   *
   * @param died told if an {@link Error} ends the thread
   */
  public BackgroundDuty(
      String duty,
      Cluster cluster,
      Duration pause,
      Runnable step,
      Runnable last,
      Consumer<Throwable> died) {
    thread =
        new Thread(
            () -> {
              boolean failing = false;
              while (waitFor(failing ? AFTER_FAULT : pause)) {
                failing = !attempt(step, failing ? null : duty, cluster);
              }
              Thread.interrupted();
              attempt(last, null, cluster);
            },
            "weir-" + duty.replace(' ', '-'));
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((dead, fault) -> died.accept(fault));
    thread.start();
  }

  /** Runs a job once, on a thread of its own that does not keep the process alive. */
  public static void once(String name, Runnable job) {
    Thread thread = new Thread(job, "weir-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  private boolean attempt(Runnable step, @Nullable String duty, Cluster cluster) {
    try {
      step.run();
      return true;
    } catch (RuntimeException e) {
      if (duty != null && closing.getCount() > 0) {
        LOG.warn("{} is held up: {}", duty, cluster.explain(e), e);
      }
      return false;
    }
  }

  private boolean waitFor(Duration pause) {
    try {
      return !closing.await(pause.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      return false;
    }
  }

  @Override
  public void close() {
    closing.countDown();
    thread.interrupt();
    try {
      thread.join(3000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
