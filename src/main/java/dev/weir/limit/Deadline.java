package dev.weir.limit;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The time that the current thread may still spend on a page. Every loop that a page or a query can
 * stretch calls {@link #tick}, so runaway work ends on its own thread and nothing has to kill it.
 * Belongs to the thread that started it.
 */
public final class Deadline implements AutoCloseable {
  private static final Duration NEVER = Duration.ofDays(36_500);
  private static final ThreadLocal<Deadline> CURRENT =
      ThreadLocal.withInitial(() -> new Deadline(NEVER, Long.MAX_VALUE, null));

  private final Duration allowed;
  private final long maxTicks;
  private final @Nullable Deadline outer;
  private long end;
  private long ticks;

  private Deadline(Duration allowed, long maxTicks, @Nullable Deadline outer) {
    this.allowed = allowed;
    this.maxTicks = maxTicks;
    this.outer = outer;
    restart();
  }

  /** Binds a deadline to this thread until it is closed. */
  public static Deadline after(Duration allowed) {
    return bind(new Deadline(allowed, Long.MAX_VALUE, current()));
  }

  /** A bound on steps rather than time, for work that must end alike on every machine. */
  public static Deadline afterTicks(long ticks) {
    return bind(new Deadline(NEVER, ticks, current()));
  }

  private static Deadline bind(Deadline deadline) {
    CURRENT.set(deadline);
    return deadline;
  }

  public static Deadline current() {
    return CURRENT.get();
  }

  /** Counts one small step, and now and then looks at the clock. */
  public void tick() {
    if ((++ticks & 127) == 0) {
      check();
    }
  }

  /** Throws {@code extract_error} if the time is up or the thread was interrupted. */
  public void check() {
    if (ticks > maxTicks) {
      throw new Fault(Reason.EXTRACT_ERROR, "the query is too complex; make it simpler");
    }
    if (allowed.equals(NEVER)) {
      return;
    }
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted();
    }
    if (System.nanoTime() - end > 0) {
      throw new Fault(
          Reason.EXTRACT_ERROR,
          "the query ran past its deadline of %s; make its selectors or its regex more specific"
              .formatted(Units.show(allowed)));
    }
  }

  static Fault interrupted() {
    return new Fault(Reason.EXTRACT_ERROR, "the query was interrupted");
  }

  /** Grants the whole time anew. */
  public void restart() {
    end = System.nanoTime() + allowed.toNanos();
  }

  /** Gives back the time since a {@link System#nanoTime}, which was spent waiting for others. */
  public void excuseSince(long start) {
    end += System.nanoTime() - start;
  }

  @Override
  public void close() {
    if (outer != null) {
      CURRENT.set(outer);
    }
  }
}
