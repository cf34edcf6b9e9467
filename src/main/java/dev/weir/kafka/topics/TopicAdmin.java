package dev.weir.kafka.topics;

import static dev.weir.kafka.cluster.Cluster.await;

import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topology.TopicNames;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Weir's requests to the cluster about topics. Each waits for its answer. A fault that may pass is
 * thrown as Kafka's {@link RetriableException}, so that the caller can start over.
 */
record TopicAdmin(Admin admin, TopicNames names) {
  /**
   * The cluster's answer to the question whether it would create a topic.
   *
   * @param settings those that would be in effect
   * @param refusal null if it would
   */
  record Validation(TopicSettings settings, @Nullable ApiException refusal) {}

  /** Those of the topics that exist. */
  Map<String, TopicDescription> describe(Collection<String> topics) {
    Map<String, TopicDescription> found = new LinkedHashMap<>();
    var answers =
        admin
            .describeTopics(topics, new DescribeTopicsOptions().includeAuthorizedOperations(true))
            .topicNameValues();
    for (String name : topics) {
      try {
        found.put(name, await(entry(answers, name)));
      } catch (UnknownTopicOrPartitionException e) {
        // It is missing from the answer.
      } catch (AuthorizationException e) {
        throw new SetupException(
            "Kafka does not let Weir's user describe topic %s; grant it %s"
                .formatted(name, names.grantFor(name)),
            e);
      }
    }
    return found;
  }

  /** The ids of those of the topics that exist. */
  Map<String, String> ids(Collection<String> topics) {
    Map<String, String> ids = new HashMap<>();
    describe(topics).forEach((name, topic) -> ids.put(name, topic.topicId().toString()));
    return ids;
  }

  /** Waits until the topics show so many partitions, as a change takes a moment to spread. */
  Map<String, TopicDescription> awaitPartitions(Collection<String> topics, int least) {
    for (int tries = 0; tries < 1000; tries++) {
      Map<String, TopicDescription> found = describe(topics);
      if (found.size() == topics.size()
          && found.values().stream().allMatch(topic -> topic.partitions().size() >= least)) {
        return found;
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    throw new UnknownTopicOrPartitionException("not all of " + topics + " have appeared");
  }

  Map<String, TopicSettings> settings(Collection<String> topics) {
    Map<String, TopicSettings> settings = new HashMap<>();
    if (!topics.isEmpty()) {
      await(admin.describeConfigs(topics.stream().map(TopicAdmin::resource).toList()).all())
          .forEach((resource, config) -> settings.put(resource.name(), TopicSettings.of(config)));
    }
    return settings;
  }

  /** Creates topics, and returns those that the cluster refused for what they asked. */
  Map<String, ApiException> create(List<NewTopic> topics) {
    Map<String, KafkaFuture<Void>> answers = admin.createTopics(topics).values();
    Map<String, ApiException> refusals = new LinkedHashMap<>();
    for (NewTopic topic : topics) {
      ApiException refusal = awaitCreation(topic.name(), entry(answers, topic.name()));
      if (refusal != null) {
        refusals.put(topic.name(), refusal);
      }
    }
    return refusals;
  }

  /** Asks whether the cluster would create a topic, and creates nothing. */
  Validation wouldCreate(NewTopic topic) {
    CreateTopicsResult answer =
        admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(true));
    ApiException refusal = awaitCreation(topic.name(), answer.all());
    try {
      return new Validation(
          refusal == null
              ? TopicSettings.of(await(answer.config(topic.name())))
              : TopicSettings.HIDDEN,
          refusal);
    } catch (ApiException e) {
      // Not every cluster answers with the settings, and none does if the topic exists by now.
      return new Validation(TopicSettings.HIDDEN, null);
    }
  }

  /** Changes all the settings or none. Returns the cluster's refusal, or null if it is done. */
  @Nullable ApiException alter(String topic, Map<String, String> settings) {
    return alter(topic, settings, new AlterConfigsOptions());
  }

  /** Asks whether the cluster would change these settings, and changes nothing. */
  boolean wouldAlter(String topic, Map<String, String> settings) {
    return alter(topic, settings, new AlterConfigsOptions().validateOnly(true)) == null;
  }

  /** Returns once the topic has at least this many partitions. */
  void grow(String topic, int partitions) {
    ApiException refusal =
        refusalOf(
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    if (refusal != null && !(refusal instanceof InvalidPartitionsException)) {
      throw wouldNot("raise to %d the partitions of".formatted(partitions), topic, refusal);
    }
    // Another instance was first, unless the cluster limits partitions with this same answer.
    if (refusal != null
        && entry(describe(List.of(topic)), topic).partitions().size() < partitions) {
      throw new UnknownTopicOrPartitionException(
          "topic %s does not have %d partitions yet (%s)"
              .formatted(topic, partitions, refusal.getMessage()));
    }
    awaitPartitions(List.of(topic), partitions);
  }

  static SetupException wouldNot(String what, String topic, ApiException cause) {
    String remedy =
        cause instanceof AuthorizationException ? "; grant that right, or do it by hand" : "";
    return new SetupException(
        "Kafka would not %s topic %s (%s)%s".formatted(what, topic, cause.getMessage(), remedy),
        cause);
  }

  /** A topic's part of an answer. If it has none, it was deleted meanwhile. */
  static <T> T entry(Map<String, T> byTopic, String name) {
    T value = byTopic.get(name);
    if (value == null) {
      throw new UnknownTopicOrPartitionException("topic " + name + " is missing");
    }
    return value;
  }

  private @Nullable ApiException alter(
      String topic, Map<String, String> settings, AlterConfigsOptions options) {
    List<AlterConfigOp> changes =
        settings.entrySet().stream()
            .map(setting -> new ConfigEntry(setting.getKey(), setting.getValue()))
            .map(setting -> new AlterConfigOp(setting, AlterConfigOp.OpType.SET))
            .toList();
    return refusalOf(
        admin.incrementalAlterConfigs(Map.of(resource(topic), changes), options).all());
  }

  /** Waits for an answer. Null if the request was granted. */
  private static @Nullable ApiException refusalOf(KafkaFuture<Void> answer) {
    try {
      await(answer);
      return null;
    } catch (RetriableException e) {
      throw e;
    } catch (ApiException e) {
      return e;
    }
  }

  private static @Nullable ApiException awaitCreation(String topic, KafkaFuture<Void> done) {
    ApiException refusal = refusalOf(done);
    if (refusal == null || refusal instanceof TopicExistsException) {
      return null; // If it exists, another instance was first.
    }
    // The subclasses of InvalidConfigurationException are other faults, such as a missing right.
    if (refusal instanceof PolicyViolationException
        || refusal instanceof InvalidRequestException
        || refusal.getClass() == InvalidConfigurationException.class) {
      return refusal;
    }
    throw wouldNot("create", topic, refusal);
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
