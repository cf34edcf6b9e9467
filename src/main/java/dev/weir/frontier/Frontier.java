package dev.weir.frontier;

import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which request of an instance may start now. Hosts take turns, and one that waits holds no
 * slot. Not thread-safe: the owner locks.
 */
public final class Frontier<T> {
  /** The hosts with no work whose pace is still remembered. */
  private static final int REMEMBERED = 10_000;

  /** A slot lent to a hanging host is gone for a whole timeout, so a short lull lends none. */
  private static final long QUIET_NANOS = Duration.ofSeconds(5).toNanos();

  private final Politeness politeness;
  private final LongSupplier nanos;
  private final Set<Lane<T>> ready = new LinkedHashSet<>();
  private final Set<Lane<T>> readySuspects = new LinkedHashSet<>();
  private final NavigableSet<Lane<T>> sleeping =
      new TreeSet<>(
          Comparator.<Lane<T>>comparingLong(l -> l.wakeAt).thenComparingLong(l -> l.serial));
  private final NavigableSet<Turn<T>> backingOff =
      new TreeSet<>(
          Comparator.<Turn<T>>comparingLong(t -> t.dueAt).thenComparingLong(t -> t.serial));
  private final Map<String, Lane<T>> idle = new LinkedHashMap<>();
  private long serials;
  private long lendAt = Long.MIN_VALUE;
  private int running;
  private int runningSuspects;

  public Frontier(Politeness politeness, LongSupplier nanos) {
    this.politeness = politeness;
    this.nanos = nanos;
  }

  /** The lane of a host that has none open. The empty host is the local disk, with no delay. */
  public Lane<T> open(String host) {
    Lane<T> lane = idle.remove(host);
    long delay = host.isEmpty() ? 0 : politeness.delay().toNanos();
    return lane != null ? lane : new Lane<>(host, serials++, politeness.perHost(), delay);
  }

  /** Opens a lane, and goes on from what was stored of it. */
  public Lane<T> open(String host, HostState stored) {
    Lane<T> lane = open(host);
    lane.restore(stored, nanos.getAsLong());
    return lane;
  }

  /** What to store of a lane. */
  public HostState state(Lane<T> lane) {
    return lane.state(nanos.getAsLong());
  }

  /** Reads or changes what is known of a host's outages. */
  public <R> R availability(Lane<T> lane, Function<Availability, R> use) {
    R result = use.apply(lane.availability);
    schedule(lane);
    return result;
  }

  /** Gives up a lane that has no work. A pause or delay that still runs is remembered. */
  public void close(Lane<T> lane) {
    long now = nanos.getAsLong();
    lane.held = false;
    if (!lane.settled(now)) {
      idle.put(lane.host, lane);
    }
    Iterator<Lane<T>> oldest = idle.values().iterator();
    while (oldest.hasNext() && (oldest.next().settled(now) || idle.size() > REMEMBERED)) {
      oldest.remove();
    }
  }

  public Turn<T> add(Lane<T> lane, T work) {
    Turn<T> turn = new Turn<>(lane, serials++, work);
    lane.waiting.addLast(turn);
    if (lane.waiting.size() == 1) {
      schedule(lane);
    }
    return turn;
  }

  /** The next turn that may start, which now holds its slots; null if there is none. */
  public @Nullable Turn<T> next() {
    long now = nanos.getAsLong();
    while (!backingOff.isEmpty() && backingOff.first().dueAt <= now) {
      Turn<T> due = backingOff.first();
      release(due);
      again(due, Duration.ZERO);
    }
    while (!sleeping.isEmpty() && sleeping.first().wakeAt <= now) {
      schedule(sleeping.first());
    }
    if (running >= politeness.concurrency()) {
      return null;
    }
    Set<Lane<T>> lanes = suspectMayStart(now) ? readySuspects : ready;
    if (lanes.isEmpty()) {
      return null;
    }
    Lane<T> lane = lanes.iterator().next();
    lanes.remove(lane);
    Turn<T> turn = lane.waiting.removeFirst();
    turn.state = Turn.State.RUNNING;
    turn.startedAsSuspect = lane.suspect;
    turn.startedAt = now;
    running++;
    runningSuspects += lane.suspect ? 1 : 0;
    if (!lane.suspect && running - runningSuspects > politeness.concurrency() / 2) {
      lendAt = now + QUIET_NANOS;
    }
    lane.started(now);
    schedule(lane);
    return turn;
  }

  /** Hosts that time out share an eighth of the slots, or half while others leave them free. */
  private boolean suspectMayStart(long now) {
    int all = politeness.concurrency();
    return !readySuspects.isEmpty()
        && (runningSuspects < Math.max(1, all / 8)
            || (ready.isEmpty() && running < all / 2 && now >= lendAt));
  }

  /** The clock's time at which {@link #next} may have more with no other change, or the maximum. */
  public long wakeAt() {
    return Math.min(
        sleeping.isEmpty() ? Long.MAX_VALUE : sleeping.first().wakeAt,
        backingOff.isEmpty() ? Long.MAX_VALUE : backingOff.first().dueAt);
  }

