package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.lag.Counters;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How far the events with one id have come, as the cluster alone can tell it.
 *
 * @param events those that the input topic still holds
 * @param pagesWaiting stored pages and step runs; 0 only if all the events are answered
 * @param results those that the topic still holds, and so for the failures
 */
public record Progress(long events, long pagesWaiting, long results, long failures) {

  /** The outputs are counted last, so they are complete if no page was waiting. */
  public static Progress read(Cluster cluster, TopicNames names, String id) {
    try (TopicScan scan = new TopicScan(cluster)) {
      scan.offsets.existing(List.of(names.urls()));
      OpenWork work;
      try (Counters counters = Counters.now(cluster, names, scan.offsets)) {
        work = new OpenWork(scan, names, counters.positions(), id);
      }
      long events = work.readEvents();
      long waiting = work.countPages();
      return new Progress(
          events,
          waiting,
          count(scan, names.topic(Channel.RESULTS), id),
          count(scan, names.topic(Channel.FAILURES), id));
    }
  }

  private static long count(TopicScan scan, String topic, String id) {
    byte[] key = id.getBytes(StandardCharsets.UTF_8);
    AtomicLong count = new AtomicLong();
    scan.readAll(
        topic, partition -> 0, record -> count.addAndGet(Arrays.equals(record.key(), key) ? 1 : 0));
    return count.get();
  }

  public boolean isUnknown() {
    return events + pagesWaiting + results + failures == 0;
  }
}
