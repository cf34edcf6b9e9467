package dev.weir.service;

import dev.weir.topology.Count;
import dev.weir.topology.Names;
import java.util.HashMap;
import java.util.Map;

/**
 * Works out the offset to commit for each input partition, so that the end offset less this one is
 * the number of unanswered events.
 *
 * <p>That offset is the sum of the jobs answered and the offsets that began no job: refused events,
 * cancels, transaction markers and aborted records. Both only grow, so however late or out of step
 * the counts are read, the lag that follows is never too low.
 */
final class Lag {
  private record Counter(Names.Store store, int storePartition, int inputPartition) {}

  private final Map<Counter, Long> counters = new HashMap<>();
  private final Map<Integer, Long> admitted = new HashMap<>();
  private final Map<Integer, Long> answered = new HashMap<>();
  private final Map<Integer, Long> skipped = new HashMap<>();

  /** Takes an entry of a counting store's changelog. */
  void read(Names.Store store, int storePartition, int input, Count count) {
    if (store == Names.Store.ADMITTED) {
      admitted.put(input, count.jobs());
      passed(input, count.nextOffset());
    } else {
      Long before = counters.put(new Counter(store, storePartition, input), count.jobs());
      answered.merge(input, count.jobs() - (before == null ? 0 : before), Long::sum);
    }
  }

  /** Admit has passed this offset, and every job that it began before there has been read. */
  void passed(int input, long offset) {
    skipped.merge(input, Math.max(0, offset - admitted.getOrDefault(input, 0L)), Math::max);
  }

  /** Whether {@link #passed} would learn anything from this offset. */
  boolean isNews(int input, long offset) {
    return offset > skipped.getOrDefault(input, 0L) + admitted.getOrDefault(input, 0L);
  }

  long offset(int input) {
    return skipped.getOrDefault(input, 0L) + answered.getOrDefault(input, 0L);
  }
}