  /** Takes a turn out, whatever its state, and frees its slots. Doing so twice is harmless. */
  public void release(Turn<T> turn) {
    Lane<T> lane = turn.lane;
    switch (turn.state) {
      case WAITING -> lane.waiting.remove(turn);
      case RUNNING -> {
        lane.running--;
        lane.connecting = turn.equals(lane.connecting) ? null : lane.connecting;
        running--;
        runningSuspects -= turn.startedAsSuspect ? 1 : 0;
      }
      case BACKING_OFF -> {
        backingOff.remove(turn);
        lane.backingOff--;
      }
      case OUT -> {}
    }
    turn.state = Turn.State.OUT;
    schedule(lane);
  }

  /** Puts a released turn back at the front of its lane, after a wait. */
  public void again(Turn<T> turn, Duration wait) {
    if (wait.isZero()) {
      turn.state = Turn.State.WAITING;
      turn.lane.waiting.addFirst(turn);
      schedule(turn.lane);
    } else {
      turn.state = Turn.State.BACKING_OFF;
      turn.dueAt = nanos.getAsLong() + wait.toNanos();
      turn.lane.backingOff++;
      backingOff.add(turn);
    }
  }

  /** Puts a released turn at the back of its lane. */
  public void last(Turn<T> turn) {
    turn.state = Turn.State.WAITING;
    turn.lane.waiting.addLast(turn);
    schedule(turn.lane);
  }

  /**
   * A running turn begins its request. Returns whether its host has a delay, and so starts nothing
   * more until {@link #sent} or the turn's release: a slow connection must not use the delay up.
   */
  public boolean connecting(Turn<T> turn) {
    if (turn.state != Turn.State.RUNNING || turn.lane.gap() == 0) {
      return false;
    }
    turn.lane.connecting = turn;
    schedule(turn.lane);
    return true;
  }

  /** The turn's request is on the wire, and the host's delay counts from now. */
  public void sent(Turn<T> turn) {
    Lane<T> lane = turn.lane;
    if (turn.equals(lane.connecting)) {
      lane.connecting = null;
      lane.restartDelay(nanos.getAsLong());
      schedule(lane);
    }
  }

  /** The host has dealt with a page and did not complain, so it gets its slots and pace back. */
  public void answered(Lane<T> lane) {
    lane.suspect = false;
    recover(lane);
  }

  /** A response on the way to a page restores the pace, but the page itself may still hang. */
  public void recover(Lane<T> lane) {
    lane.recover();
    schedule(lane);
  }

  public void timedOut(Lane<T> lane) {
    lane.suspect = true;
    schedule(lane);
  }

  /** The host said 429 or 503. */
  public void slowDown(Lane<T> lane, @Nullable Duration retryAfter) {
    lane.slowDown(nanos.getAsLong(), retryAfter);
    schedule(lane);
  }

  /** The turn that just started sent no request after all. */
  public void refund(Lane<T> lane) {
    lane.refund();
    schedule(lane);
  }

  /** Lets nothing more of the lane start while its robots.txt loads. */
  public void hold(Lane<T> lane) {
    lane.held = true;
    schedule(lane);
  }

  /** Ends a {@link #hold}. The lane's delay and this pause both count from now. */
  public void resume(Lane<T> lane, Duration pause) {
    long now = nanos.getAsLong();
    lane.held = false;
    lane.restartDelay(now);
    if (!pause.isZero()) {
      lane.pause(now, pause, Wait.ROBOTS);
    }
    schedule(lane);
  }

  public void crawlDelay(Lane<T> lane, Duration delay) {
    if (lane.crawlDelay != delay.toNanos()) {
      lane.crawlDelay = delay.toNanos();
      schedule(lane);
    }
  }

  /** How much unfinished work of this lane is worth holding in memory. */
  public int window(Lane<T> lane) {
    return lane.window();
  }

  public Wait why(Lane<T> lane) {
    return lane.why(nanos.getAsLong());
  }

  public int running() {
    return running;
  }

  /** Whether slots would stay free even if every ready host started a request. */
  public boolean hasSpareSlots() {
    return running + ready.size() < politeness.concurrency();
  }

  /** Puts the lane where its state says. A lane that stays ready keeps its place in line. */
  private void schedule(Lane<T> lane) {
    if (!sleeping.isEmpty()) {
      sleeping.remove(lane);
    }
    (lane.suspect ? ready : readySuspects).remove(lane);
    Set<Lane<T>> line = lane.suspect ? readySuspects : ready;
    if (!lane.wantsSlot()) {
      line.remove(lane);
    } else if (lane.readyAt() <= nanos.getAsLong()) {
      line.add(lane);
    } else {
      line.remove(lane);
      lane.wakeAt = lane.readyAt();
      sleeping.add(lane);
    }
  }
}
