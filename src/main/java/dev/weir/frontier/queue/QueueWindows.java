package dev.weir.frontier.queue;

import dev.weir.frontier.pace.Dispatcher;
import dev.weir.frontier.pace.HostPace;
import dev.weir.frontier.pace.HostScheduler;
import dev.weir.job.FrontierRecord;
import dev.weir.job.StepTask;
import dev.weir.job.Task;
import dev.weir.store.Table;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Decides which of a partition's stored tasks are in memory, as {@link ActiveTask}s. A queue's
 * window is its few tasks in memory. The host's pace sets the window's size, and all windows share
 * one budget. For the stream thread alone.
 *
 * <p>Queues with room in their window wait in one line, and load one task each time they reach its
 * front, so that all hosts are served fairly. The waiting tasks of a paused host leave memory until
 * the pause ends. If there are more hosts than fit in memory, each queue leaves memory once it has
 * been served, and the scan of {@link HostQueues} brings it back later.
 */
final class QueueWindows {
  /** What an active task costs in memory beyond its stored bytes. */
  private static final int TASK_OVERHEAD = 1500;

  private static final int STEP_WINDOW = 32;
  private static final int READS_AT_ONCE = 2048;

  private final StageResources resources;
  private final Dispatcher dispatcher;
  private final Table table;
  private final HostQueues queues;
  private final Outbox outbox;
  private final Consumer<ActiveTask> starter;
  private final Deque<HostQueue> line = new ArrayDeque<>();
  private final NavigableSet<HostQueue> sleeping =
      new TreeSet<>(Comparator.<HostQueue>comparingLong(q -> q.wakeAt).thenComparing(q -> q.name));
  private long weight;

  /** The starter gets each task that comes into memory. */
  QueueWindows(
      StageResources resources,
      Table table,
      HostQueues queues,
      Outbox outbox,
      Consumer<ActiveTask> starter) {
    this.resources = resources;
    this.dispatcher = resources.dispatcher();
    this.table = table;
    this.queues = queues;
    this.outbox = outbox;
    this.starter = starter;
  }

  /** Starts a task that has just been stored, if no other is ahead of it. That saves a read. */
  void offer(HostQueue queue, long sequence, Task task, int bytes) {
    if (line.isEmpty()
        && queue.size == queue.live.size() + 1
        && queues.isResident(queue)
        && hasBudget(queue)
        && wantsMore(queue)) {
      start(queue, sequence, task, bytes);
    }
  }

  /** Stores a queue, and puts it where it now belongs. This must follow every change to it. */
  void update(HostQueue queue) {
    long now = resources.clock().getAsLong();
    copyPace(queue);
    if (queue.isPaused(now)) {
      unload(queue);
    }
    if (queues.save(queue, now)) {
      place(queue, now);
    } else {
      wake(queue);
      closePace(queue);
    }
  }

  /** Frees the memory of a task that has ended. */
  void remove(ActiveTask active) {
    active.queue.live.remove(active.sequence);
    weight -= active.weight;
  }

  /** Loads tasks until no more fit or the deadline passes. Says whether it did anything. */
  boolean fill(long deadline) {
    long now = resources.clock().getAsLong();
    while (!sleeping.isEmpty() && sleeping.first().wakeAt <= now) {
      update(sleeping.first());
    }
    for (Iterator<HostQueue> latest = sleeping.descendingIterator();
        queues.isCrowded(now) && latest.hasNext(); ) {
      HostQueue queue = latest.next();
      if (queue.live.isEmpty()) {
        latest.remove();
        evict(queue, now);
      }
    }
    for (HostQueue queue : queues.scan(now)) {
      if (queue.size == 0) {
        update(queue);
      } else {
        place(queue, now);
      }
    }
    boolean worked = false;
    while (!line.isEmpty()
        && (!worked || resources.clock().getAsLong() < deadline)
        && takeTurn(now)) {
      worked = true;
    }
    return worked;
  }

