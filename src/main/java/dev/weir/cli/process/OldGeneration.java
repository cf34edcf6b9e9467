package dev.weir.cli.process;

import dev.weir.page.runtime.Threads;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps the heap near the size of what is in use. On Java 25 the serial and the parallel collector
 * let old garbage pile up until the heap is at its limit, which by default is a quarter of the
 * machine's memory. Older releases keep to the same bound this way.
 */
public final class OldGeneration {
  private static final Set<String> LAZY_POOLS = Set.of("Tenured Gen", "PS Old Gen");
  private static final long LEAST_GARBAGE = 64L << 20;

  private final LongSupplier usedBytes;
  private final Runnable collect;
  private long limit = 2 * LEAST_GARBAGE;

  /** Looks at the heap once a second, for as long as the process lives. */
  @SuppressWarnings("FutureReturnValueIgnored") // Trimming cannot fail.
  public static void watch() {
    OldGeneration heap = new OldGeneration(lazyPoolUsage(), System::gc);
    new Threads(unused -> {}).timer().scheduleWithFixedDelay(heap::trim, 1, 1, TimeUnit.SECONDS);
  }

  OldGeneration(LongSupplier usedBytes, Runnable collect) {
    this.usedBytes = usedBytes;
    this.collect = collect;
  }

  /** Collects if it has doubled since it last did. A call that does not collect is cheap. */
  void trim() {
    if (usedBytes.getAsLong() > limit) {
      collect.run();
      long live = usedBytes.getAsLong();
      limit = live + Math.max(live, LEAST_GARBAGE);
    }
  }

  /** Always zero under another collector, which needs no help. */
  private static LongSupplier lazyPoolUsage() {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (LAZY_POOLS.contains(pool.getName())) {
        return () -> pool.getUsage().getUsed();
      }
    }
    return () -> 0;
  }
}
