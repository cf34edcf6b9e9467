package dev.weir.service;

import static dev.weir.service.Cluster.await;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** What the cluster says about partitions and offsets. Each call waits, and may throw. */
record Offsets(Admin admin) {
  List<TopicPartition> partitions(Collection<String> topics) {
    return await(admin.describeTopics(topics).allTopicNames()).values().stream()
        .flatMap(t -> t.partitions().stream().map(p -> new TopicPartition(t.name(), p.partition())))
        .toList();
  }

  /** As {@link #partitions}, for a client, which must not create a service's topics. */
  List<TopicPartition> existing(Collection<String> topics) {
    try {
      return partitions(topics);
    } catch (UnknownTopicOrPartitionException e) {
      throw new SetupException(
          "the cluster has no topic "
              + topics.iterator().next()
              + "; start weir serve on it first, or check --name",
          e);
    }
  }

  /** The end offsets, open transactions included. */
  Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.latest());
  }

  /** Where a group stands; at the start of a partition for which it has committed nothing. */
  Map<TopicPartition, Long> committed(String group, Collection<TopicPartition> partitions) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, offset) -> {
              if (offset != null && partitions.contains(partition)) {
                offsets.put(partition, offset.offset());
              }
            });
    List<TopicPartition> rest = partitions.stream().filter(p -> !offsets.containsKey(p)).toList();
    offsets.putAll(list(rest, OffsetSpec.earliest()));
    return offsets;
  }

  /** The end offsets less the group's, summed. The group's are read first, so it is never low. */
  long lag(String group, Collection<TopicPartition> partitions) {
    Map<TopicPartition, Long> committed = committed(group, partitions);
    return ends(partitions).entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - committed.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  void deleteBefore(Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, RecordsToDelete> before = new HashMap<>();
    offsets.forEach((partition, at) -> before.put(partition, RecordsToDelete.beforeOffset(at)));
    await(admin.deleteRecords(before).all());
  }

  private Map<TopicPartition, Long> list(Collection<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    if (!partitions.isEmpty()) {
      var asked = partitions.stream().collect(Collectors.toMap(p -> p, p -> spec));
      await(admin.listOffsets(asked).all()).forEach((p, info) -> offsets.put(p, info.offset()));
    }
    return offsets;
  }
}
