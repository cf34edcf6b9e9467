package dev.weir.kafka.client;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.lag.Counters;
import dev.weir.kafka.lag.LagReporter;
import dev.weir.kafka.topics.KnownTopics;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.watch.WatchStatus;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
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
  private static final Duration POLL = Duration.ofMillis(200);

  public static Status read(Cluster cluster, TopicNames names) {
    try (Admin admin = cluster.admin()) {
      return read(cluster, admin, names);
    }
  }

  private static Status read(Cluster cluster, Admin admin, TopicNames names) {
    KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
    try {
      Offsets offsets = new Offsets(admin);
      List<TopicPartition> inputs = offsets.existing(List.of(names.urls()));
      Map<TopicPartition, OffsetAndMetadata> committed =
          offsets.committed(names.lagGroup(), inputs);
      if (committed.isEmpty()) {
        committed = counted(cluster, offsets, names);
      }
      long lag = offsets.lag(committed, inputs);
      QueueSummary summary = QueueSummary.NONE;
      if (lag > 0) {
        long unread = oldestUnread(consumer, unread(inputs, committed));
        summary = published(consumer, names).plus(new QueueSummary(0, unread, List.of()));
      }
      return new Status(lag, instances(admin, names), summary);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** What the group would hold, had its offsets not expired while no instance ran. */
  private static Map<TopicPartition, OffsetAndMetadata> counted(
      Cluster cluster, Offsets offsets, TopicNames names) {
    try (Counters counters = Counters.now(cluster, names, offsets)) {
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

  private static long oldestUnread(
      KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> from) {
    consumer.assign(from.keySet());
    from.forEach(consumer::seek);
    Map<TopicPartition, Long> open = new HashMap<>(consumer.endOffsets(from.keySet()));
    long oldest = Long.MAX_VALUE;
    while (true) {
      open.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
      if (open.isEmpty()) {
        return oldest;
      }
      consumer.assign(open.keySet());
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        open.remove(new TopicPartition(record.topic(), record.partition()));
        oldest = record.timestamp() < 0 ? oldest : Math.min(oldest, record.timestamp());
      }
    }
  }

  private static QueueSummary published(KafkaConsumer<byte[], byte[]> consumer, TopicNames names) {
    TopicPartition partition = new TopicPartition(names.status(), 0);
    consumer.assign(List.of(partition));
    long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    Map<String, byte[]> latest = new HashMap<>();
    while (consumer.position(partition) < end) {
      consumer
          .poll(POLL)
          .forEach(r -> latest.put(new String(r.key(), StandardCharsets.UTF_8), r.value()));
    }
    latest
        .keySet()
        .removeIf(key -> key.startsWith(WatchStatus.KEY_PREFIX) || key.equals(KnownTopics.KEY));
    return latest.values().stream()
        .map(QueueSummary.FORMAT::read)
        .reduce(QueueSummary.NONE, QueueSummary::plus);
  }
}
