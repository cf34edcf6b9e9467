package dev.weir.stage.frontier.queue;

import dev.weir.event.Priority;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.frontier.pace.PriorityLine;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.WaitingEvent;
import dev.weir.stage.store.Table;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Decides which of a partition's stored tasks are in memory, as {@link ActiveTask}s. A queue's
 * window is its few tasks in memory. The host's pace sets the window's size, and all windows share
 * one budget. For the stream thread alone.
 *
 * <p>Lanes with room in their window wait in one line for each priority, and load one task each
 * time they reach its front, so that all hosts are served fairly. The waiting tasks of a paused
 * host leave memory until the pause ends. If there are more hosts than fit in memory, each queue
 * leaves memory once it has been served, and the scan of {@link HostQueues} brings it back later.
 */
final class QueueWindows {
  /** What an active task costs in memory beyond its stored bytes. */
  private static final int TASK_OVERHEAD = 1500;

  /** The window of a queue whose tasks load no page. */
  private static final int FIXED_WINDOW = 32;

  /** The window of a resumed id, whose tasks only go back to their hosts. */
  private static final int RESUMED_WINDOW = 500;

  private static final int READS_AT_ONCE = 2048;

  private final StageResources resources;
  private final Dispatcher dispatcher;
  private final Table table;
  private final HostQueues queues;
  private final Outbox outbox;
  private final Consumer<ActiveTask> starter;
  private final PriorityLine<Lane> line = new PriorityLine<>();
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
  void offer(Lane lane, long sequence, Task task, int bytes) {
    if (line.isEmpty()
        && lane.size == lane.live.size() + 1
        && queues.isResident(lane.queue)
        && hasBudget(lane)
        && wantsMore(lane)) {
      start(lane, sequence, task, bytes);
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

  /** Works out anew how long each paused queue must wait, after a change of the settings. */
  void reviewPauses() {
    List.copyOf(sleeping).forEach(this::update);
    queues.scanAgain();
  }

  /** Frees the memory of a task that has ended. */
  void remove(ActiveTask active) {
    active.lane.live.remove(active.sequence);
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
      if (!queue.hasLive()) {
        latest.remove();
        evict(queue, now);
      }
    }
    for (HostQueue queue : queues.scan(now)) {
      if (queue.lanes.isEmpty()) {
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
   * Serves the first lane in line, unless it must wait there for memory. One that leaves the line
   * while its queue has active tasks comes back when one of them ends.
   */
  private boolean takeTurn(long now) {
    Lane lane = Objects.requireNonNull(line.first());
    HostQueue queue = lane.queue;
    boolean resident = queues.isResident(queue);
    boolean leaves = lane.served && queues.isCrowded(now) && !mayStay(lane);
    boolean wants = !leaves && resident && wantsMore(lane);
    if (wants && hasBudget(lane)) {
      line.served(lane);
      loadNext(lane);
      joinLine(lane);
      return true;
    } else if (wants && !queue.hasLive()) {
      return false;
    }
    line.remove(lane);
    boolean othersLeft = queue.wakeAt == 0 && !queue.lanes.isEmpty();
    if (resident && (leaves || othersLeft) && isIdle(queue)) {
      wake(queue);
      evict(queue, now);
    }
    return true;
  }

  /** Urgent lanes stay in a crowded memory, as long as they leave half of it to the others. */
  private boolean mayStay(Lane lane) {
    return lane.priority == Priority.HIGH
        && line.size(Priority.HIGH) < resources.hosts().getAsLong() / 2;
  }

  private boolean isIdle(HostQueue queue) {
    return !queue.hasLive()
        && queue.lanes.stream().noneMatch(lane -> line.contains(lane, lane.priority));
  }

  private void place(HostQueue queue, long now) {
    if (queues.isResident(queue)) {
      wake(queue);
      if (queue.isPaused(now)) {
        queue.wakeAt = queue.dueAt();
        sleeping.add(queue);
      } else {
        queue.lanes.forEach(this::joinLine);
      }
    }
  }

  private void wake(HostQueue queue) {
    if (queue.wakeAt != 0) {
      sleeping.remove(queue);
      queue.wakeAt = 0;
    }
  }

  private void joinLine(Lane lane) {
    if (lane.hasUnloaded()) {
      line.add(lane, lane.priority);
    }
  }

  private void evict(HostQueue queue, long now) {
    copyPace(queue);
    closePace(queue);
    queues.evict(queue, now);
  }

  private HostPace<Runnable> pace(HostQueue queue) {
    if (queue.pace == null) {
      queue.pace = dispatcher.scheduler().open(queue.name, queue.host);
    }
    return queue.pace;
  }

  private void copyPace(HostQueue queue) {
    HostPace<Runnable> pace = queue.pace;
    if (pace != null) {
      queue.host = dispatcher.scheduler().state(pace);
    }
  }

  void closePace(HostQueue queue) {
    HostPace<Runnable> pace = queue.pace;
    queue.pace = null;
    if (pace != null) {
      dispatcher.scheduler().close(pace);
    }
  }

  /**
   * Each priority has a whole window. Its lanes have equal shares, and may use what the others
   * leave.
   */
  private boolean wantsMore(Lane lane) {
    HostQueue queue = lane.queue;
    if (!lane.hasUnloaded() || queue.wakeAt != 0 || queue.isHeld()) {
      return false;
    }
    int window =
        StepTask.isQueue(queue.name) || WaitingEvent.isQueue(queue.name)
            ? FIXED_WINDOW
            : Pauses.isOfId(queue.name)
                ? RESUMED_WINDOW
                : dispatcher.scheduler().window(pace(queue));
    int peers = 0;
    int live = 0;
    for (Lane peer : queue.lanes) {
      if (peer.priority == lane.priority) {
        peers++;
        live += peer.live.size();
      }
    }
    return live < window || lane.live.size() < Math.max(1, window / peers);
  }

  /**
   * The tasks of hosts that hang can use up the budget. A queue with no active task may therefore
   * use up to three times the budget while request slots are free, and so may the first task of an
   * urgent lane.
   */
  private boolean hasBudget(Lane lane) {
    long budget = resources.taskBytes().getAsLong();
    return weight < budget
        || (weight < 3 * budget
            && lane.live.isEmpty()
            && (lane.priority == Priority.HIGH
                || (!lane.queue.hasLive() && dispatcher.scheduler().hasSpareSlots())));
  }

  /** Reads past the gaps that ended tasks have left, but only so many in one call. */
  private void loadNext(Lane lane) {
    for (int reads = 0; reads < READS_AT_ONCE; reads++) {
      long sequence = lane.loaded++;
      byte[] record =
          lane.live.containsKey(sequence) ? null : table.get(lane.queue.taskKey(sequence));
      if (record != null) {
        start(lane, sequence, (Task) FrontierRecord.of(record), record.length);
        return;
      }
    }
  }

  private void start(Lane lane, long sequence, Task task, int bytes) {
    ActiveTask active =
        new ActiveTask(
            lane, pace(lane.queue), sequence, task, bytes + bytes / 2 + TASK_OVERHEAD, outbox);
    lane.loaded = sequence + 1;
    lane.served = true;
    lane.live.put(sequence, active);
    weight += active.weight;
    starter.accept(active);
  }

  /** Moves a paused host's waiting tasks back to the table, with their redirects and attempts. */
  private void unload(HostQueue queue) {
    for (ActiveTask active : queue.live()) {
      Task resumeAs = active.suspend();
      if (resumeAs != null) {
        if (!resumeAs.equals(active.stored())) {
          table.put(queue.taskKey(active.sequence), resumeAs.toBytes());
        }
        Lane lane = active.lane;
        lane.since = lane.oldest();
        lane.loaded = Math.min(lane.loaded, active.sequence);
        remove(active);
      }
    }
  }
}
