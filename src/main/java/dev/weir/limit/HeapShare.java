package dev.weir.limit;

import com.sun.management.ThreadMXBean;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * One page's share of the heap. All trees together may take two fifths of it, so big pages wait for
 * one another. A tree is measured by what its thread allocates while parsing: unlike a guess from
 * the page's size, that holds for any parser and any markup. A thread never waits while it holds a
 * share, so there is no deadlock. Belongs to one thread.
 */
public final class HeapShare implements AutoCloseable {

  private static final long BUDGET = MemoryBudget.TREES.bytes();
  private static final long ITEM_BUDGET = Math.min(BUDGET, 512L << 20);
  private static final long VALUE_BUDGET = MemoryBudget.PAGE_VALUES.bytes();

  /** What a page may take without asking, so that ordinary pages never wait. */
  private static final long FREE = 4L << 20;

  private static final int USUAL_TREE_PER_BYTE = 8;
  private static final Semaphore SHARED = new Semaphore(kilobytes(BUDGET), true);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private long held;
  private long kept;
  private long mark;
  private long values;

  /** Unwinds a parser whose tree needs more than is free just now. */
  private static final class Outgrown extends RuntimeException {
    Outgrown() {
      super(null, null, false, false);
    }
  }

  /**
   * Runs a parser, which must call {@link #checkTree} as it reads. If the tree outgrows its share
   * while others hold the rest, it is dropped, and parsed again when its turn comes.
   */
  public <T> T build(long inputBytes, Supplier<T> parser) {
    for (long guess = kept + inputBytes * USUAL_TREE_PER_BYTE; ; guess = 4 * share()) {
      await(Math.min(guess, BUDGET));
      mark = THREADS.getCurrentThreadAllocatedBytes();
      try {
        T tree = parser.get();
        kept += grown();
        return tree;
      } catch (Outgrown e) {
        Deadline.current().restart();
      }
    }
  }

  /** Like {@link #build}, for a tree that is dropped long before the page is. */
  public <T> T buildBriefly(long inputBytes, Supplier<T> parser) {
    long before = kept;
    T tree = build(inputBytes, parser);
    kept = before;
    return tree;
  }

  /** Called now and then by the parser under {@link #build}. It checks the deadline too. */
  public void checkTree() {
    Deadline.current().check();
    long needed = kept + grown();
    if (needed <= share()) {
      return;
    }
    if (needed > BUDGET) {
      throw tooLarge("the document's tree", BUDGET);
    }
    HeavyTurn.before(needed);
    long wanted = Math.min(BUDGET, needed + needed / 2);
    if (!SHARED.tryAcquire(kilobytes(wanted) - kilobytes(held))) {
      throw new Outgrown();
    }
    held = wanted;
  }

  /** Takes a share for what is known to stay in memory until {@link #close}. */
  public void reserve(String what, long bytes) {
    kept += bytes;
    if (kept > BUDGET) {
      throw tooLarge(what, BUDGET);
    }
    if (kept > share()) {
      await(Math.min(BUDGET, kept + kept / 2));
    }
  }

  /** The values so far have been handed on, as after each row of a stream. */
  public void forgetValues() {
    values = 0;
  }

  /** Starts to measure an item of a stream. */
  public void startItem() {
    mark = THREADS.getCurrentThreadAllocatedBytes();
  }

  /**
   * An item cannot be read twice, so one that turns out big waits for the largest share at once.
   */
  public void checkItem() {
    long needed = grown();
    if (needed > ITEM_BUDGET) {
      throw tooLarge("one item's tree", ITEM_BUDGET);
    }
    if (needed > FREE) {
      await(ITEM_BUDGET);
    }
  }

  /** Counts extracted values, which nested matches can make far larger than their page. */
  public void addValue(long bytes) {
    values += bytes;
    if (values > VALUE_BUDGET) {
      throw tooLarge("what the query takes from this page", VALUE_BUDGET);
    }
    HeavyTurn.before(values);
  }

  private long share() {
    return Math.max(FREE, held);
  }

  private long grown() {
    return THREADS.getCurrentThreadAllocatedBytes() - mark;
  }

  private void await(long bytes) {
    if (bytes <= share()) {
      return;
    }
    release();
    HeavyTurn.before(bytes);
    long start = System.nanoTime();
    try {
      SHARED.acquire(kilobytes(bytes));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Deadline.interrupted();
    }
    held = bytes;
    Deadline.current().excuseSince(start);
  }

  private void release() {
    if (held > 0) {
      SHARED.release(kilobytes(held));
      held = 0;
    }
  }

  private static int kilobytes(long bytes) {
    return (int) (bytes >> 10);
  }

  private static Fault tooLarge(String what, long limit) {
    return new Fault(
        Reason.TOO_LARGE,
        "%s needs more than its limit of %s of memory; select less, or raise -Xmx in JAVA_OPTS"
            .formatted(what, Units.showSize(limit)));
  }

  /** Gives the share back. The next item of a stream may use this object again. */
  @Override
  public void close() {
    release();
    kept = 0;
    values = 0;
  }
}
