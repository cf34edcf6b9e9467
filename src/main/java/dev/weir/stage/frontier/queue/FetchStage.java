package dev.weir.stage.frontier.queue;

import dev.weir.event.Priority;
import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.DamagedTask;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.WaitingEvent;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.Table;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The fetch stage of one frontier partition. A task is stored when it arrives, runs from a small
 * window in memory, and leaves the table in the transaction that sends its records. Nothing here
 * blocks. For the stream thread alone, apart from {@link #summary}.
 */
public final class FetchStage implements AutoCloseable {
  private static final long TICK_NANOS = Duration.ofMillis(30).toNanos();
  private static final long SUMMARY_NANOS = Duration.ofMillis(500).toNanos();

  private final StageResources resources;
  private final LongSupplier clock;
  private final Table table;
  private final Consumer<OutgoingRecord> out;
  private final Consumer<Job> answered;
  private final Consumer<FetchStage> closed;
  private final Outbox outbox;
  private final HostQueues queues;
  private final QueueWindows windows;
  private final CancelSweep cancels;
  private final Set<HostQueue> changed = new LinkedHashSet<>();
  private HostLimits.Source limits;
  private long summaryAt;
  private volatile QueueSummary summary = QueueSummary.NONE;

  /**
   * Goes on from what the table holds.
   *
   * @param answered told of each job that gets its last answer here
   */
  public FetchStage(
      StageResources resources,
      Table table,
      Consumer<OutgoingRecord> out,
      Consumer<Job> answered,
      Consumer<FetchStage> closed) {
    this.resources = resources;
    this.clock = resources.clock();
    this.table = table;
    outbox = new Outbox(resources.outboxes());
    this.out = out;
    this.answered = answered;
    this.closed = closed;
    limits = resources.hostLimits().get();
    resources.dispatcher().tell(scheduler -> scheduler.limit(limits));
    queues = new HostQueues(table, resources.hosts(), host -> limits.of(host));
    windows = new QueueWindows(resources, table, queues, outbox, this::start);
    cancels = new CancelSweep(table, () -> TimeUnit.NANOSECONDS.toMillis(clock.getAsLong()));
    summaryAt = clock.getAsLong();
  }

  /** Takes a record of the frontier topic. Returns false if it is not one of Weir's. */
  public boolean accept(byte[] record) {
    FrontierRecord decoded;
    try {
      decoded = FrontierRecord.of(record);
    } catch (DamagedValueException e) {
      return false;
    }
    if (decoded instanceof Cancel cancel) {
      cancels.add(cancel);
    } else {
      accept((Task) decoded, record);
    }
    return true;
  }

  private void accept(Task task, byte[] record) {
    TaskRecords ending = ending(task);
    if (ending != null) {
      send(task, ending);
      return;
    }
    followSettings();
    HostQueue queue = queues.get(task.queue(), task.job().options().priority() == Priority.HIGH);
    Lane lane = queue.laneFor(task);
    lane.size++;
    long sequence = lane.tail++;
    table.put(queue.taskKey(sequence), record);
    windows.offer(lane, sequence, task, record.length);
    windows.update(queue);
  }

  /** Whether this key of the table holds a task, as a {@link FrontierRecord}. */
  public static boolean isTaskKey(byte[] key) {
    return key[0] == HostQueue.TASKS[0];
  }

  /** Whether {@link #tick} may have something to do before the next {@link #accept}. */
  public boolean hasWork() {
    return queues.hasWork() || cancels.sweeping();
  }

  /** Sends finished work and refills the windows, for a bounded time. Says whether it did any. */
  public boolean tick() {
    followSettings();
    boolean worked = cancels.sweeping();
    long start = clock.getAsLong();
    Outbox.Post post;
    while (clock.getAsLong() - start < TICK_NANOS && (post = outbox.poll()) != null) {
      receive(post);
      worked = true;
    }
    while (cancels.sweeping() && clock.getAsLong() - start < 2 * TICK_NANOS) {
      cancels.sweep(this::cancel);
    }
    changed.forEach(windows::update);
    changed.clear();
    worked |= windows.fill(clock.getAsLong() + TICK_NANOS);
    if (start - summaryAt > SUMMARY_NANOS || !hasWork()) {
      summaryAt = start;
      summary = queues.summary(this::why);
    }
    return worked;
  }

  /** A changed delay also counts for the hosts that are waiting out the old one. */
  private void followSettings() {
    HostLimits.Source present = resources.hostLimits().get();
    if (!present.equals(limits)) {
      limits = present;
      resources.dispatcher().tell(scheduler -> scheduler.limit(present));
      windows.reviewPauses();
      resources.dispatcher().startReady();
    }
  }

  /** Deletes what has grown too old to matter. Call it about once a second. */
  public void tidy() {
    cancels.expire();
  }

  /** What the partition held a moment ago. For any thread. */
  public QueueSummary summary() {
    return summary;
  }

  /** Stops all that runs. The tasks stay stored for the partition's next owner. */
  @Override
  public void close() {
    for (HostQueue queue : queues.resident()) {
      queue.live().forEach(ActiveTask::markCancelled);
    }
    for (HostQueue queue : queues.resident()) {
      queue.live().forEach(ActiveTask::cancel);
      windows.closePace(queue);
    }
    outbox.close();
    closed.accept(this);
  }

  private WaitReason why(HostQueue queue) {
    if (StepTask.isQueue(queue.name)) {
      return WaitReason.STEPS;
    } else if (WaitingEvent.isQueue(queue.name)) {
      return WaitReason.RECIPE;
    }
    return queue.pace == null
        ? Objects.requireNonNullElse(queue.why(), WaitReason.CONCURRENCY)
        : resources.dispatcher().why(queue.pace);
  }

  private void start(ActiveTask active) {
    TaskRecords ending = ending(active.stored());
    if (ending != null) {
      active.finish(ending);
    } else {
      resources.runner().accept(active);
    }
  }

  /** The last records of a task that is damaged or cancelled; null for one that should run. */
  private @Nullable TaskRecords ending(Task task) {
    if (task instanceof DamagedTask damaged) {
      return TaskOutput.damaged(damaged, resources.limits());
    }
    try {
      return cancels.stops(task.job()) ? TaskOutput.cancelled(task, resources.limits()) : null;
    } catch (RuntimeException | StackOverflowError e) {
      return ending(DamagedTask.of(task, e));
    }
  }

  /** Ignores a post from a task that has left its window, so that no task can end twice. */
  private void receive(Outbox.Post post) {
    ActiveTask active = post.task();
    HostQueue queue = active.lane.queue;
    if (active.equals(active.lane.live.get(active.sequence))) {
      send(active.stored(), post.records());
      if (post.progress() != null) {
        table.put(queue.taskKey(active.sequence), post.progress().toBytes());
      } else if (post.records().last()) {
        remove(active.lane, active.sequence);
      }
      changed.add(queue);
    }
  }

  private void cancel(byte[] key, Task task) {
    HostQueue queue = queues.get(HostQueue.nameInTaskKey(key), false);
    long sequence = HostQueue.sequenceInTaskKey(key);
    Lane lane = Objects.requireNonNull(queue.lane(Lane.numberOf(sequence)));
    ActiveTask active = lane.live.get(sequence);
    if (active != null) {
      active.cancel();
    }
    send(task, Objects.requireNonNull(ending(task)));
    remove(lane, sequence);
    if (queues.isResident(queue)) {
      changed.add(queue);
    } else {
      windows.update(queue);
    }
  }

  private void send(Task task, TaskRecords records) {
    records.drain(out);
    if (records.answersEvent()) {
      answered.accept(task.job());
    }
  }

  private void remove(Lane lane, long sequence) {
    table.delete(lane.queue.taskKey(sequence));
    ActiveTask active = lane.live.get(sequence);
    if (active != null) {
      windows.remove(active);
      lane.since = active.stored().job().timestamp();
    }
    if (--lane.size == 0) {
      lane.queue.lanes.remove(lane);
    }
  }
}
