package dev.weir.kafka.lag;

import dev.weir.kafka.cluster.Cluster;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Moves the end offsets of partitions on, with the records of an aborted transaction. Weir and
 * every other {@code read_committed} consumer skip them.
 *
 * @param id a transactional id of this instance's own
 */
public record OffsetPadding(Cluster cluster, String id) {
  /** Writes so many records to each partition, and returns the offset of each one's last. */
  public Map<TopicPartition, Long> write(Map<TopicPartition, Long> counts) {
    Map<TopicPartition, Long> last = new ConcurrentHashMap<>();
    KafkaProducer<byte[], byte[]> producer =
        cluster.producer(
            Map.of(
                "transactional.id", id, "transaction.timeout.ms", 15_000, "max.block.ms", 10_000));
    try {
      producer.initTransactions();
      producer.beginTransaction();
      counts.forEach(
          (to, count) -> {
            for (long i = 0; i < count; i++) {
              var unused =
                  producer.send(
                      new ProducerRecord<>(to.topic(), to.partition(), null, null),
                      (place, fault) -> {
                        if (fault == null) {
                          last.merge(to, place.offset(), Math::max);
                        }
                      });
            }
          });
      producer.flush();
      producer.abortTransaction();
      return last;
    } finally {
      producer.close(Duration.ZERO);
    }
  }
}
