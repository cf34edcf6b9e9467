package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads what topics hold, outside any group. For one thread. */
final class TopicScan implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  final Offsets offsets;
  private final KafkaConsumer<byte[], byte[]> consumer;

  TopicScan(Cluster cluster) {
    offsets = new Offsets(cluster.admin());
    consumer = cluster.consumer();
  }

  /**
   * Hands over a topic's committed records up to its present end, until the reader returns false.
   *
   * @param from gives each partition's first offset; one that is gone stands for the oldest
   */
  void read(
      String topic, IntToLongFunction from, Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    List<TopicPartition> partitions = offsets.existing(List.of(topic));
    Map<TopicPartition, Long> ends = offsets.ends(partitions);
    consumer.assign(partitions);
    consumer
        .beginningOffsets(partitions)
        .forEach(
            (partition, oldest) ->
                consumer.seek(
                    partition, Math.max(oldest, from.applyAsLong(partition.partition()))));
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (!reader.test(record)) {
          return;
        }
      }
    }
  }

  Map<TopicPartition, Long> starts(String topic) {
    return consumer.beginningOffsets(offsets.existing(List.of(topic)));
  }

  /** As {@link #read}, to the end. */
  void readAll(
      String topic, IntToLongFunction from, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
    read(
        topic,
        from,
        record -> {
          reader.accept(record);
          return true;
        });
  }

  /** The last value of each wanted key, unless that was a deletion. */
  Collection<byte[]> latest(String topic, Predicate<String> wanted) {
    Map<String, byte[]> latest = new HashMap<>();
    readAll(
        topic,
        partition -> 0,
        record -> {
          String key = new String(record.key(), StandardCharsets.UTF_8);
          if (wanted.test(key)) {
            latest.compute(key, (same, before) -> record.value());
          }
        });
    return latest.values();
  }

  /**
   * The earliest time of the records at these offsets; {@link Long#MAX_VALUE} if there are none.
   */
  long oldestTimestamp(Map<TopicPartition, Long> from) {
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

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    offsets.admin().close(Duration.ZERO);
  }
}
