package dev.weir.stage.frontier.pace;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which request of an instance may start now. Hosts are served round-robin within the
 * highest priority that each has waiting, and a host that must wait holds no slot meanwhile. Not
 * thread-safe: {@link Dispatcher} holds the lock.
 */
public final class HostScheduler<T> {
  /** For how many hosts with no work the pace is still remembered. */
  private static final int REMEMBERED = 10_000;

  /**
   * A request to a host that keeps timing out holds its slot for the whole timeout. Such hosts
   * therefore get extra slots only after the others have left them unused for this long.
   */
  private static final long QUIET_NANOS = Duration.ofSeconds(5).toNanos();

  private final Politeness politeness;
  private final LongSupplier nanos;
  private final PriorityLine<HostPace<T>> ready = new PriorityLine<>();
  private final PriorityLine<HostPace<T>> readyTimingOut = new PriorityLine<>();
  private final NavigableSet<HostPace<T>> sleeping =
      new TreeSet<>(
          Comparator.<HostPace<T>>comparingLong(p -> p.wakeAt).thenComparingLong(p -> p.serial));
  private final NavigableSet<Slot<T>> backingOff =
      new TreeSet<>(
          Comparator.<Slot<T>>comparingLong(s -> s.dueAt).thenComparingLong(s -> s.serial));
  private final Map<String, HostPace<T>> idle = new LinkedHashMap<>();
  private final Map<String, HostPace<T>> opened = new HashMap<>();
  private HostLimits.Source limits;
  private long serials;
  private long lendAt = Long.MIN_VALUE;
  private int running;
  private int runningTimingOut;

  HostScheduler(Politeness politeness, LongSupplier nanos) {
    this.politeness = politeness;
    this.limits = politeness;
    this.nanos = nanos;
  }

  /** Each call needs its {@link #close}. The host "" is the disk, with no delay. */
  public HostPace<T> open(String host) {
    HostPace<T> pace = opened.computeIfAbsent(host, this::rememberedOrNew);
    pace.users++;
    return pace;
  }

  private HostPace<T> rememberedOrNew(String host) {
    HostPace<T> pace = idle.remove(host);
    if (pace == null) {
      return new HostPace<>(host, serials++, limitsOf(host));
    }
    pace.limits = limitsOf(host);
    return pace;
  }

  private HostLimits limitsOf(String host) {
    return host.isEmpty()
        ? new HostLimits(politeness.perHost(), Duration.ZERO, false)
        : limits.of(host);
  }

  /** Opens a host's pace, and restores its stored pauses and outage. */
  public HostPace<T> open(String host, HostState stored) {
    HostPace<T> pace = open(host);
    pace.restore(stored, nanos.getAsLong());
    schedule(pace);
    return pace;
  }

  /** What to store of a host's pace. */
  public HostState state(HostPace<T> pace) {
    return pace.state(nanos.getAsLong());
  }

  /** Reads or changes a host's {@link Breaker} or its {@link LocalFaults}. */
  public <R> R change(HostPace<T> pace, Function<HostPace<T>, R> use) {
    R result = use.apply(pace);
    schedule(pace);
    return result;
  }

  /** Closes a host that has no work. A pause or delay that still runs is remembered. */
  public void close(HostPace<T> pace) {
    if (--pace.users > 0) {
      return;
    }
    opened.remove(pace.host);
    long now = nanos.getAsLong();
    if (!pace.settled(now)) {
      idle.put(pace.host, pace);
    }
    Iterator<HostPace<T>> oldest = idle.values().iterator();
    while (oldest.hasNext() && (oldest.next().settled(now) || idle.size() > REMEMBERED)) {
      oldest.remove();
    }
  }

  public Slot<T> add(HostPace<T> pace, LaneSlots<T> lane, T work) {
    Slot<T> slot = new Slot<>(pace, lane, serials++, work);
    pace.waiting.add(slot, false);
    if (lane.waiting.size() == 1) {
      schedule(pace);
    }
    return slot;
  }

