package dev.weir.stage.frontier.queue;

import dev.weir.event.Priority;
import dev.weir.fetch.http.Cookies;
import dev.weir.stage.frontier.pace.HostLimits;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.CancelMarks;
import dev.weir.stage.job.DamagedTask;
import dev.weir.stage.job.FrontierRecord;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Pause;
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
import java.util.List;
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
  private final Consumer<Task> ended;
  private final Consumer<FetchStage> closed;
  private final Outbox outbox;
  private final HostQueues queues;
  private final QueueWindows windows;
  private final CancelMarks cancels;
  private final Pauses pauses;
  private final TaskSweep sweep;
  private final Set<HostQueue> changed = new LinkedHashSet<>();

  /** Tasks of paused ids that were under way, and must move before their next request. */
  private final Set<ActiveTask> pausing = new LinkedHashSet<>();

  private HostLimits.Source limits;
  private long summaryAt;
  private volatile QueueSummary summary = QueueSummary.NONE;

  /**
   * Goes on from what the table holds.
   *
   * @param answered told of each job that gets its last answer here
   * @param ended told of each task that leaves the partition
   */
  public FetchStage(
      StageResources resources,
      Table table,
      Consumer<OutgoingRecord> out,
      Consumer<Job> answered,
      Consumer<Task> ended,
      Consumer<FetchStage> closed) {
    this.resources = resources;
    this.clock = resources.clock();
    this.table = table;
    outbox = new Outbox(resources.outboxes());
    this.out = out;
    this.answered = answered;
    this.ended = ended;
    this.closed = closed;
    limits = resources.hostLimits().get();
    resources.dispatcher().scheduler().limit(limits);
    pauses = new Pauses(table);
    queues = new HostQueues(table, resources.hosts(), host -> limits.of(host), pauses);
    windows = new QueueWindows(resources, table, queues, outbox, this::start);
    cancels = new CancelMarks(table, 'c', () -> TimeUnit.NANOSECONDS.toMillis(clock.getAsLong()));
    sweep = new TaskSweep(table);
    if (!cancels.isEmpty() || pauses.hasIds()) {
      sweep.request();
    }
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
      accept(cancel);
    } else if (decoded instanceof Pause pause) {
      accept(pause);
    } else {
      accept((Task) decoded, record);
    }
    return true;
  }

  /** A cancel also ends its id's pause, or the id's later events would wait for nobody. */
  private void accept(Cancel cancel) {
    cancels.add(cancel);
    accept(new Pause(cancel.id(), false, false));
    if (!cancel.lazy() || summary.waiting() < TaskSweep.STEP) {
      sweep.request();
      return;
    }
    for (HostQueue queue : List.copyOf(queues.resident())) {
      queue.live().stream()
          .filter(active -> active.stored().job().id().equals(cancel.id()))
          .forEach(active -> review(queue.taskKey(active.sequence), active.stored()));
    }
  }

  private void accept(Pause pause) {
    String name = pauses.set(pause);
    if (name != null) {
      windows.update(queues.get(name, false));
      summary = queues.summary(this::why);
      if (pause.on() && !pause.ofHost()) {
        sweep.request();
      }
    }
  }

  private void accept(Task task, byte[] record) {
    TaskRecords ending = ending(task);
    if (ending != null) {
      send(task, ending);
      return;
    }
    followSettings();
    String name = Objects.requireNonNullElseGet(pauses.queueFor(task), task::queue);
    HostQueue queue = queues.get(name, task.job().options().priority() == Priority.HIGH);
    Lane lane = queue.laneFor(task);
    lane.size++;
    long sequence = lane.tail++;
    table.insert(queue.taskKey(sequence), record);
    windows.offer(lane, sequence, task, record.length);
    windows.update(queue);
  }

  /** Whether {@link #tick} may have something to do before the next {@link #accept}. */
  public boolean hasWork() {
    return queues.hasWork() || sweep.isRunning();
  }

  /** Whether responses pile up, since the instance cannot extract them as fast as they come. */
  public boolean isSaturated() {
    return !resources.dispatcher().hasRoom();
  }

  /** Sends finished work and refills the windows, for a bounded time. Says whether it did any. */
  public boolean tick() {
    followSettings();
    boolean worked = sweep.isRunning();
    long start = clock.getAsLong();
    Outbox.Post post;
    while (clock.getAsLong() - start < TICK_NANOS && (post = outbox.poll()) != null) {
      receive(post);
      worked = true;
    }
    while (sweep.isRunning() && clock.getAsLong() - start < 2 * TICK_NANOS) {
      sweep.step(this::review);
    }
    reviewPausing();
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
      resources.dispatcher().scheduler().limit(present);
      windows.reviewPauses();
      resources.dispatcher().startReady();
    }
  }

  /** Deletes what has grown too old to matter. Call it about once a second. */
  public void tidy() {
    if (!sweep.isRunning()) {
      cancels.expire();
    }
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
    if (queue.isHeld()) {
      return WaitReason.HOST_PAUSED;
    } else if (StepTask.isQueue(queue.name)) {
      return WaitReason.STEPS;
    } else if (WaitingEvent.isQueue(queue.name)) {
      return WaitReason.RECIPE;
    }
    return queue.pace == null
        ? Objects.requireNonNullElse(queue.why(), WaitReason.CONCURRENCY)
        : resources.dispatcher().why(queue.pace);
  }

  private void start(ActiveTask active) {
    Task task = active.stored();
    TaskRecords ending = ending(task);
    if (ending != null) {
      active.finish(ending);
    } else if (Pauses.isOfId(active.lane.queue.name) || pauses.queueFor(task) != null) {
      active.finish(new TaskOutput(task, Cookies.NONE, resources.limits()).handOn(task));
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
    if (active.isLive()) {
      send(active.stored(), post.records());
      if (post.progress() != null) {
        table.put(queue.taskKey(active.sequence), post.progress().toBytes());
      } else if (post.records().last()) {
        remove(active.lane, active.sequence);
      }
      changed.add(queue);
    }
  }

  /** Ends a stored task that is cancelled, and moves one that is paused, unless it is under way. */
  private void review(byte[] key, Task task) {
    String name = HostQueue.nameInTaskKey(key);
    boolean cancelled = cancels.stops(task.job());
    if (!cancelled && (Pauses.isOfId(name) || pauses.queueFor(task) == null)) {
      return;
    }
    HostQueue queue = queues.get(name, false);
    long sequence = HostQueue.sequenceInTaskKey(key);
    Lane lane = Objects.requireNonNull(queue.lane(Lane.numberOf(sequence)));
    ActiveTask active = lane.live.get(sequence);
    Task moved = cancelled || active == null ? task : active.suspend();
    if (moved == null) {
      pausing.add(active);
      return;
    } else if (cancelled && active != null) {
      active.cancel();
    }
    remove(lane, sequence);
    if (queues.isResident(queue)) {
      changed.add(queue);
    } else {
      windows.update(queue);
    }
    TaskRecords ending = ending(moved);
    if (ending == null) {
      accept(moved, moved.toBytes());
    } else {
      send(moved, ending);
    }
  }

  private void reviewPausing() {
    List<ActiveTask> underWay = List.copyOf(pausing);
    pausing.clear();
    for (ActiveTask active : underWay) {
      if (active.isLive()) {
        review(active.lane.queue.taskKey(active.sequence), active.stored());
      }
    }
  }

  private void send(Task task, TaskRecords records) {
    records.drain(out);
    if (records.last()) {
      ended.accept(task);
    }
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
