package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.topology.TopicNames;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * How far the events with one id have come, as the cluster alone can tell it.
 *
 * @param events those that the input topic still holds
 * @param pagesWaiting stored pages and step runs; 0 only if all the events are answered
 * @param results those that the topic still holds, and so for the failures
 */
public record Progress(long events, long pagesWaiting, long results, long failures) {

  public static Progress read(Cluster cluster, TopicNames names, String id) {
    try (TopicScan scan = new TopicScan(cluster)) {
      scan.offsets.existing(List.of(names.urls()));
      try (CommittedCounts counters = CommittedCounts.now(cluster, names, scan.offsets)) {
        return new OpenWork(scan, names, counters.positions(), id).read();
      }
    }
  }

  /**
   * The ids that no event on the input topic has. It reads the topic until it has found them all.
   */
  public static Set<String> unknownIds(Cluster cluster, TopicNames names, Collection<String> ids) {
    Set<String> unknown = new LinkedHashSet<>(ids);
    try (TopicScan scan = new TopicScan(cluster)) {
      scan.read(
          names.urls(),
          partition -> 0,
          record -> {
            unknown.remove(OpenWork.eventId(record));
            return !unknown.isEmpty();
          });
    }
    return unknown;
  }

  public boolean isUnknown() {
    return events + pagesWaiting + results + failures == 0;
  }
}