  /** Adds a request of a rendered page. It counts against the caps, but not the host's delay. */
  public Slot<T> addResource(HostPace<T> pace, T work) {
    Slot<T> slot = new Slot<>(pace, null, serials++, work);
    pace.resources.add(slot);
    schedule(pace);
    return slot;
  }

  /** Adds work ahead of its lane's other work, after a wait. */
  public Slot<T> addFirst(HostPace<T> pace, LaneSlots<T> lane, T work, Duration wait) {
    Slot<T> slot = new Slot<>(pace, lane, serials++, work);
    again(slot, wait);
    return slot;
  }

  /** The next slot that may start, which from now on counts as running; null if there is none. */
  @Nullable Slot<T> next() {
    long now = nanos.getAsLong();
    while (!backingOff.isEmpty() && backingOff.first().dueAt <= now) {
      Slot<T> due = backingOff.first();
      release(due);
      again(due, Duration.ZERO);
    }
    while (!sleeping.isEmpty() && sleeping.first().wakeAt <= now) {
      schedule(sleeping.first());
    }
    if (running >= politeness.concurrency()) {
      return null;
    }
    PriorityLine<HostPace<T>> hosts = timingOutMayStart(now) ? readyTimingOut : ready;
    HostPace<T> pace = hosts.first();
    if (pace == null) {
      return null;
    }
    hosts.served(pace);
    Slot<T> slot = pace.start(now);
    slot.state = Slot.State.RUNNING;
    slot.startedTimingOut = pace.timingOut;
    slot.startedAt = now;
    running++;
    runningTimingOut += pace.timingOut ? 1 : 0;
    if (!pace.timingOut && running - runningTimingOut > politeness.concurrency() / 2) {
      lendAt = now + QUIET_NANOS;
    }
    schedule(pace);
    return slot;
  }

  /** Hosts that time out share an eighth of the slots, or half while others leave them free. */
  private boolean timingOutMayStart(long now) {
    int all = politeness.concurrency();
    return !readyTimingOut.isEmpty()
        && (runningTimingOut < Math.max(1, all / 8)
            || (ready.isEmpty() && running < all / 2 && now >= lendAt));
  }

  /** When the next delay, pause or back-off ends; {@code Long.MAX_VALUE} if none is running. */
  long wakeAt() {
    return Math.min(
        sleeping.isEmpty() ? Long.MAX_VALUE : sleeping.first().wakeAt,
        backingOff.isEmpty() ? Long.MAX_VALUE : backingOff.first().dueAt);
  }

  /** Frees a slot, whether it waits, runs or backs off. Doing so twice is harmless. */
  public void release(Slot<T> slot) {
    HostPace<T> pace = slot.pace;
    switch (slot.state) {
      case WAITING -> {
        if (slot.lane == null) {
          pace.resources.remove(slot);
        } else {
          pace.waiting.remove(slot);
        }
      }
      case RUNNING -> {
        pace.running--;
        pace.connecting = slot.equals(pace.connecting) ? null : pace.connecting;
        pace.alone = slot.equals(pace.alone) ? null : pace.alone;
        running--;
        runningTimingOut -= slot.startedTimingOut ? 1 : 0;
      }
      case BACKING_OFF -> {
        backingOff.remove(slot);
        pace.backingOff--;
      }
      case OUT -> {}
    }
    slot.state = Slot.State.OUT;
    schedule(pace);
  }

  /** Puts a released slot back ahead of its lane's other work, after a wait. */
  void again(Slot<T> slot, Duration wait) {
    if (wait.isZero()) {
      slot.state = Slot.State.WAITING;
      slot.pace.waiting.add(slot, true);
      schedule(slot.pace);
    } else {
      slot.state = Slot.State.BACKING_OFF;
      slot.dueAt = nanos.getAsLong() + wait.toNanos();
      slot.pace.backingOff++;
      backingOff.add(slot);
    }
  }

