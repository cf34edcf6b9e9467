package dev.weir.work;

import dev.weir.event.Reason;
import dev.weir.fetch.Outcome;
import dev.weir.frontier.Frontier;
import dev.weir.frontier.Lane;
import dev.weir.frontier.Politeness;
import dev.weir.frontier.Turn;
import dev.weir.frontier.Wait;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts the {@link Frontier} behind a lock and a real clock. Whichever thread frees a slot starts
 * the next request, so a fast host never waits for the stream thread. Thread-safe.
 */
final class Dispatcher implements AutoCloseable {
  private final Frontier<Ticket> frontier;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Threads.named("delay"), new ThreadPoolExecutor.DiscardPolicy());

  /** Calls of {@link #pump} not yet served. One thread serves them all. */
  private final AtomicInteger pumps = new AtomicInteger();

  private volatile Consumer<Ticket> starter = ticket -> {};
  private volatile BooleanSupplier hasRoom = () -> false;
  private long timerAt = Long.MAX_VALUE;

  Dispatcher(Politeness politeness) {
    frontier = new Frontier<>(politeness, System::nanoTime);
  }

  /** The starter gets one ticket at a time, with its slots, while the next stage has room. */
  void start(Consumer<Ticket> newStarter, BooleanSupplier newHasRoom) {
    starter = newStarter;
    hasRoom = newHasRoom;
  }

  void submit(Ticket ticket) {
    synchronized (this) {
      ticket.turn = frontier.add(lane(ticket.backlog), ticket);
    }
    pump();
  }

  /** Frees the ticket's slots. */
  void release(Ticket ticket) {
    synchronized (this) {
      if (ticket.turn != null) {
        frontier.release(ticket.turn);
      }
    }
    pump();
  }

  /** Frees the ticket's slots, and gives it another turn after a wait. */
  void again(Ticket ticket, Duration wait) {
    synchronized (this) {
      if (ticket.turn != null) {
        frontier.release(ticket.turn);
        if (!ticket.dropped()) {
          frontier.again(ticket.turn, wait);
        }
      }
    }
    pump();
  }

  /** Changes the pace of the ticket's host. A release or another turn must follow. */
  synchronized void adjust(Ticket ticket, BiConsumer<Frontier<Ticket>, Lane<Ticket>> change) {
    if (ticket.turn != null) {
      change.accept(frontier, ticket.turn.lane());
    }
  }

  /** Notes that the ticket's request begins. Returns what to run once it is on the wire. */
  synchronized Runnable connecting(Ticket ticket) {
    Turn<Ticket> turn = ticket.turn;
    return turn != null && frontier.connecting(turn) ? () -> sent(turn) : () -> {};
  }

  private void sent(Turn<Ticket> turn) {
    synchronized (this) {
      frontier.sent(turn);
    }
    pump();
  }

  /** Lets the host's pace follow from what became of a request. */
  void learn(Ticket ticket, Outcome outcome) {
    if (outcome instanceof Outcome.Redirect redirect
        && redirect.target().host().equals(ticket.backlog.name)) {
      adjust(ticket, Frontier::recover);
    } else if (!(outcome instanceof Outcome.Failed failed)) {
      adjust(ticket, Frontier::answered);
    } else if (failed.status() == 429 || failed.status() == 503) {
      adjust(ticket, (all, lane) -> all.slowDown(lane, failed.retryAfter()));
    } else if (failed.reason() == Reason.TIMEOUT) {
      adjust(ticket, Frontier::timedOut);
    } else if (failed.reason() == Reason.BLOCKED_ADDRESS) {
      adjust(ticket, Frontier::refund);
    } else if (failed.status() != 0) {
      adjust(ticket, Frontier::answered);
    }
  }

  synchronized int window(Backlog backlog) {
    return frontier.window(lane(backlog));
  }

  synchronized Wait why(Backlog backlog) {
    return backlog.lane == null ? Wait.CONCURRENCY : frontier.why(backlog.lane);
  }

  synchronized boolean hasSpareSlots() {
    return frontier.hasSpareSlots();
  }

  synchronized int running() {
    return frontier.running();
  }

  synchronized void close(Backlog backlog) {
    if (backlog.lane != null) {
      frontier.close(backlog.lane);
      backlog.lane = null;
    }
  }

  @Override
  public void close() {
    hasRoom = () -> false;
    timer.shutdownNow();
  }

  /** Starts all that may start. A call from inside the starter does not recurse. */
  void pump() {
    if (pumps.getAndIncrement() > 0) {
      return;
    }
    int served = 1;
    do {
      for (Ticket ticket; (ticket = next()) != null; ) {
        starter.accept(ticket);
      }
      served = pumps.addAndGet(-served);
    } while (served > 0);
  }

  private synchronized @Nullable Ticket next() {
    if (!hasRoom.getAsBoolean()) {
      return null;
    }
    Turn<Ticket> turn = frontier.next();
    if (turn == null && frontier.wakeAt() < timerAt) {
      timerAt = frontier.wakeAt();
      long at = timerAt;
      var unused = timer.schedule(() -> wake(at), at - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
    return turn == null ? null : turn.work();
  }

  private void wake(long at) {
    synchronized (this) {
      if (timerAt == at) {
        timerAt = Long.MAX_VALUE;
      }
    }
    pump();
  }

  private Lane<Ticket> lane(Backlog backlog) {
    if (backlog.lane == null) {
      backlog.lane = frontier.open(backlog.name);
    }
    return backlog.lane;
  }
}
