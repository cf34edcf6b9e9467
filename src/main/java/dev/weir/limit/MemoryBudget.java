package dev.weir.limit;

/**
 * How Java's heap is shared out. Each constant is an upper bound for one use. They are never all
 * reached at once, so they add up to more than the whole.
 */
public enum MemoryBudget {
  /** The trees of all pages that are being parsed or queried. */
  TREES(0.4, Long.MAX_VALUE),
  /** The values that a query builds on one page. */
  PAGE_VALUES(1 / 4.0, Long.MAX_VALUE),
  /** The encoded results and links of one page, which are sent in one transaction. */
  PAGE_OUTPUT(1 / 6.0, 256L << 20),
  /** Response bodies, which lie outside the heap. Further ones go to disk. */
  BODIES(1 / 8.0, Long.MAX_VALUE),
  /** Bodies of the largest size that are decoded while they arrive. */
  ARRIVING_BODIES(1 / 7.0, Long.MAX_VALUE),

  /** The tasks that are in memory. Further ones wait in the stores. */
  TASKS(1 / 20.0, 64L << 20),
  /** The hosts that are in memory, at about a kilobyte each. */
  HOSTS(1 / 4.0, 1_000_000L << 10),
  /** The scripts and styles that rendered pages share. */
  SCRIPTS(1 / 16.0, 256L << 20),
  /** The rules of robots.txt files. */
  ROBOTS(1 / 40.0, Long.MAX_VALUE);

  private final double share;
  private final long most;

  MemoryBudget(double share, long most) {
    this.share = share;
    this.most = most;
  }

  public long bytes() {
    return Math.min(most, (long) (share * Math.min(Runtime.getRuntime().maxMemory(), 1L << 40)));
  }
}