  /**
   * Call it as a running slot begins its request. Returns whether the host has a delay. If so, the
   * host starts nothing more until {@link #sent} or {@link #release}, so that the time to connect
   * does not count as part of the delay.
   */
  public boolean connecting(Slot<T> slot) {
    if (slot.state != Slot.State.RUNNING || slot.lane == null || slot.pace.gap() == 0) {
      return false;
    }
    slot.pace.connecting = slot;
    schedule(slot.pace);
    return true;
  }

  /** The slot's request is on the wire, and the host's delay counts from now. */
  public void sent(Slot<T> slot) {
    HostPace<T> pace = slot.pace;
    if (slot.equals(pace.connecting)) {
      pace.connecting = null;
      pace.restartDelay(nanos.getAsLong());
      schedule(pace);
    }
  }

  /** The slot has its answer, and runs on only for the body. Others may start beside it. */
  public void streaming(Slot<T> slot) {
    if (slot.equals(slot.pace.alone)) {
      slot.pace.alone = null;
      schedule(slot.pace);
    }
  }

  /** The host has dealt with a page, so it does not hang, and gets all its slots back. */
  public void responsive(HostPace<T> pace) {
    pace.timingOut = false;
    schedule(pace);
  }

  /** The host has answered without a complaint, which restores some of its pace. */
  public void recover(HostPace<T> pace) {
    pace.recover();
    schedule(pace);
  }

  public void timedOut(HostPace<T> pace) {
    pace.timingOut = true;
    schedule(pace);
  }

  /** The host said 429 or 503. */
  public void slowDown(HostPace<T> pace, @Nullable Duration retryAfter) {
    pace.slowDown(nanos.getAsLong(), retryAfter);
    schedule(pace);
  }

  /** The slot that just started sent no request after all. */
  public void refund(HostPace<T> pace) {
    pace.refund();
    schedule(pace);
  }

  /** Notes that the host's pages wait for its robots.txt, for {@link #why}. */
  public void awaitRobots(HostPace<T> pace) {
    pace.awaitsRobots = true;
  }

  /** Ends that wait. If the file could not be read, the host gets no request for a while. */
  public void endRobots(HostPace<T> pace, Duration pause) {
    pace.awaitsRobots = false;
    if (!pause.isZero()) {
      pace.pause(nanos.getAsLong(), pause, WaitReason.ROBOTS);
      schedule(pace);
    }
  }

  /** Counts the host's pages that wait for the browser or are in it, for {@link #why}. */
  public void rendering(HostPace<T> pace, int more) {
    pace.rendering += more;
  }

  /** Puts other settings in force, also for the hosts that are waiting. */
  public void limit(HostLimits.Source changed) {
    if (!changed.equals(limits)) {
      limits = changed;
      for (HostPace<T> pace : opened.values()) {
        pace.limits = limitsOf(pace.host);
        schedule(pace);
      }
    }
  }

  public void crawlDelay(HostPace<T> pace, Duration delay) {
    if (pace.crawlDelay != delay.toNanos()) {
      pace.crawlDelay = delay.toNanos();
      schedule(pace);
    }
  }

  /** How much unfinished work of this host is worth holding in memory. */
  public int window(HostPace<T> pace) {
    return pace.window();
  }

  WaitReason why(HostPace<T> pace) {
    return pace.why(nanos.getAsLong());
  }

  public int running() {
    return running;
  }

  /** Whether slots would stay free even if every ready host started a request. */
  public boolean hasSpareSlots() {
    return running + ready.size() < politeness.concurrency();
  }

  /** Files the host as ready, sleeping or neither. One that stays ready keeps its place. */
  private void schedule(HostPace<T> pace) {
    if (!sleeping.isEmpty()) {
      sleeping.remove(pace);
    }
    (pace.timingOut ? ready : readyTimingOut).remove(pace);
    PriorityLine<HostPace<T>> line = pace.timingOut ? readyTimingOut : ready;
    if (!pace.wantsSlot()) {
      line.remove(pace);
    } else if (pace.nextStart() <= nanos.getAsLong()) {
      line.add(pace, pace.priority());
    } else {
      line.remove(pace);
      pace.wakeAt = pace.nextStart();
      sleeping.add(pace);
    }
  }
}
