package dev.weir.kafka.topics;

import static dev.weir.kafka.cluster.Cluster.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicId;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.store.StoredFormat;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The internal topics that a service has started on, as one record of the status topic. It is
 * written once all of them exist, and before any is used.
 *
 * @param ids by the topics' names
 */
public record KnownTopics(Map<String, String> ids) {
  /** Tells this record from the topic's others. */
  public static final String KEY = "topics";

  static final KnownTopics NONE = new KnownTopics(Map.of());
  private static final StoredFormat<KnownTopics> FORMAT = new StoredFormat<>(KnownTopics.class);

  /** False if there is no record, or the cluster gives its topics no ids. */
  boolean hasIds() {
    return ids.values().stream().anyMatch(TopicId::isKnown);
  }

  /** The status topic must exist. */
  static KnownTopics read(Cluster cluster, TopicNames names) {
    TopicPartition partition = new TopicPartition(names.status(), 0);
    byte[] key = KEY.getBytes(UTF_8);
    KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
    try {
      consumer.assign(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
      KnownTopics latest = NONE;
      while (end > 0 && consumer.position(partition) < end) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          if (Arrays.equals(record.key(), key)) {
            latest = record.value() == null ? NONE : FORMAT.read(record.value());
          }
        }
      }
      return latest;
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  void write(Cluster cluster, TopicNames names) {
    try (KafkaProducer<byte[], byte[]> producer = cluster.producer()) {
      await(
          producer.send(
              new ProducerRecord<>(names.status(), 0, KEY.getBytes(UTF_8), FORMAT.write(this))));
    }
  }
}
