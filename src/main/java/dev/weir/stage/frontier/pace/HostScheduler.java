package dev.weir.stage.frontier.pace;

import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which request of an instance may start now. Each host has a lock of its own, so pages of
 * different hosts never wait for each other. After a change that may let a request start, call
 * {@link Dispatcher#startReady}.
 *
 * <p>Thread-safe, but for three methods. The {@link Dispatcher} calls {@link #next}, {@link
 * #refresh} and {@link #wakeAt} from one thread at a time.
 */
public final class HostScheduler<T> {
  private final LongSupplier nanos;
  private final OpenHosts<T> hosts;
  private final HostLines<T> lines;
  private final NavigableSet<Slot<T>> backingOff =
      new ConcurrentSkipListSet<>(
          Comparator.<Slot<T>>comparingLong(s -> s.dueAt).thenComparingLong(s -> s.serial));
  private final AtomicLong backOffs = new AtomicLong();

  HostScheduler(Politeness politeness, LongSupplier nanos) {
    this.nanos = nanos;
    hosts = new OpenHosts<>(politeness);
    lines = new HostLines<>(politeness.concurrency(), nanos);
  }

  /** Each call needs its {@link #close}. The host "" is the disk, with no delay. */
  public HostPace<T> open(String host) {
    return hosts.open(host);
  }

  /** Opens a host's pace, and restores its stored pauses and outage. */
  public HostPace<T> open(String host, HostState stored) {
    HostPace<T> pace = open(host);
    change(pace, () -> pace.restore(stored, nanos.getAsLong()));
    return pace;
  }

  /** Closes a host that has no work. A pause or delay that still runs is remembered. */
  public void close(HostPace<T> pace) {
    hosts.close(pace, nanos.getAsLong());
  }

  /** Puts other settings in force, also for the hosts that are waiting. */
  public void limit(HostLimits.Source changed) {
    hosts.limit(changed, (pace, limits) -> change(pace, () -> pace.limits = limits));
  }

  /** Reads or changes a host in one step, as for its {@link Breaker} or its {@link LocalFaults}. */
  public <R> R ask(HostPace<T> pace, Function<HostPace<T>, R> use) {
    synchronized (pace.lock) {
      R result = use.apply(pace);
      lines.changed(pace);
      return result;
    }
  }

  private void change(HostPace<T> pace, Runnable change) {
    ask(
        pace,
        host -> {
          change.run();
          return host;
        });
  }

  private <R> R read(HostPace<T> pace, Function<HostPace<T>, R> use) {
    synchronized (pace.lock) {
      return use.apply(pace);
    }
  }

  /** What to store of a host's pace. */
  public HostState state(HostPace<T> pace) {
    return read(pace, host -> host.state(nanos.getAsLong()));
  }

  public Slot<T> add(HostPace<T> pace, LaneSlots<T> lane, T work) {
    Slot<T> slot = new Slot<>(pace, lane, work);
    change(pace, () -> pace.waiting.add(slot, false));
    return slot;
  }

  /** Adds a request of a rendered page. It counts against the caps, but not the host's delay. */
  public Slot<T> addResource(HostPace<T> pace, T work) {
    Slot<T> slot = new Slot<>(pace, null, work);
    change(pace, () -> pace.resources.add(slot));
    return slot;
  }

  /** Adds work ahead of its lane's other work, after a wait. */
  public Slot<T> addFirst(HostPace<T> pace, LaneSlots<T> lane, T work, Duration wait) {
    Slot<T> slot = new Slot<>(pace, lane, work);
    change(pace, () -> again(slot, wait));
    return slot;
  }

  /** The next slot that may start, which from now on counts as running; null if there is none. */
  @Nullable Slot<T> next() {
    long now = nanos.getAsLong();
    for (Slot<T> first; (first = firstBackingOff()) != null && first.dueAt <= now; ) {
      Slot<T> due = first;
      change(due.pace, () -> endBackOff(due));
    }
    return lines.next(now);
  }

  /** Takes up the changes to hosts, for a caller that may start nothing just now. */
  void refresh() {
    lines.refresh(nanos.getAsLong());
  }

  /**
   * When the first delay, pause or back-off ends that {@link #next} has seen; {@code
   * Long.MAX_VALUE} if none is running.
   */
  long wakeAt() {
    Slot<T> first = firstBackingOff();
    return Math.min(lines.wakeAt(), first == null ? Long.MAX_VALUE : first.dueAt);
  }

  private @Nullable Slot<T> firstBackingOff() {
    Iterator<Slot<T>> slots = backingOff.iterator();
    return slots.hasNext() ? slots.next() : null;
  }

  private void endBackOff(Slot<T> slot) {
    if (slot.state == Slot.State.BACKING_OFF) {
      free(slot);
      again(slot, Duration.ZERO);
    }
  }

  /** Frees a slot, whether it waits, runs or backs off. Doing so twice is harmless. */
  public void release(Slot<T> slot) {
    change(slot.pace, () -> free(slot));
  }

  private void free(Slot<T> slot) {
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
        lines.freed(slot);
      }
      case BACKING_OFF -> {
        backingOff.remove(slot);
        pace.backingOff--;
      }
      case OUT -> {}
    }
    slot.state = Slot.State.OUT;
  }

  /** Puts a slot ahead of its lane's other work, after a wait. */
  private void again(Slot<T> slot, Duration wait) {
    if (wait.isZero()) {
      slot.state = Slot.State.WAITING;
      slot.pace.waiting.add(slot, true);
    } else {
      slot.state = Slot.State.BACKING_OFF;
      slot.dueAt = nanos.getAsLong() + wait.toNanos();
      slot.serial = backOffs.incrementAndGet();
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
    return ask(
        slot.pace,
        pace -> {
          boolean delayed = slot.state == Slot.State.RUNNING && slot.lane != null && pace.gap() > 0;
          pace.connecting = delayed ? slot : pace.connecting;
          return delayed;
        });
  }

  /** The slot's request is on the wire, and the host's delay counts from now. */
  public void sent(Slot<T> slot) {
    HostPace<T> pace = slot.pace;
    change(
        pace,
        () -> {
          if (slot.equals(pace.connecting)) {
            pace.connecting = null;
            pace.restartDelay(nanos.getAsLong());
          }
        });
  }

  /** The slot has its answer, and runs on only for the body. Others may start beside it. */
  public void streaming(Slot<T> slot) {
    HostPace<T> pace = slot.pace;
    change(pace, () -> pace.alone = slot.equals(pace.alone) ? null : pace.alone);
  }

  /** The host has dealt with a page, so it does not hang, and gets all its slots back. */
  public void responsive(HostPace<T> pace) {
    change(pace, () -> pace.timingOut = false);
  }

  /** The host has answered without a complaint, which restores some of its pace. */
  public void recover(HostPace<T> pace) {
    change(pace, pace::recover);
  }

  public void timedOut(HostPace<T> pace) {
    change(pace, () -> pace.timingOut = true);
  }

  /** The host said 429 or 503. */
  public void slowDown(HostPace<T> pace, @Nullable Duration retryAfter) {
    change(pace, () -> pace.slowDown(nanos.getAsLong(), retryAfter));
  }

  /** The slot that just started sent no request after all. */
  public void refund(HostPace<T> pace) {
    change(pace, pace::refund);
  }

  /** Notes that the host's pages wait for its robots.txt, for {@link #why}. */
  public void awaitRobots(HostPace<T> pace) {
    change(pace, () -> pace.awaitsRobots = true);
  }

  /** Ends that wait. If the file could not be read, the host gets no request for a while. */
  public void endRobots(HostPace<T> pace, Duration pause) {
    change(
        pace,
        () -> {
          pace.awaitsRobots = false;
          if (!pause.isZero()) {
            pace.pause(nanos.getAsLong(), pause, WaitReason.ROBOTS);
          }
        });
  }

  /** Counts the host's pages that wait for the browser or are in it, for {@link #why}. */
  public void rendering(HostPace<T> pace, int more) {
    change(pace, () -> pace.rendering += more);
  }

  public void crawlDelay(HostPace<T> pace, Duration delay) {
    change(pace, () -> pace.crawlDelay = delay.toNanos());
  }

  /** How much unfinished work of this host is worth holding in memory. */
  public int window(HostPace<T> pace) {
    return read(pace, HostPace::window);
  }

  WaitReason why(HostPace<T> pace) {
    return read(pace, host -> host.why(nanos.getAsLong()));
  }

  public int running() {
    return lines.running();
  }

  /** Whether slots would stay free even if every ready host started a request. */
  public boolean hasSpareSlots() {
    return lines.hasSpareSlots();
  }
}
