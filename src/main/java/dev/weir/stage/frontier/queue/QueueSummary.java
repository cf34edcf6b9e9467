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
 * @param busiest the hosts with the most tasks, most first
 */
public record QueueSummary(long waiting, long oldest, List<Host> busiest) {
  public static final QueueSummary NONE = new QueueSummary(0, Long.MAX_VALUE, List.of());

  public static final StoredFormat<QueueSummary> FORMAT =
      new StoredFormat<>(QueueSummary.class, Version1::summary);

  static final int HOSTS = 10;

  /** A host's stored tasks, and what sets its pace. */
  public record Host(String name, long waiting, WaitReason why) {}

  public QueueSummary plus(QueueSummary other) {
    return new QueueSummary(
        waiting + other.waiting,
        Math.min(oldest, other.oldest),
        Stream.concat(busiest.stream(), other.busiest.stream())
            .sorted(Comparator.comparingLong(Host::waiting).reversed())
            .limit(HOSTS)
            .toList());
  }
}
