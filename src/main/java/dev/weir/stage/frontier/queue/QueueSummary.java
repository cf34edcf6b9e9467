package dev.weir.stage.frontier.queue;

import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one or more frontier partitions hold.
 *
 * @param waiting stored tasks, those in flight included
 * @param oldest when the event of the oldest of them was produced; the maximum if there is none
 * @param paused the hosts that users have paused
 * @param busiest the hosts with the most tasks, and some that are held up, most first
 */
public record QueueSummary(long waiting, long oldest, List<String> paused, List<Host> busiest) {
  public static final QueueSummary NONE = new QueueSummary(0, Long.MAX_VALUE, List.of(), List.of());

  public static final StoredFormat<QueueSummary> FORMAT =
      new StoredFormat<>(QueueSummary.class, Version1::summary);

  /** So many hosts of {@link #busiest} are surely the largest. */
  public static final int HOSTS = 10;

  static final int HOSTS_LISTED = 100;
  static final int PAUSES_LISTED = 1000;
  static final Comparator<Host> LARGEST_FIRST =
      Comparator.comparingLong(Host::waiting).reversed().thenComparing(Host::name);

  /** A host's stored tasks, and what sets its pace. */
  public record Host(String name, long waiting, WaitReason why) {}

  public QueueSummary plus(QueueSummary other) {
    return new QueueSummary(
        waiting + other.waiting,
        Math.min(oldest, other.oldest),
        Stream.concat(paused.stream(), other.paused.stream()).distinct().sorted().toList(),
        Stream.concat(busiest.stream(), other.busiest.stream()).sorted(LARGEST_FIRST).toList());
  }
}
