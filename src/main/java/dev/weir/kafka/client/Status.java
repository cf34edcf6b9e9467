package dev.weir.kafka.client;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.lag.LagReporter;
import dev.weir.kafka.topics.KnownTopics;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.watch.WatchStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * A deployment as the cluster alone can tell it.
 *
 * @param lag the events not yet fully answered
 * @param summary as the instances last published it; its oldest event may be one not yet admitted
 */
public record Status(long lag, int instances, QueueSummary summary) {
  public static Status read(Cluster cluster, TopicNames names) {
    try (TopicScan scan = new TopicScan(cluster)) {
      Offsets offsets = scan.offsets;
      List<TopicPartition> inputs = offsets.existing(List.of(names.urls()));
      Map<TopicPartition, OffsetAndMetadata> committed =
          offsets.committed(names.lagGroup(), inputs);
      if (committed.isEmpty()) {
        committed = counted(cluster, offsets, names);
      }
      long lag = offsets.lag(committed, inputs);
      QueueSummary summary = QueueSummary.NONE;
      if (lag > 0) {
        long unread = scan.oldestTimestamp(unread(inputs, committed));
        summary = published(scan, names).plus(new QueueSummary(0, unread, List.of()));
      }
      return new Status(lag, instances(offsets.admin(), names), summary);
    }
  }

  /** What the group would hold, had its offsets not expired while no instance ran. */
  private static Map<TopicPartition, OffsetAndMetadata> counted(
      Cluster cluster, Offsets offsets, TopicNames names) {
    try (CommittedCounts counters = CommittedCounts.now(cluster, names, offsets)) {
      return LagReporter.offsets(counters.lag(), offsets.describe(names.urls()));
    } catch (AuthorizationException | UnknownTopicOrPartitionException e) {
      // Every offset then counts as unanswered, which is too high but never too low.
      return Map.of();
    }
  }

  /** Where the events that are not yet admitted begin. */
  private static Map<TopicPartition, Long> unread(
      List<TopicPartition> inputs, Map<TopicPartition, OffsetAndMetadata> committed) {
    Map<TopicPartition, Long> from = new HashMap<>();
    for (TopicPartition input : inputs) {
      OffsetAndMetadata known = committed.getOrDefault(input, new OffsetAndMetadata(0));
      from.put(
          input,
          known.metadata().matches("\\d{1,18}")
              ? Long.parseLong(known.metadata())
              : known.offset());
    }
    return from;
  }

  private static int instances(Admin admin, TopicNames names) {
    try {
      return await(admin.describeConsumerGroups(List.of(names.engineGroup())).all())
          .values()
          .stream()
          .mapToInt(group -> group.members().size())
          .sum();
    } catch (GroupIdNotFoundException e) {
      return 0;
    }
  }

  private static QueueSummary published(TopicScan scan, TopicNames names) {
    return scan
        .latest(
            names.status(),
            key -> !key.startsWith(WatchStatus.KEY_PREFIX) && !key.equals(KnownTopics.KEY))
        .stream()
        .map(QueueSummary.FORMAT::read)
        .reduce(QueueSummary.NONE, QueueSummary::plus);
  }
}
