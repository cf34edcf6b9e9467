package dev.weir.cluster;

import static dev.weir.cluster.Deployment.get;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Passes on the committed records of some topics one at a time and keeps none, so the topics may be
 * far larger than the heap. For one thread.
 */
final class TopicReader implements AutoCloseable {
  private final Admin admin;
  private final List<TopicPartition> partitions;
  private final KafkaConsumer<byte[], byte[]> consumer;

  /** Starts at the first record that the topics still hold. They must exist. */
  TopicReader(Deployment weir, Collection<String> topics) {
    admin = weir.admin;
    partitions = partitions(admin, topics);
    Map<String, Object> config = new HashMap<>();
    config.put("bootstrap.servers", weir.bootstrap);
    config.put("isolation.level", "read_committed");
    config.put("auto.offset.reset", "earliest");
    config.put("fetch.max.wait.ms", 20);
    config.put("max.poll.records", 5000);
    consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.assign(partitions);
  }

  static List<TopicPartition> partitions(Admin admin, Collection<String> topics) {
    return get(admin.describeTopics(topics).allTopicNames()).values().stream()
        .flatMap(t -> t.partitions().stream().map(p -> new TopicPartition(t.name(), p.partition())))
        .toList();
  }

  static Map<TopicPartition, Long> offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    partitions.forEach(partition -> asked.put(partition, which));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    get(admin.listOffsets(asked).all()).forEach((p, info) -> offsets.put(p, info.offset()));
    return offsets;
  }

  /**
   * Reads on to where the topics end now, and no further. It waits for any transaction before those
   * ends to commit or abort.
   */
  void read(Consumer<ConsumerRecord<byte[], byte[]>> each) {
    Map<TopicPartition, Long> ends = offsets(admin, partitions, OffsetSpec.latest());
    long deadline = System.nanoTime() + Deployment.PATIENCE.toNanos();
    while (true) {
      List<TopicPartition> open =
          partitions.stream().filter(p -> consumer.position(p) < ends.get(p)).toList();
      if (open.isEmpty()) {
        return;
      }
      assertThat(deadline - System.nanoTime()).as("time left to read %s", open).isPositive();
      consumer.pause(partitions);
      consumer.resume(open);
      var polled = consumer.poll(Duration.ofMillis(10));
      for (TopicPartition partition : polled.partitions()) {
        long end = ends.get(partition);
        polled.records(partition).stream().filter(r -> r.offset() < end).forEach(each);
        if (polled.nextOffsets().get(partition).offset() > end) {
          consumer.seek(partition, end);
        }
      }
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
