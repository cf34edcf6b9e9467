package dev.weir.page.read;

import dev.weir.limit.MemoryBudget;
import java.util.concurrent.Semaphore;

/**
 * Bounds how many large bodies lie decoded in the heap at once, so that the number of extraction
 * threads need not allow for the largest body in each. Thread-safe.
 */
final class LargeBodies {
  private final Semaphore arrived;

  /** A body that waits for the network must not hold up those that are there. */
  private final Semaphore arriving;

  LargeBodies(long maxBody) {
    int fit = (int) Math.min(MemoryBudget.PARSER_INPUT.bytes() / maxBody, 1024);
    arrived = new Semaphore(Math.max(2, fit), true);
    arriving = new Semaphore(Math.max(2, fit / 2), true);
  }

  /** The turn of one body. For one that is still arriving, this waits for it. */
  Turn turn(boolean isArriving) {
    Turn turn = new Turn(isArriving ? arriving : arrived);
    if (isArriving) {
      turn.take();
    }
    return turn;
  }

  /** For one thread. */
  static final class Turn implements AutoCloseable {
    private final Semaphore turns;
    private boolean taken;

    private Turn(Semaphore turns) {
      this.turns = turns;
    }

    /** The body has turned out large, so this waits until there is room for it. */
    void take() {
      if (!taken) {
        turns.acquireUninterruptibly();
        taken = true;
      }
    }

    @Override
    public void close() {
      if (taken) {
        turns.release();
      }
    }
  }
}
