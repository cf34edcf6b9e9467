package dev.weir.cluster;

import static dev.weir.cluster.Deployment.get;

import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The ways in which a stopped deployment loses its place, as by {@code kafka-consumer-groups}. */
enum OffsetLoss {
  GROUPS_DELETED,
  RESET_TO_EARLIEST,
  RESET_TO_LATEST;

  /** The engine's group must have no members. It does no harm to repeat this after an error. */
  void applyTo(Deployment weir) {
    switch (this) {
      case GROUPS_DELETED -> {
        delete(weir, weir.names.engineGroup());
        delete(weir, weir.names.lagGroup());
      }
      case RESET_TO_EARLIEST -> reset(weir, OffsetSpec.earliest());
      case RESET_TO_LATEST -> reset(weir, OffsetSpec.latest());
    }
  }

  private static void delete(Deployment weir, String group) {
    try {
      get(weir.admin.deleteConsumerGroups(List.of(group)).all());
    } catch (GroupIdNotFoundException e) {
      // An earlier deletion took it, and no instance has committed since.
    }
  }

  private static void reset(Deployment weir, OffsetSpec place) {
    List<String> topics =
        List.of(
            weir.names.urls(), weir.names.topic(Channel.FRONTIER), weir.names.topic(Channel.CRAWL));
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    TopicReader.offsets(weir.admin, TopicReader.partitions(weir.admin, topics), place)
        .forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
    get(weir.admin.alterConsumerGroupOffsets(weir.names.engineGroup(), offsets).all());
  }
}
