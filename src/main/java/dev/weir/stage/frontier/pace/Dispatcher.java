package dev.weir.stage.frontier.pace;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts requests when the {@link HostScheduler} allows them. The thread that frees a slot starts
 * the next request, so a fast host never waits for a stream thread. If another thread is doing that
 * already, it leaves the work to that one. Thread-safe.
 */
public final class Dispatcher {
  private final HostScheduler<Runnable> scheduler;
  private final LongSupplier clock;
  private final ObjLongConsumer<Runnable> timer;
  private final BooleanSupplier hasRoom;
  private final Consumer<Throwable> broken;

  /** Calls of {@link #startReady} that are not yet served. One thread serves them all. */
  private final AtomicInteger calls = new AtomicInteger();

  private volatile long ownsUntil = Long.MAX_VALUE;
  private final AtomicLong timerAt = new AtomicLong(Long.MAX_VALUE);

  /**
   * Starts with no host.
   *
   * @param timer runs an action after so many nanoseconds
   * @param hasRoom false while responses pile up; call {@link #startReady} when that is over
   * @param broken told if no request can ever start again
   */
  public Dispatcher(
      Politeness politeness,
      LongSupplier clock,
      ObjLongConsumer<Runnable> timer,
      BooleanSupplier hasRoom,
      Consumer<Throwable> broken) {
    scheduler = new HostScheduler<>(politeness, clock);
    this.clock = clock;
    this.timer = timer;
    this.hasRoom = hasRoom;
    this.broken = broken;
  }

  /** In nanoseconds since 1970. */
  public LongSupplier clock() {
    return clock;
  }

  /** No request starts after this time, until the next call. */
  public void ownUntil(long time) {
    ownsUntil = time;
    startReady();
  }

  /** False while responses pile up. */
  public boolean hasRoom() {
    return hasRoom.getAsBoolean();
  }

  public HostScheduler<Runnable> scheduler() {
    return scheduler;
  }

  public WaitReason why(HostPace<Runnable> host) {
    WaitReason why = scheduler.why(host);
    return why == WaitReason.CONCURRENCY && !hasRoom() ? WaitReason.EXTRACTION : why;
  }

  /**
   * Runs the work of every slot that may start now. A call from within such work does not recurse.
   */
  public void startReady() {
    if (calls.getAndIncrement() > 0) {
      return;
    }
    try {
      int served = 1;
      do {
        for (Slot<Runnable> slot; (slot = next()) != null; ) {
          slot.work().run();
        }
        served = calls.addAndGet(-served);
      } while (served > 0);
    } catch (Throwable e) {
      // The count of calls now stays above zero, so no thread would ever start a request again.
      broken.accept(e);
    }
  }

  private @Nullable Slot<Runnable> next() {
    if (!hasRoom() || clock.getAsLong() >= ownsUntil) {
      scheduler.refresh();
      return null;
    }
    Slot<Runnable> slot = scheduler.next();
    long at = slot == null ? scheduler.wakeAt() : Long.MAX_VALUE;
    if (at < timerAt.get()) {
      timerAt.set(at);
      timer.accept(() -> wake(at), at - clock.getAsLong());
    }
    return slot;
  }

  private void wake(long at) {
    timerAt.compareAndSet(at, Long.MAX_VALUE);
    startReady();
  }
}
