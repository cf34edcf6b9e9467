package dev.weir.frontier;

/** One piece of work's place in a {@link Frontier}, from {@code add} until it is dropped. */
public final class Turn<T> {
  enum State {
    WAITING,
    RUNNING,
    BACKING_OFF,
    OUT
  }

  final Lane<T> lane;
  final long serial;
  private final T work;
  State state = State.WAITING;
  long dueAt;
  long startedAt;
  boolean startedAsSuspect;

  Turn(Lane<T> lane, long serial, T work) {
    this.lane = lane;
    this.serial = serial;
    this.work = work;
  }

  public T work() {
    return work;
  }

  /** When it last got its slots. */
  public long startedAt() {
    return startedAt;
  }

  /** Whether it waits for its slots or for the end of a back-off. */
  public boolean waits() {
    return state == State.WAITING || state == State.BACKING_OFF;
  }

  public Lane<T> lane() {
    return lane;
  }
}
