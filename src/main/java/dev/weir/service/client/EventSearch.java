package dev.weir.service.client;

import dev.weir.admit.Admission;
import dev.weir.service.cluster.Cluster;
import dev.weir.service.cluster.Offsets;
import dev.weir.topology.TopicNames;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Looks for ids among the events that the input topic still holds. */
public final class EventSearch {
  private EventSearch() {}

  /** The ids that no event has. It reads the topic until it has found them all. */
  public static Set<String> unknown(Cluster cluster, TopicNames names, Collection<String> ids) {
    Set<String> unknown = new LinkedHashSet<>(ids);
    KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
    try (Admin admin = cluster.admin()) {
      List<TopicPartition> partitions = new Offsets(admin).existing(List.of(names.urls()));
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (!unknown.isEmpty()
          && ends.entrySet().stream()
              .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          unknown.remove(
              Admission.id(
                  new Admission.Input(
                      record.partition(),
                      record.offset(),
                      0,
                      0,
                      record.key(),
                      record.value(),
                      List.of())));
        }
      }
      return unknown;
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
