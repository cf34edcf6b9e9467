package dev.weir.fetch.http;

import dev.weir.limit.MemoryBudget;

/**
 * How many file handles a fetcher may hold for each purpose.
 *
 * @param concurrency the requests in flight, each with one socket; the caller keeps to it
 * @param idle the most connections kept for later requests, on each event loop
 * @param bodyFiles the scratch files and local files of bodies that are arriving or not yet read
 * @param bodyBytes the memory for those bodies
 */
public record FileHandleLimits(int concurrency, int idle, int bodyFiles, long bodyBytes) {
  private static final int MAX_LOOPS = 8;
  private static final int MIN_IDLE = 64;

  /** How far the pools may grow in all, where hosts take turns and handles are plenty. */
  private static final int MOST_IDLE = 4096;

  /** A loop's selector, wake-up, timer and DNS socket, and room for one body that is opening. */
  private static final int PER_LOOP = 5;

  /** For a process with handles to spare. */
  public static FileHandleLimits ample(int concurrency) {
    return new FileHandleLimits(
        concurrency,
        Math.max(usualIdle(concurrency), MOST_IDLE / loops()),
        Integer.MAX_VALUE,
        MemoryBudget.BODIES.bytes());
  }

  /**
   * The limits that fit in so many handles. Idle connections go first, down to half as many as
   * there are requests, and then the concurrency, down to one.
   */
  public static FileHandleLimits within(long handles, int concurrency) {
    int fitting = concurrency;
    while (fitting > 1 && least(fitting) > handles) {
      fitting--;
    }
    long spare = handles - busy(fitting);
    long usual = Math.max(1, Math.min(usualIdle(fitting), spare / loops()));
    // Growth leaves most of the rest to others, such as the HTTP API.
    int idle =
        (int) Math.min(ample(fitting).idle(), usual + Math.max(0, spare / loops() - usual) / 4);
    long files = bodyFiles(fitting) + Math.max(0, spare - (long) idle * loops());
    return new FileHandleLimits(
        fitting, idle, (int) Math.min(files, Integer.MAX_VALUE), MemoryBudget.BODIES.bytes());
  }

  /** The handles that this concurrency needs with the smallest pool. */
  public static int least(int concurrency) {
    return busy(concurrency) + loops() * Math.max(1, concurrency / 2 / loops());
  }

  /** The handles with which nothing is lowered. */
  public static int wanted(int concurrency) {
    return busy(concurrency) + loops() * usualIdle(concurrency);
  }

  /** The idle connections that an event loop keeps before it has seen a need for more. */
  int usualIdle() {
    return Math.min(idle, usualIdle(concurrency));
  }

  private static int usualIdle(int concurrency) {
    return Math.max(MIN_IDLE, concurrency);
  }

  private static int busy(int concurrency) {
    return loops() * PER_LOOP + concurrency + bodyFiles(concurrency);
  }

  /** Every request may need a file, and so may the bodies that wait for their turn to be parsed. */
  private static int bodyFiles(int concurrency) {
    return concurrency + Math.max(20, concurrency / 4);
  }

  /** Parsing costs far more than fetching, so most cores are left to it. */
  static int loops() {
    return Math.max(1, Math.min(MAX_LOOPS, Runtime.getRuntime().availableProcessors() / 3));
  }
}
