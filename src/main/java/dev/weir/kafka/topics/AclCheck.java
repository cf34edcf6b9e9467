package dev.weir.kafka.topics;

import static dev.weir.kafka.cluster.Cluster.await;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;

/**
 * Checks at the start that Weir's Kafka user has every ACL that it needs. Some are first used hours
 * later, as for the first failure, and some only by a background task, without which a disk would
 * fill or the lag freeze.
 */
public record AclCheck(TopicNames names) {
  /** The topic must have been described with its authorized operations. */
  void check(TopicDescription topic) {
    Set<AclOperation> granted = topic.authorizedOperations();
    // It has just been described, so a list without that right is one the cluster did not fill in.
    if (granted == null || !granted.contains(DESCRIBE)) {
      return;
    }
    Set<AclOperation> missing = needed(topic.name());
    missing.removeAll(granted);
    if (!missing.isEmpty()) {
      throw new SetupException(
          "Weir's Kafka user lacks %s on topic %s; grant that on %s"
              .formatted(missing, topic.name(), names.grantFor(topic.name())));
    }
  }

  public void checkGroups(Admin admin) {
    for (String group : List.of(names.lagGroup(), names.engineGroup())) {
      try {
        await(admin.listConsumerGroupOffsets(group).all());
      } catch (GroupAuthorizationException e) {
        throw new SetupException(
            "Weir's Kafka user lacks [READ] on group %s; grant that on the groups that start with %s"
                .formatted(group, names.prefix()),
            e);
      }
    }
  }

  private Set<AclOperation> needed(String topic) {
    if (topic.equals(names.urls())) {
      // A schedule writes each of its rounds there.
      return EnumSet.of(DESCRIBE_CONFIGS, READ, WRITE);
    }
    if (topic.equals(names.topic(Channel.FRONTIER)) || topic.equals(names.topic(Channel.CRAWL))) {
      return EnumSet.of(DESCRIBE_CONFIGS, READ, WRITE, DELETE);
    }
    return topic.startsWith(names.engineGroup()) || topic.equals(names.status())
        ? EnumSet.of(DESCRIBE_CONFIGS, READ, WRITE)
        : EnumSet.of(DESCRIBE_CONFIGS, WRITE);
  }
}
