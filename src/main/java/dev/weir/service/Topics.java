package dev.weir.service;

import static dev.weir.service.Cluster.await;

import dev.weir.job.Limits;
import dev.weir.job.Outgoing.Channel;
import dev.weir.topology.Names;
import dev.weir.topology.Names.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Creates a deployment's topics with the cluster's replication, and checks those that exist. */
final class Topics {
  /** How long a changelog remembers a deletion. Older local state cannot be caught up. */
  static final Duration TOMBSTONES = Duration.ofHours(6);

  private static final String MAX_BYTES = "max.message.bytes";
  private static final String POLICY = "cleanup.policy";
  private static final int DEFAULT_RESULT = 1024 * 1024;
  private static final int LARGEST_RESULT = 32 * 1024 * 1024;

  /** Small segments, so that finished work and its secrets leave the disk soon. */
  private static final Map<String, String> SEGMENTS =
      Map.of("segment.bytes", "16777216", "segment.ms", "600000");

  private static final Map<String, String> WORK =
      Map.of(POLICY, "delete", "retention.ms", "-1", "retention.bytes", "-1");
  private static final Map<String, String> COMPACT = Map.of(POLICY, "compact");
  private static final Map<String, String> LOG = Map.of(POLICY, "delete");

  private final Admin admin;
  private final Names names;

  /**
   * What the topics allow.
   *
   * @param identity changes if the topics are deleted and made again, or the cluster is another
   */
  record Layout(Limits limits, String identity) {}

  /** A topic, the settings that it must have, and those that it merely starts with. */
  private record Plan(int partitions, Map<String, String> needed, Map<String, String> initial) {}

  Topics(Admin admin, Names names) {
    this.admin = admin;
    this.names = names;
  }

  /**
   * Makes sure of every topic.
   *
   * @param partitions for those that do not exist
   * @param maxResult null to take what the results topic allows
   */
  Layout prepare(int partitions, @Nullable Integer maxResult) {
    Map<String, TopicDescription> found = describe(plans(Map.of(), partitions, 0).keySet());
    int wanted = Objects.requireNonNullElse(maxResult, DEFAULT_RESULT);
    Map<String, Plan> plans = plans(found, partitions, wanted);
    List<NewTopic> missing = new ArrayList<>();
    plans.forEach(
        (name, plan) -> {
          if (!found.containsKey(name)) {
            Map<String, String> config = new HashMap<>(plan.initial());
            config.putAll(plan.needed());
            missing.add(
                new NewTopic(name, Optional.of(plan.partitions()), Optional.empty())
                    .configs(config));
          }
        });
    admin.createTopics(missing).values().forEach((name, done) -> change("create", name, done));
    Map<String, TopicDescription> all = missing.isEmpty() ? found : awaitAll(plans);
    plans = plans(all, partitions, wanted);
    plans.keySet().forEach(name -> new Rights(names).check(get(all, name)));
    Map<String, Config> configs = configs(plans);
    growCounter(all);
    plans.forEach((name, plan) -> check(name, plan, get(all, name), get(configs, name)));
    return new Layout(
        limits(configs, maxResult), get(all, names.changelog(Store.QUEUES)).topicId().toString());
  }

  /** Streams stops if the input has more partitions than the changelog of its counter. */
  void followInput() {
    growCounter(describe(List.of(names.urls(), names.changelog(Store.ADMITTED))));
  }

  private void growCounter(Map<String, TopicDescription> topics) {
    String counter = names.changelog(Store.ADMITTED);
    int inputs = count(topics, names.urls(), 0);
    if (count(topics, counter, inputs) < inputs) {
      var growth = Map.of(counter, NewPartitions.increaseTo(inputs));
      change("add partitions to", counter, admin.createPartitions(growth).all());
    }
  }

