package dev.weir.kafka.cluster;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.event.Flag;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** What the cluster says about partitions and offsets. Each call waits, and may throw. */
public record Offsets(Admin admin) {
  public List<TopicPartition> partitions(Collection<String> topics) {
    return await(admin.describeTopics(topics).allTopicNames()).values().stream()
        .flatMap(t -> t.partitions().stream().map(p -> new TopicPartition(t.name(), p.partition())))
        .toList();
  }

  /** As {@link #partitions}, for a client, which must not create a service's topics. */
  public List<TopicPartition> existing(Collection<String> topics) {
    try {
      return partitions(topics);
    } catch (UnknownTopicOrPartitionException e) {
      throw new SetupException(
          "the cluster has no topic %s; start weir serve on it first, or check %s"
              .formatted(topics.iterator().next(), Flag.NAME),
          e);
    }
  }

  /** The end offsets, open transactions included. */
  public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    Map<TopicPartition, Long> ends = new HashMap<>();
    if (!partitions.isEmpty()) {
      var asked = partitions.stream().collect(Collectors.toMap(p -> p, p -> OffsetSpec.latest()));
      await(admin.listOffsets(asked).all()).forEach((p, info) -> ends.put(p, info.offset()));
    }
    return ends;
  }

  public TopicDescription describe(String topic) {
    return await(
        Objects.requireNonNull(admin.describeTopics(List.of(topic)).topicNameValues().get(topic)));
  }

  /** Where a group stands, on those of the partitions for which it has an offset. */
  public Map<TopicPartition, OffsetAndMetadata> committed(
      String group, Collection<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        new HashMap<>(await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
    offsets.keySet().retainAll(Set.copyOf(partitions));
    offsets.values().removeIf(Objects::isNull);
    return offsets;
  }

  /** The sum of end offset less committed offset. The ends are read last, so it is never low. */
  public long lag(
      Map<TopicPartition, OffsetAndMetadata> committed, Collection<TopicPartition> partitions) {
    OffsetAndMetadata none = new OffsetAndMetadata(0);
    return ends(partitions).entrySet().stream()
        .mapToLong(
            end ->
                Math.max(0, end.getValue() - committed.getOrDefault(end.getKey(), none).offset()))
        .sum();
  }

  public void deleteBefore(Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, RecordsToDelete> before = new HashMap<>();
    offsets.forEach((partition, at) -> before.put(partition, RecordsToDelete.beforeOffset(at)));
    await(admin.deleteRecords(before).all());
  }
}
