package dev.weir.work;

import dev.weir.crawl.Batch;
import dev.weir.crawl.TaskOutput;
import dev.weir.job.Cancel;
import dev.weir.job.Job;
import dev.weir.job.Order;
import dev.weir.job.Outgoing;
import dev.weir.job.Table;
import dev.weir.job.Task;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The fetch stage of one frontier partition. A task is stored when it arrives, runs from a small
 * window in memory, and leaves the table in the transaction that sends its records. Nothing here
 * blocks. For the stream thread alone, apart from {@link #activity}.
 */
public final class Partition implements AutoCloseable {
  /** What a ticket costs in memory beyond its stored bytes. */
  private static final int TICKET_OVERHEAD = 1000;

  private static final long TICK_NANOS = Duration.ofMillis(30).toNanos();
  private static final long ACTIVITY_NANOS = Duration.ofMillis(500).toNanos();
  private static final int READS_AT_ONCE = 2048;

  private final Work work;
  private final Table table;
  private final Consumer<Outgoing> out;
  private final Consumer<Job> answered;
  private final Outbox outbox;
  private final Backlogs backlogs;
  private final Cancels cancels;

  /** Queues whose window is not full, for lack of memory or time. They are served in turn. */
  private final Deque<Backlog> line = new ArrayDeque<>();

  private final Set<Backlog> changed = new LinkedHashSet<>();
  private long weight;
  private long activityAt = System.nanoTime();
  private volatile Activity activity = Activity.NONE;

  Partition(Work work, Table table, Outbox outbox, Consumer<Outgoing> out, Consumer<Job> answered) {
    this.work = work;
    this.table = table;
    this.outbox = outbox;
    this.out = out;
    this.answered = answered;
    backlogs = new Backlogs(table, work::hostsPerPartition);
    cancels = new Cancels(table);
  }

  /** Takes a record of the frontier topic. */
  public void accept(byte[] record) {
    Order order = Order.of(record);
    if (order instanceof Cancel cancel) {
      cancels.add(cancel);
      return;
    }
    Task task = (Task) order;
    if (cancels.stops(task.job())) {
      send(task, TaskOutput.cancelled(task, work.limits()));
      return;
    }
    Backlog backlog = backlogs.get(task.queue());
    boolean isNext = !backlog.hasUnloaded();
    if (backlog.size++ == 0) {
      backlog.since = task.job().timestamp();
    }
    long sequence = backlog.tail++;
    table.put(backlog.taskKey(sequence), record);
    if (backlogs.isResident(backlog) && isNext) {
      if (line.isEmpty() && hasRoom(backlog) && backlog.live.size() < work.window(backlog)) {
        start(backlog, sequence, task, record.length);
      } else {
        queueUp(backlog);
      }
    }
    backlogs.save(backlog);
  }

  /** Whether {@link #tick} may have something to do before the next {@link #accept}. */
  public boolean hasWork() {
    return backlogs.hasWork() || cancels.sweeping();
  }

  /** Sends finished work and refills the windows, for a bounded time. Says whether it did any. */
  public boolean tick() {
    boolean worked = cancels.sweeping();
    long start = System.nanoTime();
    Outbox.Post post;
    while (System.nanoTime() - start < TICK_NANOS && (post = outbox.poll()) != null) {
      receive(post);
      worked = true;
    }
    while (cancels.sweeping() && System.nanoTime() - start < 2 * TICK_NANOS) {
      cancels.sweep(this::cancel);
      saveChanged();
    }
    saveChanged();
    worked |= backlogs.scan(this::queueUp);
    long refillStart = System.nanoTime();
    for (int left = line.size(); left > 0 && System.nanoTime() - refillStart < TICK_NANOS; left--) {
      if (line.getFirst().live.isEmpty() && !hasRoom(line.getFirst())) {
        break;
      }
      refill(line.removeFirst());
      worked = true;
    }
    saveChanged();
    if (start - activityAt > ACTIVITY_NANOS || !hasWork()) {
      activityAt = start;
      activity = backlogs.activity(work::why);
    }
    return worked;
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
      backlog.live.values().forEach(work::withdraw);
      work.close(backlog);
    }
    outbox.close();
    work.closed(this);
  }

  private void receive(Outbox.Post post) {
    Ticket ticket = post.ticket();
    if (ticket.dropped()) {
      return;
    }
    send(ticket.stored, post.batch());
    if (post.progress() != null) {
      table.put(ticket.backlog.taskKey(ticket.sequence), post.progress().toBytes());
    } else if (post.batch().last()) {
      remove(ticket.backlog, ticket.sequence);
    } else {
      queueUp(ticket.backlog);
    }
  }

  private void cancel(Task task, long sequence) {
    Backlog backlog = backlogs.get(task.queue());
    Ticket ticket = backlog.live.get(sequence);
    if (ticket != null) {
      ticket.drop();
      work.withdraw(ticket);
    }
    send(task, TaskOutput.cancelled(task, work.limits()));
    remove(backlog, sequence);
    if (!backlogs.isResident(backlog)) {
      saveChanged();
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
    Ticket ticket = backlog.live.remove(sequence);
    if (ticket != null) {
      weight -= ticket.weight;
      backlog.since = ticket.stored.job().timestamp();
    }
    backlog.size--;
    changed.add(backlog);
  }

  private void saveChanged() {
    for (Backlog backlog : changed) {
      backlogs.save(backlog);
      if (backlog.size == 0) {
        work.close(backlog);
      } else if (backlogs.isResident(backlog)) {
        queueUp(backlog);
      }
    }
    changed.clear();
  }

  private void queueUp(Backlog backlog) {
    if (!backlog.inLine && backlog.hasUnloaded()) {
      backlog.inLine = true;
      line.addLast(backlog);
    }
  }

  private void refill(Backlog backlog) {
    backlog.inLine = false;
    int window = backlog.hasUnloaded() ? work.window(backlog) : 0;
    for (int reads = 0; backlog.hasUnloaded() && backlog.live.size() < window; reads++) {
      if (reads == READS_AT_ONCE || !hasRoom(backlog)) {
        if (reads == READS_AT_ONCE || backlog.live.isEmpty()) {
          queueUp(backlog);
        }
        return;
      }
      long sequence = backlog.loaded++;
      byte[] record = table.get(backlog.taskKey(sequence));
      if (record != null) {
        Task task = (Task) Order.of(record);
        if (cancels.stops(task.job())) {
          cancel(task, sequence);
        } else {
          start(backlog, sequence, task, record.length);
        }
      }
    }
  }

  /**
   * Paused hosts may fill the budget with tasks that cannot start, so a host with none in memory
   * may go beyond it while slots are free. A host that has some is served again when one ends.
   */
  private boolean hasRoom(Backlog backlog) {
    long budget = work.windowBytesPerPartition();
    return weight < budget
        || (weight < 3 * budget && backlog.live.isEmpty() && work.hasSpareSlots());
  }

  private void start(Backlog backlog, long sequence, Task task, int bytes) {
    Ticket ticket = new Ticket(backlog, sequence, task, 2 * bytes + TICKET_OVERHEAD, outbox);
    backlog.loaded = sequence + 1;
    backlog.live.put(sequence, ticket);
    weight += ticket.weight;
    work.submit(ticket);
  }
}
