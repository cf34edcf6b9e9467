package dev.weir.work;

import dev.weir.frontier.Wait;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one or more frontier partitions hold.
 *
 * @param waiting stored tasks, those in flight included
 * @param oldest when the event of the oldest of them was produced; the maximum if there is none
 * @param busiest the hosts with the most tasks, most first
 */
public record Activity(long waiting, long oldest, List<Host> busiest) {
  public static final Activity NONE = new Activity(0, Long.MAX_VALUE, List.of());

  static final int HOSTS = 10;

  /** A host's stored tasks, and what sets its pace. */
  public record Host(String name, long waiting, Wait why) {}

  public Activity plus(Activity other) {
    return new Activity(
        waiting + other.waiting,
        Math.min(oldest, other.oldest),
        Stream.concat(busiest.stream(), other.busiest.stream())
            .sorted(Comparator.comparingLong(Host::waiting).reversed())
            .limit(HOSTS)
            .toList());
  }
}
