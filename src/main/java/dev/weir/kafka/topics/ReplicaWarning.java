package dev.weir.kafka.topics;

import dev.weir.kafka.broker.KafkaNode;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the operator of topics that have one replica. Such a topic has no leader whenever its
 * broker is down, and some brokers then lose commits, as {@link KafkaNode} describes. A client
 * cannot ask a broker for its version, so the warning is given on every cluster.
 */
public final class ReplicaWarning {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicaWarning.class);

  private ReplicaWarning() {}

  /** Call it once the topics exist. */
  public static void warnIfSingle(Cluster cluster, TopicNames names) {
    Set<String> topics = TopicRole.all(names).keySet();
    List<String> single;
    try (Admin admin = cluster.admin()) {
      single =
          new TopicAdmin(admin, names)
              .describe(topics).values().stream()
                  .filter(t -> t.partitions().stream().anyMatch(p -> p.replicas().size() == 1))
                  .map(TopicDescription::name)
                  .toList();
    } catch (KafkaException e) {
      // This is only advice, and the engine reports a cluster that does not answer.
      return;
    }
    if (!single.isEmpty()) {
      LOG.warn(
          "Kafka keeps only one replica of {}. A lost disk then loses work, and on Kafka 4.3.0 to"
              + " 4.3.2 and 4.4.0 so can a broker's restart (KAFKA-20734). See docs/kafka.md.",
          single.size() == topics.size() ? "Weir's topics" : String.join(", ", single));
    }
  }
}