  private Map<String, Plan> plans(Map<String, TopicDescription> found, int partitions, int result) {
    int inputs = count(found, names.urls(), partitions);
    int frontier = count(found, names.topic(Channel.FRONTIER), partitions);
    int crawl = count(found, names.topic(Channel.CRAWL), partitions);
    Map<String, String> large = Map.of(MAX_BYTES, "" + new Limits(result, result).internal());
    Map<String, String> internal = new HashMap<>(SEGMENTS);
    internal.putAll(large);
    Map<String, String> changelog = new HashMap<>(internal);
    changelog.put("delete.retention.ms", "" + TOMBSTONES.toMillis());
    // Most entries are deleted within minutes, and compacting them before that is wasted work.
    changelog.put("min.compaction.lag.ms", "120000");
    changelog.put("max.compaction.lag.ms", "3600000");
    Map<String, String> small = Map.of("segment.bytes", "1048576");
    Map<String, Plan> plans = new LinkedHashMap<>();
    plans.put(names.urls(), new Plan(0, LOG, large));
    plans.put(names.topic(Channel.RESULTS), new Plan(0, LOG, Map.of(MAX_BYTES, "" + result)));
    plans.put(names.topic(Channel.FAILURES), new Plan(0, LOG, Map.of()));
    plans.put(names.topic(Channel.DONE), new Plan(0, LOG, Map.of()));
    plans.replaceAll((name, p) -> new Plan(count(found, name, partitions), LOG, p.initial()));
    plans.put(names.status(), new Plan(count(found, names.status(), 1), COMPACT, small));
    plans.put(names.topic(Channel.FRONTIER), new Plan(frontier, WORK, internal));
    plans.put(names.topic(Channel.CRAWL), new Plan(crawl, WORK, internal));
    plans.put(names.changelog(Store.ADMITTED), new Plan(inputs, COMPACT, small));
    plans.put(names.changelog(Store.FETCHED), new Plan(frontier, COMPACT, small));
    plans.put(names.changelog(Store.CRAWLED), new Plan(crawl, COMPACT, small));
    plans.put(names.changelog(Store.QUEUES), new Plan(frontier, COMPACT, changelog));
    plans.put(names.changelog(Store.JOBS), new Plan(crawl, COMPACT, changelog));
    return plans;
  }

  private void check(String name, Plan plan, TopicDescription topic, Config config) {
    int partitions = topic.partitions().size();
    boolean grown = name.equals(names.changelog(Store.ADMITTED)) && partitions < plan.partitions();
    if (partitions != plan.partitions() && !grown) {
      throw new SetupException(
          "topic %s has %d partitions and %s has %d, but they must match; Weir cannot follow"
                  .formatted(source(name), plan.partitions(), name, partitions)
              + " a resized or recreated internal topic, so start a new --name");
    }
    plan.needed()
        .forEach(
            (key, value) -> {
              if (!value.equals(value(config, key))) {
                throw new SetupException(
                    "topic %s has %s=%s, which can lose records; set it to %s"
                        .formatted(name, key, value(config, key), value));
              }
            });
    if (plan.initial().containsKey("delete.retention.ms")
        && Long.parseLong(value(config, "delete.retention.ms")) < TOMBSTONES.toMillis()) {
      throw new SetupException(
          "topic %s forgets deletions too soon, which can repeat answers; set delete.retention.ms to %d or more"
              .formatted(name, TOMBSTONES.toMillis()));
    }
  }

  /** The topic whose stage keeps its state in a changelog. */
  private String source(String changelog) {
    if (changelog.equals(names.changelog(Store.ADMITTED))) {
      return names.urls();
    }
    boolean fetch =
        changelog.equals(names.changelog(Store.FETCHED))
            || changelog.equals(names.changelog(Store.QUEUES));
    return names.topic(fetch ? Channel.FRONTIER : Channel.CRAWL);
  }

