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
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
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
    return list(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** How far a reader gets without waiting for an open transaction. */
  public Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** The first offset whose record has this time or a later one; -1 if there is none. */
  public long firstAt(TopicPartition partition, long millis) {
    return list(
            List.of(partition), OffsetSpec.forTimestamp(millis), IsolationLevel.READ_UNCOMMITTED)
        .getOrDefault(partition, -1L);
  }

  private Map<TopicPartition, Long> list(
      Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel level) {
    Map<TopicPartition, Long> found = new HashMap<>();
    if (!partitions.isEmpty()) {
      var asked = partitions.stream().collect(Collectors.toMap(p -> p, p -> which));
      await(admin.listOffsets(asked, new ListOffsetsOptions(level)).all())
          .forEach((p, info) -> found.put(p, info.offset()));
    }
    return found;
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
