package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.lag.Counters;
import dev.weir.kafka.topology.TopicNames;
import java.util.List;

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
      try (Counters counters = Counters.now(cluster, names, scan.offsets)) {
        return new OpenWork(scan, names, counters.positions(), id).read();
      }
    }
  }

  public boolean isUnknown() {
    return events + pagesWaiting + results + failures == 0;
  }
}
