package dev.weir.stage.frontier.pace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.event.Priority;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The dispatcher on real threads. */
@SuppressWarnings("FutureReturnValueIgnored") // A step that fails leaves its request unended.
class DispatcherTest {
  private static final int HOSTS = 12;
  private static final int AT_ONCE = 50;
  private static final int REQUESTS = 60_000;

  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(8);
  private final List<Throwable> faults = new CopyOnWriteArrayList<>();
  private final Dispatcher dispatcher =
      new Dispatcher(
          new Politeness(10, 2, Duration.ZERO),
          System::nanoTime,
          (job, nanos) -> threads.schedule(job, nanos, TimeUnit.NANOSECONDS),
          () -> true,
          faults::add);
  private final HostScheduler<Runnable> scheduler = dispatcher.scheduler();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicIntegerArray runningAt = new AtomicIntegerArray(HOSTS);
  private final AtomicInteger most = new AtomicInteger();
  private final AtomicInteger mostAtAHost = new AtomicInteger();
  private final AtomicInteger ended = new AtomicInteger();

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void manyThreadsKeepTheCapsAndLoseNoRequest() {
    for (int i = 0; i < AT_ONCE; i++) {
      int number = i;
      threads.execute(() -> request(number));
    }

    await().atMost(Duration.ofMinutes(1)).until(() -> ended.get() == REQUESTS);
    assertThat(faults).isEmpty();
    assertThat(most.get()).isBetween(2, 10);
    assertThat(mostAtAHost.get()).isBetween(1, 2);
    assertThat(scheduler.running()).isZero();
  }

  /** Some requests back off first, some are cancelled while they wait, and some time out. */
  private void request(int number) {
    int host = number % HOSTS;
    HostPace<Runnable> pace = scheduler.open("h" + host);
    CompletableFuture<Boolean> granted = new CompletableFuture<>();
    Runnable grant =
        () -> {
          most.accumulateAndGet(running.incrementAndGet(), Math::max);
          mostAtAHost.accumulateAndGet(runningAt.incrementAndGet(host), Math::max);
          granted.complete(true);
        };
    LaneSlots<Runnable> lane = new LaneSlots<>(number % 7 == 0 ? Priority.HIGH : Priority.NORMAL);
    Duration wait = Duration.ofNanos(number % 5 * 100_000L);
    scheduler.release(scheduler.addFirst(pace, lane, () -> {}, wait));
    Slot<Runnable> slot = scheduler.addFirst(pace, lane, grant, wait);
    granted.thenRunAsync(() -> end(number, slot), threads);
    dispatcher.startReady();
  }

  private void end(int number, Slot<Runnable> slot) {
    running.decrementAndGet();
    runningAt.decrementAndGet(number % HOSTS);
    if (number % 101 == 0) {
      scheduler.timedOut(slot.host());
    } else {
      scheduler.responsive(slot.host());
    }
    scheduler.release(slot);
    scheduler.close(slot.host());
    ended.incrementAndGet();
    dispatcher.startReady();
    if (number + AT_ONCE < REQUESTS) {
      request(number + AT_ONCE);
    }
  }
}
