package dev.weir.stage.frontier.pace;

import dev.weir.event.Priority;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The lines in which hosts wait for a slot of the instance. Hosts are served round-robin within the
 * highest priority that each has waiting, and one that must wait out a delay sleeps meanwhile.
 *
 * <p>Any thread may say that a host has {@link #changed} or a slot is {@link #freed}, and never
 * waits for that. The lines themselves belong to the one thread that is starting requests just now.
 */
final class HostLines<T> {
  /**
   * A request to a host that keeps timing out holds its slot for the whole timeout. Such hosts
   * therefore get extra slots only after the others have left them unused for this long.
   */
  private static final long QUIET_NANOS = Duration.ofSeconds(5).toNanos();

  private final int concurrency;
  private final LongSupplier nanos;
  private final Queue<HostPace<T>> misplaced = new ConcurrentLinkedQueue<>();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicInteger runningTimingOut = new AtomicInteger();
  private volatile int readyHosts;

  private final PriorityLine<HostPace<T>> ready = new PriorityLine<>();
  private final PriorityLine<HostPace<T>> readyTimingOut = new PriorityLine<>();
  private final NavigableSet<HostPace<T>> sleeping =
      new TreeSet<>(
          Comparator.<HostPace<T>>comparingLong(p -> p.wakeAt).thenComparingLong(p -> p.serial));
  private long lendAt = Long.MIN_VALUE;

  /** All that decides where a host with a waiting request stands. */
  record Place(boolean timingOut, Priority priority, long startAt) {}

  HostLines(int concurrency, LongSupplier nanos) {
    this.nanos = nanos;
    this.concurrency = concurrency;
  }

  /** Call it after each change to a host, while its lock is still held. */
  void changed(HostPace<T> pace) {
    if (!pace.misplaced && !Objects.equals(pace.wantedPlace(), pace.place)) {
      pace.misplaced = true;
      misplaced.add(pace);
    }
  }

  void freed(Slot<T> slot) {
    running.decrementAndGet();
    if (slot.startedTimingOut) {
      runningTimingOut.decrementAndGet();
    }
  }

  int running() {
    return running.get();
  }

  boolean hasSpareSlots() {
    return running() + readyHosts < concurrency;
  }

  /** Moves each host that has changed, or whose sleep is over. */
  void refresh(long now) {
    for (HostPace<T> pace; (pace = misplaced.poll()) != null; ) {
      synchronized (pace.lock) {
        pace.misplaced = false;
        place(pace, now);
      }
    }
    while (!sleeping.isEmpty() && sleeping.first().wakeAt <= now) {
      HostPace<T> pace = sleeping.first();
      synchronized (pace.lock) {
        place(pace, now);
      }
    }
  }

  /** The next slot that may start, which from now on counts as running; null if there is none. */
  @Nullable Slot<T> next(long now) {
    for (refresh(now); running() < concurrency; refresh(now)) {
      PriorityLine<HostPace<T>> line = timingOutMayStart(now) ? readyTimingOut : ready;
      HostPace<T> pace = line.first();
      if (pace == null) {
        break;
      }
      synchronized (pace.lock) {
        if (!pace.misplaced) {
          line.served(pace);
          // Read under the lock, so that no failure of the host lies between this time and the
          // start.
          return start(pace, nanos.getAsLong());
        }
      }
    }
    return null;
  }

  /** When the first sleeping host is due; {@code Long.MAX_VALUE} if there is none. */
  long wakeAt() {
    return sleeping.isEmpty() ? Long.MAX_VALUE : sleeping.first().wakeAt;
  }

  private Slot<T> start(HostPace<T> pace, long now) {
    Slot<T> slot = pace.start(now);
    slot.state = Slot.State.RUNNING;
    slot.startedTimingOut = pace.timingOut;
    slot.startedAt = now;
    int all = running.incrementAndGet();
    if (pace.timingOut) {
      runningTimingOut.incrementAndGet();
    } else if (all - runningTimingOut.get() > concurrency / 2) {
      lendAt = now + QUIET_NANOS;
    }
    place(pace, now);
    return slot;
  }

  /** Hosts that time out share an eighth of the slots, or half while others leave them free. */
  private boolean timingOutMayStart(long now) {
    return !readyTimingOut.isEmpty()
        && (runningTimingOut.get() < Math.max(1, concurrency / 8)
            || (ready.isEmpty() && running() < concurrency / 2 && now >= lendAt));
  }

  /** Files the host as ready, sleeping or neither. One that stays ready keeps its place. */
  private void place(HostPace<T> pace, long now) {
    Place place = pace.wantedPlace();
    pace.place = place;
    if (!sleeping.isEmpty()) {
      sleeping.remove(pace);
    }
    (pace.timingOut ? ready : readyTimingOut).remove(pace);
    PriorityLine<HostPace<T>> line = pace.timingOut ? readyTimingOut : ready;
    if (place == null) {
      line.remove(pace);
    } else if (place.startAt() <= now) {
      line.add(pace, place.priority());
    } else {
      line.remove(pace);
      pace.wakeAt = place.startAt();
      sleeping.add(pace);
    }
    readyHosts = ready.size();
  }
}
