package dev.weir.cli.process;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;
import java.util.Set;

/**
 * Keeps the heap near the size of what is in use. On Java 25 the serial and the parallel collector
 * let old garbage pile up until the heap is at its limit, which by default is a quarter of the
 * machine's memory. Older releases keep to the same bound this way. For one thread.
 */
public final class OldGeneration {
  private static final Set<String> LAZY_POOLS = Set.of("Tenured Gen", "PS Old Gen");
  private static final long LEAST_GARBAGE = 64L << 20;

  private final List<MemoryPoolMXBean> pools =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> LAZY_POOLS.contains(pool.getName()))
          .toList();
  private long limit = 2 * LEAST_GARBAGE;

  /** Collects if it has doubled since it last did. A call that does not collect is cheap. */
  public void trim() {
    for (MemoryPoolMXBean pool : pools) {
      if (pool.getUsage().getUsed() > limit) {
        System.gc();
        long live = pool.getUsage().getUsed();
        limit = live + Math.max(live, LEAST_GARBAGE);
      }
    }
  }
}
