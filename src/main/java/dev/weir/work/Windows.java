package dev.weir.work;

import dev.weir.job.Order;
import dev.weir.job.StepRun;
import dev.weir.job.Task;
import dev.weir.job.Visit;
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
 * Decides which of a partition's stored tasks are in memory, as tickets. Each queue has a window of
 * a few, sized by its host's pace, and all windows share one budget. For the stream thread alone.
 *
 * <p>Queues with room in their window wait in one line, and get one ticket a turn, so that hosts
 * take fair turns however many there are. A paused host gives its tickets back and sleeps. If there
 * are more hosts than fit in memory, each leaves after its turn, to come back with the scan of
 * {@link Backlogs}.
 */
final class Windows {
  /** What a ticket costs in memory beyond its stored bytes. */
  private static final int TICKET_OVERHEAD = 1000;

  private static final int READS_AT_ONCE = 2048;

  private final Shared shared;
  private final Dispatcher dispatcher;
  private final Table table;
  private final Backlogs backlogs;
  private final Outbox outbox;
  private final Consumer<Ticket> starter;
  private final Deque<Backlog> line = new ArrayDeque<>();
  private final NavigableSet<Backlog> sleeping =
      new TreeSet<>(Comparator.<Backlog>comparingLong(b -> b.wakeAt).thenComparing(b -> b.name));
  private long weight;

  /** The starter gets each new ticket. */
  Windows(Shared shared, Table table, Backlogs backlogs, Outbox outbox, Consumer<Ticket> starter) {
    this.shared = shared;
    this.dispatcher = shared.dispatcher();
    this.table = table;
    this.backlogs = backlogs;
    this.outbox = outbox;
    this.starter = starter;
  }

  /**
   * Starts a task that has just been stored, if it is next in every way. That saves reading it
   * back.
   */
  void offer(Backlog backlog, long sequence, Task task, int bytes) {
    if (line.isEmpty()
        && backlog.size == backlog.live.size() + 1
        && backlogs.isResident(backlog)
        && hasBudget(backlog)
        && wantsMore(backlog)) {
      start(backlog, sequence, task, bytes);
    }
  }

  /** Stores a queue, and puts it where it now belongs. This must follow every change to it. */
  void update(Backlog backlog) {
    long now = shared.clock().getAsLong();
    backlog.host = dispatcher.state(backlog);
    if (backlog.isPaused(now)) {
      unload(backlog);
    }
    if (backlogs.save(backlog, now)) {
      place(backlog, now);
    } else {
      wake(backlog);
      dispatcher.close(backlog);
    }
  }

  /** Frees the memory of a ticket whose task has ended. */
  void remove(Ticket ticket) {
    ticket.backlog.live.remove(ticket.sequence);
    weight -= ticket.weight;
  }

  /**
   * Brings tasks into memory, until nothing more fits or the deadline. Says whether it did
   * anything.
   */
  boolean fill(long deadline) {
    long now = shared.clock().getAsLong();
    while (!sleeping.isEmpty() && sleeping.first().wakeAt <= now) {
      update(sleeping.first());
    }
    for (Iterator<Backlog> latest = sleeping.descendingIterator();
        backlogs.isCrowded(now) && latest.hasNext(); ) {
      Backlog backlog = latest.next();
      if (backlog.live.isEmpty()) {
        latest.remove();
        evict(backlog, now);
      }
    }
    for (Backlog backlog : backlogs.scan(now)) {
      if (backlog.size == 0) {
        update(backlog);
      } else {
        place(backlog, now);
      }
    }
    boolean worked = false;
    while (!line.isEmpty() && (!worked || shared.clock().getAsLong() < deadline) && takeTurn(now)) {
      worked = true;
    }
    return worked;
  }

  /**
   * Serves the first queue in line, unless it must wait there for memory. One that leaves the line
   * while it has tickets comes back when one of them ends.
   */
  private boolean takeTurn(long now) {
    Backlog backlog = line.getFirst();
    boolean leaves = backlog.served && backlogs.isCrowded(now);
    boolean wants = !leaves && backlogs.isResident(backlog) && wantsMore(backlog);
    boolean fits = wants && hasBudget(backlog);
    if (wants && !fits && backlog.live.isEmpty()) {
      return false;
    }
    line.removeFirst();
    backlog.inLine = false;
    if (fits) {
      loadNext(backlog);
      joinLine(backlog);
    } else if (leaves && backlog.live.isEmpty() && backlogs.isResident(backlog)) {
      wake(backlog);
      evict(backlog, now);
    }
    return true;
  }

  private void place(Backlog backlog, long now) {
    if (backlogs.isResident(backlog)) {
      wake(backlog);
      if (backlog.isPaused(now)) {
        backlog.wakeAt = backlog.dueAt();
        sleeping.add(backlog);
      } else {
        joinLine(backlog);
      }
    }
  }

  private void wake(Backlog backlog) {
    if (backlog.wakeAt != 0) {
      sleeping.remove(backlog);
      backlog.wakeAt = 0;
    }
  }

  private void joinLine(Backlog backlog) {
    if (!backlog.inLine && backlog.hasUnloaded()) {
      backlog.inLine = true;
      line.addLast(backlog);
    }
  }

  private void evict(Backlog backlog, long now) {
    backlog.host = dispatcher.state(backlog);
    dispatcher.close(backlog);
    backlogs.evict(backlog, now);
  }

  private boolean wantsMore(Backlog backlog) {
    return backlog.hasUnloaded()
        && backlog.wakeAt == 0
        && backlog.live.size()
            < (StepRun.isQueue(backlog.name) ? StepRunner.WINDOW : dispatcher.window(backlog));
  }

  /**
   * Hosts that hang may fill the budget, so one with no ticket may go beyond it while slots are
   * free.
   */
  private boolean hasBudget(Backlog backlog) {
    long budget = shared.windowBytes().getAsLong();
    return weight < budget
        || (weight < 3 * budget && backlog.live.isEmpty() && dispatcher.hasSpareSlots());
  }

  /** Reads past the gaps that ended tasks have left, but only so many in one turn. */
  private void loadNext(Backlog backlog) {
    for (int reads = 0; reads < READS_AT_ONCE; reads++) {
      long sequence = backlog.loaded++;
      byte[] record =
          backlog.live.containsKey(sequence) ? null : table.get(backlog.taskKey(sequence));
      if (record != null) {
        start(backlog, sequence, (Task) Order.of(record), record.length);
        return;
      }
    }
  }

  private void start(Backlog backlog, long sequence, Task task, int bytes) {
    Ticket ticket =
        new Ticket(backlog, sequence, task, bytes + bytes / 2 + TICKET_OVERHEAD, outbox);
    backlog.loaded = sequence + 1;
    backlog.served = true;
    backlog.live.put(sequence, ticket);
    weight += ticket.weight;
    starter.accept(ticket);
  }

  /**
   * Puts the waiting tickets of a paused host back in the table, with their redirects and attempts.
   */
  private void unload(Backlog backlog) {
    for (Ticket ticket : List.copyOf(backlog.live.values())) {
      if (dispatcher.withdraw(ticket)) {
        Visit visit = ticket.visit();
        if (ticket.failedAttempts > 0 || visit.hop() != null) {
          table.put(
              backlog.taskKey(ticket.sequence),
              visit.tried(ticket.failedAttempts, visit.deferred()).toBytes());
        }
        backlog.since = backlog.oldest();
        backlog.loaded = Math.min(backlog.loaded, ticket.sequence);
        remove(ticket);
      }
    }
  }
}
