package dev.weir.stage.frontier.pace;

import dev.weir.event.Priority;
import java.util.ArrayDeque;
import java.util.Deque;

/** One lane of a host in a {@link HostScheduler}: the requests that wait in it, in order. */
public final class LaneSlots<T> {
  final Priority priority;
  final Deque<Slot<T>> waiting = new ArrayDeque<>(2);

  /** The number of its host's turn at which it was last served; 0 if it is new. */
  long servedAt;

  public LaneSlots(Priority priority) {
    this.priority = priority;
  }
}