  /**
   * Serves the first queue in line, unless it must wait there for memory. One that leaves the line
   * while it has active tasks comes back when one of them ends.
   */
  private boolean takeTurn(long now) {
    HostQueue queue = line.getFirst();
    boolean leaves = queue.served && queues.isCrowded(now);
    boolean wants = !leaves && queues.isResident(queue) && wantsMore(queue);
    boolean fits = wants && hasBudget(queue);
    if (wants && !fits && queue.live.isEmpty()) {
      return false;
    }
    line.removeFirst();
    queue.inLine = false;
    if (fits) {
      loadNext(queue);
      joinLine(queue);
    } else if (leaves && queue.live.isEmpty() && queues.isResident(queue)) {
      wake(queue);
      evict(queue, now);
    }
    return true;
  }

  private void place(HostQueue queue, long now) {
    if (queues.isResident(queue)) {
      wake(queue);
      if (queue.isPaused(now)) {
        queue.wakeAt = queue.dueAt();
        sleeping.add(queue);
      } else {
        joinLine(queue);
      }
    }
  }

  private void wake(HostQueue queue) {
    if (queue.wakeAt != 0) {
      sleeping.remove(queue);
      queue.wakeAt = 0;
    }
  }

  private void joinLine(HostQueue queue) {
    if (!queue.inLine && queue.hasUnloaded()) {
      queue.inLine = true;
      line.addLast(queue);
    }
  }

  private void evict(HostQueue queue, long now) {
    copyPace(queue);
    closePace(queue);
    queues.evict(queue, now);
  }

  private HostPace<Runnable> pace(HostQueue queue) {
    if (queue.pace == null) {
      queue.pace = dispatcher.ask(scheduler -> scheduler.open(queue.name, queue.host));
    }
    return queue.pace;
  }

  private void copyPace(HostQueue queue) {
    HostPace<Runnable> pace = queue.pace;
    if (pace != null) {
      queue.host = dispatcher.ask(scheduler -> scheduler.state(pace));
    }
  }

  void closePace(HostQueue queue) {
    HostPace<Runnable> pace = queue.pace;
    queue.pace = null;
    if (pace != null) {
      dispatcher.tell(scheduler -> scheduler.close(pace));
    }
  }

  private boolean wantsMore(HostQueue queue) {
    return queue.hasUnloaded()
        && queue.wakeAt == 0
        && queue.live.size()
            < (StepTask.isQueue(queue.name)
                ? STEP_WINDOW
                : dispatcher.ask(s -> s.window(pace(queue))));
  }

  /**
   * The tasks of hosts that hang can use up the budget. A queue with no active task may therefore
   * use up to three times the budget while request slots are free.
   */
  private boolean hasBudget(HostQueue queue) {
    long budget = resources.taskBytes().getAsLong();
    return weight < budget
        || (weight < 3 * budget
            && queue.live.isEmpty()
            && dispatcher.ask(HostScheduler::hasSpareSlots));
  }

  /** Reads past the gaps that ended tasks have left, but only so many in one call. */
  private void loadNext(HostQueue queue) {
    for (int reads = 0; reads < READS_AT_ONCE; reads++) {
      long sequence = queue.loaded++;
      byte[] record = queue.live.containsKey(sequence) ? null : table.get(queue.taskKey(sequence));
      if (record != null) {
        start(queue, sequence, (Task) FrontierRecord.of(record), record.length);
        return;
      }
    }
  }

  private void start(HostQueue queue, long sequence, Task task, int bytes) {
    ActiveTask active =
        new ActiveTask(
            queue, pace(queue), sequence, task, bytes + bytes / 2 + TASK_OVERHEAD, outbox);
    queue.loaded = sequence + 1;
    queue.served = true;
    queue.live.put(sequence, active);
    weight += active.weight;
    starter.accept(active);
  }

  /** Moves a paused host's waiting tasks back to the table, with their redirects and attempts. */
  private void unload(HostQueue queue) {
    for (ActiveTask active : List.copyOf(queue.live.values())) {
      Task resumeAs = active.suspend();
      if (resumeAs != null) {
        if (!resumeAs.equals(active.stored())) {
          table.put(queue.taskKey(active.sequence), resumeAs.toBytes());
        }
        queue.since = queue.oldest();
        queue.loaded = Math.min(queue.loaded, active.sequence);
        remove(active);
      }
    }
  }
}
