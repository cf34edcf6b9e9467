package dev.weir.limit;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets only a few threads at a time work on pages that take much of the heap, so that there can be
 * a thread for each core. A page takes its turn as soon as its body, its tree or its results turn
 * out large, and before any {@link HeapShare}. It keeps the turn to its end.
 */
public final class HeavyTurn {
  /**
   * The bytes that a page may have of its body, of its values and of its records without a turn.
   */
  public static final int LIGHT = 2 << 20;

  private static final long HEAVY_PAGE = 192L << 20;

  /** With its tree, and the copies that are made on the way. */
  private static final long LIGHT_PAGE = 16L * LIGHT;

  private static final Semaphore TURNS = new Semaphore(fitting(HEAVY_PAGE), true);
  private static final ThreadLocal<@Nullable HeavyTurn> CURRENT = new ThreadLocal<>();

  private boolean taken;

  private HeavyTurn() {}

  /** How many threads may work on pages, as long as each keeps to this. */
  public static int threads() {
    return fitting(LIGHT_PAGE);
  }

  private static int fitting(long page) {
    return (int) Math.max(1, Math.min(Runtime.getRuntime().maxMemory() / page, 128));
  }

  /** Runs all of this thread's work on one page, and then gives back the turn that it took. */
  public static <T> T onPage(Supplier<T> work) {
    if (CURRENT.get() != null) {
      return work.get();
    }
    HeavyTurn turn = new HeavyTurn();
    CURRENT.set(turn);
    try {
      return work.get();
    } finally {
      CURRENT.remove();
      if (turn.taken) {
        TURNS.release();
      }
    }
  }

  /** Waits for a turn if so many bytes need one. It does nothing outside {@link #onPage}. */
  public static void before(long bytes) {
    HeavyTurn turn = bytes > LIGHT ? CURRENT.get() : null;
    if (turn != null && !turn.taken) {
      long start = System.nanoTime();
      TURNS.acquireUninterruptibly();
      turn.taken = true;
      Deadline.current().excuseSince(start);
    }
  }
}
