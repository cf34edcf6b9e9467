package dev.weir.stage.frontier.pace;

import dev.weir.event.Priority;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * The requests that wait for one host, and which of them is next. Priorities take {@link
 * PriorityTurns}, and the lanes of one priority take even turns. A new lane goes first, so a single
 * event never waits for a round of crawls. It cannot do so twice in a row, because a list that is
 * read page by page is a new lane every time.
 */
final class WaitingSlots<T> {
  /** Those in which a request waits. */
  private final List<LaneSlots<T>> lanes = new ArrayList<>(1);

  private final PriorityTurns priorities = new PriorityTurns();
  private long turns;
  private boolean lastWasNew;

  void add(Slot<T> slot, boolean first) {
    LaneSlots<T> lane = Objects.requireNonNull(slot.lane);
    Deque<Slot<T>> waiting = lane.waiting;
    if (waiting.isEmpty()) {
      lanes.add(lane);
    }
    if (first) {
      waiting.addFirst(slot);
    } else {
      waiting.addLast(slot);
    }
  }

  void remove(Slot<T> slot) {
    LaneSlots<T> lane = Objects.requireNonNull(slot.lane);
    lane.waiting.remove(slot);
    if (lane.waiting.isEmpty()) {
      lanes.remove(lane);
    }
  }

  boolean isEmpty() {
    return lanes.isEmpty();
  }

  Priority highest() {
    return has(Priority.HIGH)
        ? Priority.HIGH
        : has(Priority.NORMAL) ? Priority.NORMAL : Priority.LOW;
  }

  /** Removes the request whose turn it is. There must be one. */
  Slot<T> take() {
    Priority level = Objects.requireNonNull(priorities.next(this::has));
    priorities.served(level, this::has);
    LaneSlots<T> next = null;
    for (LaneSlots<T> lane : lanes) {
      if (lane.priority == level && (next == null || rank(lane) < rank(next))) {
        next = lane;
      }
    }
    Slot<T> slot = Objects.requireNonNull(next).waiting.getFirst();
    remove(slot);
    lastWasNew = next.servedAt == 0;
    next.servedAt = ++turns;
    return slot;
  }

  private long rank(LaneSlots<T> lane) {
    return lane.servedAt == 0 && lastWasNew ? Long.MAX_VALUE : lane.servedAt;
  }

  private boolean has(Priority priority) {
    for (LaneSlots<T> lane : lanes) {
      if (lane.priority == priority) {
        return true;
      }
    }
    return false;
  }
}
