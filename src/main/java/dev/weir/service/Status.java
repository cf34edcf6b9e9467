package dev.weir.service;

import static dev.weir.service.Cluster.await;

import dev.weir.store.StoredFormat;
import dev.weir.store.Version1;
import dev.weir.topology.Names;
import dev.weir.work.Activity;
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
 * @param activity as the instances last published it; its oldest event may be one not yet admitted
 */
public record Status(long lag, int instances, Activity activity) {
  static final StoredFormat<Activity> ACTIVITY =
      new StoredFormat<>(Activity.class, Version1::activity);

  private static final Duration POLL = Duration.ofMillis(200);

  public static Status read(Cluster cluster, Names names) {
    try (Admin admin = cluster.admin()) {
      return read(cluster, admin, names);
    }
  }

  private static Status read(Cluster cluster, Admin admin, Names names) {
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
      Activity activity = Activity.NONE;
      if (lag > 0) {
        long unread = oldestUnread(consumer, unread(inputs, committed));
        activity = published(consumer, names).plus(new Activity(0, unread, List.of()));
      }
      return new Status(lag, instances(admin, names), activity);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** What the group would hold, had its offsets not expired while no instance ran. */
  private static Map<TopicPartition, OffsetAndMetadata> counted(
      Cluster cluster, Offsets offsets, Names names) {
    try (Counters counters = new Counters(cluster, names)) {
      counters.look(offsets);
      while (!counters.caughtUp()) {
        counters.read(POLL);
      }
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

  private static int instances(Admin admin, Names names) {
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

  private static Activity published(KafkaConsumer<byte[], byte[]> consumer, Names names) {
    TopicPartition partition = new TopicPartition(names.status(), 0);
    consumer.assign(List.of(partition));
    long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    Map<String, byte[]> latest = new HashMap<>();
    while (consumer.position(partition) < end) {
      consumer
          .poll(POLL)
          .forEach(r -> latest.put(new String(r.key(), StandardCharsets.UTF_8), r.value()));
    }
    return latest.values().stream().map(ACTIVITY::read).reduce(Activity.NONE, Activity::plus);
  }
}
