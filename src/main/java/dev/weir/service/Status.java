package dev.weir.service;

import static dev.weir.service.Cluster.await;

import dev.weir.frontier.Wait;
import dev.weir.job.WireIn;
import dev.weir.job.WireOut;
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
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * A deployment as the cluster alone can tell it.
 *
 * @param lag the events not yet fully answered
 * @param activity as the instances last published it; its oldest event may be one not yet admitted
 */
public record Status(long lag, int instances, Activity activity) {
  private static final Duration POLL = Duration.ofMillis(200);

  public static Status read(Cluster cluster, Names names) {
    try (Admin admin = cluster.admin()) {
      return read(admin, cluster.consumer(), names);
    }
  }

  private static Status read(Admin admin, KafkaConsumer<byte[], byte[]> consumer, Names names) {
    try {
      Offsets offsets = new Offsets(admin);
      List<TopicPartition> inputs = offsets.existing(List.of(names.urls()));
      long lag = offsets.lag(names.lagGroup(), inputs);
      Activity activity = Activity.NONE;
      if (lag > 0) {
        long unread = oldestUnread(consumer, offsets.committed(names.engineGroup(), inputs));
        activity = published(consumer, names).plus(new Activity(0, unread, List.of()));
      }
      return new Status(lag, instances(admin, names), activity);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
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
    return latest.values().stream().map(Status::decode).reduce(Activity.NONE, Activity::plus);
  }

  static byte[] encode(Activity activity) {
    return new WireOut()
        .number(activity.waiting())
        .number(activity.oldest())
        .list(
            activity.busiest(), (o, h) -> o.text(h.name()).number(h.waiting()).text(h.why().name()))
        .toBytes();
  }

  private static Activity decode(byte[] bytes) {
    WireIn in = new WireIn(bytes);
    return new Activity(
        in.number(),
        in.number(),
        in.list(i -> new Activity.Host(i.text(), i.number(), Wait.valueOf(i.text()))));
  }
}
