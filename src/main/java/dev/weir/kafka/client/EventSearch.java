package dev.weir.kafka.client;

import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.admit.Admission;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Looks for ids among the events that the input topic still holds. */
public final class EventSearch {
  private EventSearch() {}

  /** The ids that no event has. It reads the topic until it has found them all. */
  public static Set<String> unknown(Cluster cluster, TopicNames names, Collection<String> ids) {
    Set<String> unknown = new LinkedHashSet<>(ids);
    try (TopicScan scan = new TopicScan(cluster)) {
      scan.read(
          names.urls(),
          partition -> 0,
          record -> {
            unknown.remove(id(record));
            return !unknown.isEmpty();
          });
    }
    return unknown;
  }

  /** The id that the outputs of an input record have; null for a cancel. */
  static @Nullable String id(ConsumerRecord<byte[], byte[]> record) {
    return Admission.id(
        new Admission.Input(
            record.partition(), record.offset(), 0, 0, record.key(), record.value(), List.of()));
  }
}
