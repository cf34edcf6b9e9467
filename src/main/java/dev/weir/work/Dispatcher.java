package dev.weir.work;

import dev.weir.event.Reason;
import dev.weir.fetch.Outcome;
import dev.weir.frontier.Availability;
import dev.weir.frontier.Frontier;
import dev.weir.frontier.HostState;
import dev.weir.frontier.Lane;
import dev.weir.frontier.Politeness;
import dev.weir.frontier.Turn;
import dev.weir.frontier.Wait;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts the {@link Frontier} behind a lock. Whichever thread frees a slot starts the next request,
 * so a fast host never waits for the stream thread. Thread-safe.
 */
final class Dispatcher {
  private final Frontier<Ticket> frontier;
  private final LongSupplier clock;
  private final ObjLongConsumer<Runnable> timer;
  private final Consumer<Throwable> broken;

  /** Calls of {@link #pump} not yet served. One thread serves them all. */
  private final AtomicInteger pumps = new AtomicInteger();

  private volatile long ownsUntil = Long.MAX_VALUE;
  private volatile Consumer<Ticket> starter = ticket -> {};
  private volatile BooleanSupplier hasRoom = () -> false;
  private long timerAt = Long.MAX_VALUE;

  /**
   * Starts nothing until {@link #start}.
   *
   * @param timer runs an action after so many nanoseconds
   * @param broken told if no request can ever start again
   */
  Dispatcher(
      Politeness politeness,
      LongSupplier clock,
      ObjLongConsumer<Runnable> timer,
      Consumer<Throwable> broken) {
    frontier = new Frontier<>(politeness, clock);
    this.clock = clock;
    this.timer = timer;
    this.broken = broken;
  }

  /** No request starts after this time, until the next call. */
  void ownUntil(long time) {
    ownsUntil = time;
    pump();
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

  /** Frees the ticket's slots, and gives it another turn after the others of its host. */
  void last(Ticket ticket) {
    synchronized (this) {
      if (ticket.turn != null) {
        frontier.release(ticket.turn);
        if (!ticket.dropped()) {
          frontier.last(ticket.turn);
        }
      }
    }
    pump();
  }

  /** Takes a ticket out if it only waits and the table can hold all that it knows. */
  synchronized boolean withdraw(Ticket ticket) {
    if (ticket.turn == null || !ticket.turn.waits() || !ticket.canBeStored()) {
      return false;
    }
    frontier.release(ticket.turn);
    return true;
  }

  /**
   * Reads or changes what is known of the outages of a ticket's host. A release or a turn must
   * follow.
   */
  synchronized <R> R availability(Ticket ticket, Function<Availability, R> use) {
    return frontier.availability(Objects.requireNonNull(ticket.turn).lane(), use);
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
    } else if (failed.blame() == Outcome.Blame.WEIR) {
      adjust(ticket, Frontier::refund);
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
    Wait why =
        backlog.lane == null
            ? Objects.requireNonNullElse(backlog.host.why(), Wait.CONCURRENCY)
            : frontier.why(backlog.lane);
    return why == Wait.CONCURRENCY && !hasRoom.getAsBoolean() ? Wait.EXTRACTION : why;
  }

  synchronized HostState state(Backlog backlog) {
    return backlog.lane == null ? backlog.host : frontier.state(backlog.lane);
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

  void stop() {
    hasRoom = () -> false;
  }

  /** Starts all that may start. A call from inside the starter does not recurse. */
  void pump() {
    if (pumps.getAndIncrement() > 0) {
      return;
    }
    int served = 1;
    try {
      do {
        for (Ticket ticket; (ticket = next()) != null; ) {
          starter.accept(ticket);
        }
        served = pumps.addAndGet(-served);
      } while (served > 0);
    } catch (Throwable e) {
      // The count of calls now stays above zero, so no thread would ever pump again.
      broken.accept(e);
    }
  }

  private synchronized @Nullable Ticket next() {
    if (!hasRoom.getAsBoolean() || clock.getAsLong() >= ownsUntil) {
      return null;
    }
    Turn<Ticket> turn = frontier.next();
    if (turn == null && frontier.wakeAt() < timerAt) {
      timerAt = frontier.wakeAt();
      long at = timerAt;
      timer.accept(() -> wake(at), at - clock.getAsLong());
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
      backlog.lane = frontier.open(backlog.name, backlog.host);
    }
    return backlog.lane;
  }
}
