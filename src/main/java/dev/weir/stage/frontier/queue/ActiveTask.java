package dev.weir.stage.frontier.queue;

import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.frontier.pace.LaneSlots;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A stored task while it is in memory. It is the link between the queue, on the stream thread, and
 * the code that runs the task, on other threads. That code sends its records through here, and says
 * what it waits for, so that the queue can stop it at any moment.
 */
public final class ActiveTask {
  @SuppressWarnings("StaticAssignmentOfThrowable") // Only a signal; its stack trace is never read.
  private static final CancellationException STOPPED = new CancellationException();

  final Lane lane;
  final long sequence;
  final int weight;
  private final Task stored;
  private final HostPace<Runnable> host;
  private final LaneSlots<Runnable> pace;
  private final Outbox outbox;
  private volatile boolean cancelled;
  private volatile @Nullable Wait waiting;

  private record Wait(CompletableFuture<?> future, @Nullable Task resumeAs) {}

  ActiveTask(
      Lane lane, HostPace<Runnable> host, long sequence, Task stored, int weight, Outbox outbox) {
    this(lane, lane.pace, host, sequence, stored, weight, outbox);
  }

  private ActiveTask(
      Lane lane,
      LaneSlots<Runnable> pace,
      HostPace<Runnable> host,
      long sequence,
      Task stored,
      int weight,
      Outbox outbox) {
    this.lane = lane;
    this.pace = pace;
    this.host = host;
    this.sequence = sequence;
    this.stored = stored;
    this.weight = weight;
    this.outbox = outbox;
  }

  /**
   * A request that this task makes beside others, to any host. It has a wait of its own, which its
   * maker must {@link #cancel}. The queue does not know it, so it sends no records.
   */
  public ActiveTask part(HostPace<Runnable> itsHost) {
    return new ActiveTask(
        lane, new LaneSlots<>(lane.priority), itsHost, sequence, stored, 0, outbox);
  }

  public Task stored() {
    return stored;
  }

  public HostPace<Runnable> host() {
    return host;
  }

  public LaneSlots<Runnable> lane() {
    return pace;
  }

  /** Sends the task's last records. Only the first call counts. It never blocks. */
  public void finish(TaskRecords records) {
    waiting = null; // Or the response would stay in memory until the next tick.

    outbox.post(this, records, null);
  }

  /** Sends some records, and stores the task as it stands after them. It never blocks. */
  public void advance(TaskRecords records, Task progress) {
    outbox.post(this, records, progress);
  }

  /** Blocks while Kafka is behind. A worker thread calls it before it sends much. */
  public void awaitRoom() {
    outbox.awaitRoom();
  }

  /** Tells the queue that its host's pace has changed, so that the queue stores it. */
  public void paceChanged() {
    outbox.post(this, TaskRecords.NONE, null);
  }

  /** Whether it is still in its window. For the stream thread. */
  boolean isLive() {
    return equals(lane.live.get(sequence));
  }

  /** Whether a user has paused this host, and it is not the task's own. */
  public boolean isPausedElsewhere(String host) {
    return !host.equals(lane.queue.name) && lane.queue.pauses.holdsHost(host);
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /**
   * Returns a future for the next thing that the task waits for. If the queue stops the task, it
   * completes that future with a {@link CancellationException}.
   *
   * @param resumeAs if set, the queue may end the wait to free memory, and later run this task in
   *     its place
   */
  public <T> CompletableFuture<T> waitFor(@Nullable Task resumeAs) {
    CompletableFuture<T> future = new CompletableFuture<>();
    waiting = new Wait(future, resumeAs);
    if (cancelled) {
      future.completeExceptionally(STOPPED);
    }
    return future;
  }

  /** Keeps the task from beginning anything new. {@link #cancel} also ends what it has begun. */
  void markCancelled() {
    cancelled = true;
  }

  /** Stops the task, and ends its wait. */
  public void cancel() {
    cancelled = true;
    Wait wait = waiting;
    if (wait != null) {
      wait.future().completeExceptionally(STOPPED);
    }
  }

  /** Stops the task if its current wait allows that, and returns the task to store; else null. */
  @Nullable Task suspend() {
    Wait wait = waiting;
    return wait != null && wait.resumeAs() != null && wait.future().completeExceptionally(STOPPED)
        ? wait.resumeAs()
        : null;
  }
}
