package dev.weir.work;

import dev.weir.crawl.Batch;
import dev.weir.crawl.TaskOutput;
import dev.weir.frontier.Wait;
import dev.weir.job.Cancel;
import dev.weir.job.DamagedTask;
import dev.weir.job.Job;
import dev.weir.job.Order;
import dev.weir.job.Outgoing;
import dev.weir.job.StepRun;
import dev.weir.job.Task;
import dev.weir.store.DamagedValueException;
import dev.weir.store.Table;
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
 * blocks. For the stream thread alone, apart from {@link #activity}.
 */
public final class Partition implements AutoCloseable {
  private static final long TICK_NANOS = Duration.ofMillis(30).toNanos();
  private static final long ACTIVITY_NANOS = Duration.ofMillis(500).toNanos();

  private final Shared shared;
  private final LongSupplier clock;
  private final Table table;
  private final Consumer<Outgoing> out;
  private final Consumer<Job> answered;
  private final Consumer<Partition> closed;
  private final Outbox outbox;
  private final Backlogs backlogs;
  private final Windows windows;
  private final Cancels cancels;
  private final Set<Backlog> changed = new LinkedHashSet<>();
  private long activityAt;
  private volatile Activity activity = Activity.NONE;

  Partition(
      Shared shared,
      Table table,
      Outbox outbox,
      Consumer<Outgoing> out,
      Consumer<Job> answered,
      Consumer<Partition> closed) {
    this.shared = shared;
    this.clock = shared.clock();
    this.table = table;
    this.outbox = outbox;
    this.out = out;
    this.answered = answered;
    this.closed = closed;
    backlogs = new Backlogs(table, shared.hosts());
    windows = new Windows(shared, table, backlogs, outbox, this::start);
    cancels = new Cancels(table, () -> TimeUnit.NANOSECONDS.toMillis(clock.getAsLong()));
    activityAt = clock.getAsLong();
  }

  /** Takes a record of the frontier topic. Returns false if it is not one of Weir's. */
  public boolean accept(byte[] record) {
    Order order;
    try {
      order = Order.of(record);
    } catch (DamagedValueException e) {
      return false;
    }
    if (order instanceof Cancel cancel) {
      cancels.add(cancel);
    } else {
      accept((Task) order, record);
    }
    return true;
  }

  private void accept(Task task, byte[] record) {
    Batch ending = ending(task);
    if (ending != null) {
      send(task, ending);
      return;
    }
    Backlog backlog = backlogs.get(task.queue());
    if (backlog.size++ == 0) {
      backlog.since = task.job().timestamp();
    }
    long sequence = backlog.tail++;
    table.put(backlog.taskKey(sequence), record);
    windows.offer(backlog, sequence, task, record.length);
    windows.update(backlog);
  }

  /** Whether {@link #tick} may have something to do before the next {@link #accept}. */
  public boolean hasWork() {
    return backlogs.hasWork() || cancels.sweeping();
  }

  /** Sends finished work and refills the windows, for a bounded time. Says whether it did any. */
  public boolean tick() {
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
    if (start - activityAt > ACTIVITY_NANOS || !hasWork()) {
      activityAt = start;
      activity =
          backlogs.activity(b -> StepRun.isQueue(b.name) ? Wait.STEPS : shared.dispatcher().why(b));
    }
    return worked;
  }

  /** Deletes what has grown too old to matter. Call it about once a second. */
  public void tidy() {
    cancels.expire();
  }

  /** What the partition held a moment ago. For any thread. */
  public Activity activity() {
    return activity;
  }

  /** Stops all that runs. The tasks stay stored for the partition's next owner. */
  @Override
  public void close() {
    for (Backlog backlog : backlogs.resident()) {
      backlog.live.values().forEach(Ticket::drop);
    }
    for (Backlog backlog : backlogs.resident()) {
      backlog.live.values().forEach(shared.dispatcher()::release);
      shared.dispatcher().close(backlog);
    }
    outbox.close();
    closed.accept(this);
  }

  private void start(Ticket ticket) {
    Batch ending = ending(ticket.stored);
    if (ending != null) {
      outbox.post(ticket, ending);
    } else if (ticket.stored instanceof StepRun) {
      shared.steps().accept(ticket);
    } else {
      shared.dispatcher().submit(ticket);
    }
  }

  /** The last records of a task that is damaged or cancelled; null for one that should run. */
  private @Nullable Batch ending(Task task) {
    if (task instanceof DamagedTask damaged) {
      return TaskOutput.damaged(damaged, shared.limits());
    }
    try {
      return cancels.stops(task.job()) ? TaskOutput.cancelled(task, shared.limits()) : null;
    } catch (RuntimeException | StackOverflowError e) {
      return ending(DamagedTask.of(task, e));
    }
  }

  /** Only the ticket that is in its window speaks for a task, so no task can end twice. */
  private void receive(Outbox.Post post) {
    Ticket ticket = post.ticket();
    Backlog backlog = ticket.backlog;
    if (ticket.equals(backlog.live.get(ticket.sequence))) {
      send(ticket.stored, post.batch());
      if (post.progress() != null) {
        table.put(backlog.taskKey(ticket.sequence), post.progress().toBytes());
      } else if (post.batch().last()) {
        remove(backlog, ticket.sequence);
      }
      changed.add(backlog);
    }
  }

  private void cancel(byte[] key, Task task) {
    Backlog backlog = backlogs.get(Backlog.nameInTaskKey(key));
    long sequence = Backlog.sequenceInTaskKey(key);
    Ticket ticket = backlog.live.get(sequence);
    if (ticket != null) {
      ticket.drop();
      shared.dispatcher().release(ticket);
    }
    send(task, Objects.requireNonNull(ending(task)));
    remove(backlog, sequence);
    if (backlogs.isResident(backlog)) {
      changed.add(backlog);
    } else {
      windows.update(backlog);
    }
  }

  private void send(Task task, Batch batch) {
    batch.records().forEach(out);
    if (batch.answersEvent()) {
      answered.accept(task.job());
    }
  }

  private void remove(Backlog backlog, long sequence) {
    table.delete(backlog.taskKey(sequence));
    Ticket ticket = backlog.live.get(sequence);
    if (ticket != null) {
      windows.remove(ticket);
      backlog.since = ticket.stored.job().timestamp();
    }
    backlog.size--;
  }
}
