package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import java.time.Duration;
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

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    offsets.admin().close(Duration.ZERO);
  }
}