  private Limits limits(Map<String, Config> configs, @Nullable Integer maxResult) {
    String results = names.topic(Channel.RESULTS);
    int result =
        maxResult != null ? maxResult : Math.min(LARGEST_RESULT, maxBytes(configs, results));
    Limits limits =
        new Limits(
            result,
            Math.min(
                Math.min(
                    maxBytes(configs, names.topic(Channel.FAILURES)),
                    maxBytes(configs, names.topic(Channel.DONE))),
                2 * DEFAULT_RESULT));
    if (Math.min(limits.result(), limits.closing()) < Limits.SMALLEST) {
      throw new SetupException(
          "the results, failures and done topics need %s of %d or more"
              .formatted(MAX_BYTES, Limits.SMALLEST));
    }
    raise(configs, results, result);
    for (String name :
        List.of(
            names.topic(Channel.FRONTIER),
            names.topic(Channel.CRAWL),
            names.changelog(Store.QUEUES),
            names.changelog(Store.JOBS))) {
      raise(configs, name, limits.internal());
    }
    return limits;
  }

  private void raise(Map<String, Config> configs, String name, int bytes) {
    if (maxBytes(configs, name) < bytes) {
      var set = new AlterConfigOp(new ConfigEntry(MAX_BYTES, "" + bytes), AlterConfigOp.OpType.SET);
      change(
          "set " + MAX_BYTES + "=" + bytes + " on",
          name,
          admin.incrementalAlterConfigs(Map.of(resource(name), List.of(set))).all());
    }
  }

  private static void change(String what, String name, KafkaFuture<Void> done) {
    try {
      await(done);
    } catch (TopicExistsException | InvalidPartitionsException e) {
      // Another instance was first.
    } catch (RetriableException e) {
      throw e;
    } catch (ApiException e) {
      String remedy =
          e instanceof AuthorizationException ? "; grant that right, or do it by hand" : "";
      throw new SetupException(
          "Kafka would not %s topic %s (%s)%s".formatted(what, name, e.getMessage(), remedy), e);
    }
  }

  private Map<String, TopicDescription> describe(Iterable<String> wanted) {
    List<String> list = new ArrayList<>();
    wanted.forEach(list::add);
    Map<String, TopicDescription> found = new HashMap<>();
    admin
        .describeTopics(list, new DescribeTopicsOptions().includeAuthorizedOperations(true))
        .topicNameValues()
        .forEach(
            (name, description) -> {
              try {
                found.put(name, await(description));
              } catch (UnknownTopicOrPartitionException e) {
                // It is missing from the answer.
              } catch (AuthorizationException e) {
                throw new SetupException(
                    "Kafka does not let Weir's user describe topic %s; grant it the topics that start with %s"
                        .formatted(name, names.prefix()),
                    e);
              }
            });
    return found;
  }

  /** A new topic takes a moment to reach every broker. */
  private Map<String, TopicDescription> awaitAll(Map<String, Plan> plans) {
    Map<String, TopicDescription> all = describe(plans.keySet());
    for (int tries = 0; tries < 1000 && all.size() < plans.size(); tries++) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      all = describe(plans.keySet());
    }
    return all;
  }

  private Map<String, Config> configs(Map<String, Plan> plans) {
    Map<String, Config> configs = new HashMap<>();
    await(admin.describeConfigs(plans.keySet().stream().map(Topics::resource).toList()).all())
        .forEach((resource, config) -> configs.put(resource.name(), config));
    return configs;
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }

  private static int count(Map<String, TopicDescription> topics, String name, int otherwise) {
    TopicDescription topic = topics.get(name);
    return topic == null ? otherwise : topic.partitions().size();
  }

  private static int maxBytes(Map<String, Config> configs, String name) {
    return Integer.parseInt(value(get(configs, name), MAX_BYTES));
  }

  private static String value(Config config, String key) {
    return config.get(key).value();
  }

  private static <T> T get(Map<String, T> byTopic, String name) {
    T value = byTopic.get(name);
    if (value == null) {
      throw new UnknownTopicOrPartitionException("topic " + name + " has not appeared");
    }
    return value;
  }
}
