package dev.weir.work;

import dev.weir.fetch.Outcome;
import dev.weir.fetch.Robots;
import dev.weir.frontier.Turn;
import dev.weir.job.Cursor;
import dev.weir.job.Task;
import dev.weir.job.Visit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stored task while it is in memory. One thread works on it at a time, and hands it to the next
 * through a lock or a queue; only {@link #drop} comes from outside.
 */
final class Ticket {
  final Backlog backlog;
  final long sequence;
  final Task stored;
  final int weight;
  final Outbox outbox;

  /** Guarded by the {@link Dispatcher}'s lock. */
  @Nullable Turn<Ticket> turn;

  /** The robots.txt that was just loaded for this ticket, in case the cache has lost it since. */
  @Nullable Robots robots;

  int failedAttempts;

  /** When it first failed since it came into memory. */
  @Nullable Long firstFailure;

  /** The failure that ends it, once its host is known to be up. */
  Outcome.@Nullable Failed lastFailure;

  private Task current;
  private volatile boolean dropped;
  private volatile @Nullable Abort abort;

  Ticket(Backlog backlog, long sequence, Task stored, int weight, Outbox outbox) {
    this.backlog = backlog;
    this.sequence = sequence;
    this.stored = stored;
    this.current = stored;
    this.weight = weight;
    this.outbox = outbox;
    failedAttempts = stored instanceof Visit visit ? visit.attempts() : 0;
  }

  /**
   * A streamed file's progress may still be in the outbox, and must not be stored before its items.
   */
  boolean canBeStored() {
    return lastFailure == null && visit().cursor() == null;
  }

  /** Its failures have turned out to be part of an outage. */
  void forgetFailures() {
    failedAttempts = 0;
    firstFailure = null;
    lastFailure = null;
  }

  /** When its latest turn began. */
  long startedAt() {
    return Objects.requireNonNull(turn).startedAt();
  }

  /** The stored visit, with the redirects and the progress since. */
  Visit visit() {
    return (Visit) current;
  }

  void goOnAs(Visit next) {
    current = next;
  }

  /** Notes a stream's progress, and returns the task to store with it. */
  Visit reached(Cursor cursor) {
    current = visit().at(cursor);
    return ((Visit) stored).at(cursor);
  }

  /** Begins a phase, such as a request, that {@link #drop} must be able to stop. */
  Abort begin() {
    Abort phase = new Abort();
    abort = phase;
    if (dropped) {
      phase.run();
    }
    return phase;
  }

  /** Stops the work, and makes the stream thread ignore whatever it still posts. */
  void drop() {
    dropped = true;
    Abort phase = abort;
    if (phase != null) {
      phase.run();
    }
  }

  boolean dropped() {
    return dropped;
  }
}
