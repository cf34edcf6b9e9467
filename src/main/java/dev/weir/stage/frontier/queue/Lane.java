package dev.weir.stage.frontier.queue;

import dev.weir.event.Priority;
import dev.weir.stage.frontier.pace.LaneSlots;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A part of a host's queue, first in and first out. Its tasks are stored under consecutive numbers
 * up to {@code tail}, so that a point read finds the next. Tasks finish out of order and leave
 * gaps. For the stream thread alone.
 */
final class Lane {
  /**
   * A task's number within its host starts with the lane's number, and counts up in this many bits.
   */
  private static final int BITS = 48;

  final HostQueue queue;
  final Priority priority;

  /** Stands for the crawl whose links it holds; 0 or less if it holds pages that events name. */
  final long crawl;

  final NavigableMap<Long, ActiveTask> live = new TreeMap<>();
  final LaneSlots<Runnable> pace;
  long tail;
  long size;

  /** The number of the next task to bring into memory. */
  long loaded;

  /** About when its oldest event was produced. */
  long since;

  /** It has loaded a task since it came into memory. */
  boolean served;

  record Stored(Priority priority, long crawl, long head, long tail, long size, long since) {
    static Stored empty(int number, Priority priority, long crawl) {
      long start = (long) number << BITS;
      return new Stored(priority, crawl, start, start, 0, 0);
    }
  }

  Lane(HostQueue queue, Stored stored) {
    this.queue = queue;
    priority = stored.priority();
    crawl = stored.crawl();
    pace = new LaneSlots<>(priority);
    loaded = stored.head();
    tail = stored.tail();
    size = stored.size();
    since = stored.since();
  }

  Stored stored() {
    long head = live.isEmpty() ? loaded : Math.min(loaded, live.firstKey());
    return new Stored(priority, crawl, head, tail, size, oldest());
  }

  int number() {
    return numberOf(tail);
  }

  static int numberOf(long sequence) {
    return (int) (sequence >>> BITS);
  }

  boolean hasUnloaded() {
    return size > live.size();
  }

  long oldest() {
    return live.isEmpty() ? since : live.firstEntry().getValue().stored().job().timestamp();
  }
}
