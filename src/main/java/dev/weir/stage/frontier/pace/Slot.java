package dev.weir.stage.frontier.pace;

import org.jspecify.annotations.Nullable;

/**
 * One request's place in a {@link HostScheduler}. It counts against {@code --concurrency} and
 * {@code --per-host} only while it is running.
 */
public final class Slot<T> {
  enum State {
    WAITING,
    RUNNING,
    BACKING_OFF,
    OUT
  }

  final HostPace<T> pace;

  /** Null for a resource of a rendered page. */
  final @Nullable LaneSlots<T> lane;

  private final T work;
  State state = State.WAITING;
  long dueAt;

  /** Orders the slots whose back-offs end at the same time. */
  long serial;

  long startedAt;
  boolean startedTimingOut;
  boolean runsAlone;

  Slot(HostPace<T> pace, @Nullable LaneSlots<T> lane, T work) {
    this.pace = pace;
    this.lane = lane;
    this.work = work;
  }

  T work() {
    return work;
  }

  /**
   * Once it runs, its host starts nothing more until it has its answer. Call it under the host's
   * lock.
   */
  public void runAlone() {
    runsAlone = true;
  }

  /** When it last began to run. */
  public long startedAt() {
    return startedAt;
  }

  public HostPace<T> host() {
    return pace;
  }
}
