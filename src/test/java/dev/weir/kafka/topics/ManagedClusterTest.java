package dev.weir.kafka.topics;

import static dev.weir.kafka.cluster.Cluster.await;
import static dev.weir.kafka.topics.ManagedPolicy.refuse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.sun.net.httpserver.HttpServer;
import dev.weir.app.serve.Metrics;
import dev.weir.event.Json;
import dev.weir.kafka.ServedEngine;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topology.TopicNames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeConfigsResult;
import org.apache.kafka.clients.admin.ForwardingAdmin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weir on a broker whose policies refuse topic settings, as those of managed clusters do. */
class ManagedClusterTest {
  private static final int MB = 1 << 20;

  /** All that MSK Serverless documents as settable, of the settings that Weir uses. */
  private static final Set<String> SERVERLESS =
      Set.of("cleanup.policy", "max.message.bytes", "retention.ms", "retention.bytes");

  @TempDir static Path folder;
  private static EmbeddedBroker broker;
  private static Admin admin;

  @AutoClose final Warnings warnings = new Warnings();

  @BeforeAll
  static void start() throws IOException {
    broker = new EmbeddedBroker(folder.resolve("broker"), 0, ManagedPolicy.BROKER_SETTINGS);
    admin = broker.cluster().admin();
  }

  @AfterAll
  static void stop() {
    admin.close(Duration.ZERO);
    broker.close();
  }

  @Test
  void anEventIsAnsweredWhereNoSegmentOrCompactionSettingMayBeNamed() throws IOException {
    refuse("serverless", (key, value) -> !SERVERLESS.contains(key), InvalidRequestException::new);
    HttpServer site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    site.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().set("Content-Type", "text/html");
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("<title>Hello</title>".getBytes(UTF_8));
          exchange.close();
        });
    site.start();
    Cluster cluster = broker.cluster();
    TopicNames names = new TopicNames("serverless");
    List<String> answers = new ArrayList<>();
    try (var served =
            new ServedEngine(cluster, names, folder.resolve("data"), new Metrics(Map.of()));
        Sender sender = new Sender(cluster, names);
        Receiver receiver = new Receiver(cluster, names)) {
      String url = "http://127.0.0.1:" + site.getAddress().getPort();
      sender.send(Json.object().put("url", url).put("extract", "//title"));
      sender.flush();
      Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> served.engine.finished() == 1);
      receiver.drain((channel, json) -> answers.add(new String(json, UTF_8)));
    } finally {
      site.stop(0);
    }

    assertThat(answers).singleElement().asString().contains("\"value\":\"Hello\"");
    assertThat(own("serverless-engine-jobs-changelog"))
        .containsOnlyKeys(SERVERLESS)
        .contains(entry("cleanup.policy", "compact,delete"));
    assertThat(warning())
        .contains(
            "left out delete.retention.ms, max.compaction.lag.ms, min.compaction.lag.ms,"
                + " segment.bytes, segment.ms.");
  }

  @Test
  void aClusterWithMinimumsGetsTheNearestValuesAndAllOtherTuning() {
    Map<String, Long> least = Map.of("segment.bytes", 50L * MB, "segment.ms", 14_400_000L);
    refuse(
        "minimums",
        (key, value) -> least.containsKey(key) && Long.parseLong(value) < least.get(key),
        PolicyViolationException::new);

    Topics.Layout layout = topics("minimums").prepare(1, null);

    assertThat(own("minimums-engine-queues-changelog"))
        .contains(
            entry("segment.bytes", "52428800"),
            entry("segment.ms", "14400000"),
            entry("max.compaction.lag.ms", "3600000"),
            entry("delete.retention.ms", "21600000"));
    assertThat(topics("minimums").prepare(1, null)).isEqualTo(layout);
    assertThat(warning()).contains("settled for segment.bytes=52428800, segment.ms=14400000.");
  }

  @Test
  void aRequiredValueThatIsTheDefaultNeedNotBeNamed() {
    refuse(
        "defaults",
        (key, value) -> key.equals("retention.bytes") || value.equals("delete"),
        InvalidConfigurationException::new);

    topics("defaults").prepare(1, null);

    assertThat(own("defaults.frontier"))
        .contains(entry("retention.ms", "-1"), entry("segment.ms", "300000"))
        .doesNotContainKeys("cleanup.policy", "retention.bytes");
    // A changelog gets "delete" only together with both retentions.
    assertThat(own("defaults-engine-jobs-changelog")).contains(entry("cleanup.policy", "compact"));
  }

  @Test
  void aClusterThatLimitsRetentionIsRefusedBeforeAnUnsafeTopicIsMade() {
    refuse("finite", (key, value) -> key.equals("retention.ms"), PolicyViolationException::new);

    assertThatThrownBy(() -> topics("finite").prepare(1, null))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("finite.frontier", "retention.ms=-1", "not on this plan");
    assertThat(await(admin.listTopics().names())).doesNotContain("finite.frontier");
  }

  @Test
  void aCapOnRecordsLowersTheResultLimitUnlessTheUserChoseIt() {
    capRecords("capped", 3 * MB);

    assertThat(topics("capped").prepare(1, null).limits().result()).isEqualTo(MB / 2);
    assertThat(warning()).contains("Results are limited to 512");
    assertThat(own("capped.crawl")).contains(entry("max.message.bytes", "" + 3 * MB));
    assertThatThrownBy(() -> topics("capped").prepare(1, MB))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("max.message.bytes=4194304", "allows a --max-result of 512");
  }

  @Test
  void existingTopicsAreRaisedAsFarAsTheCapAllows() {
    capRecords("raised", 8 * MB);
    create("raised.results", Map.of("max.message.bytes", "" + 8 * MB));
    create("raised.frontier", Map.of("retention.ms", "-1"));

    assertThat(topics("raised").prepare(1, null).limits().result()).isEqualTo(3 * MB);
    Awaitility.await()
        .until(() -> ("" + 8 * MB).equals(own("raised.frontier").get("max.message.bytes")));
  }

  @Test
  void aCapTooLowForAnyWorkIsRefused() {
    capRecords("tiny", 2 * MB);

    assertThatThrownBy(() -> topics("tiny").prepare(1, null))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("tiny.frontier", "max.message.bytes over 2097152");
  }

  @Test
  void topicsThatMayNotBeAlteredAreUsedAsTheyAre() {
    TopicNames names = new TopicNames("frozen");
    String large = "" + 4 * MB;
    for (String log :
        List.of("urls", "results", "changes", "failures", "done", "frontier", "crawl")) {
      String size = log.equals("results") ? "" + MB : large;
      create("frozen." + log, Map.of("retention.ms", "-1", "max.message.bytes", size));
    }
    create(names.status(), Map.of("cleanup.policy", "compact"));
    create("frozen.jobs", Map.of("cleanup.policy", "compact"));
    create("frozen.copies", Map.of("max.message.bytes", large));
    create("frozen.activity", Map.of());
    for (TopicNames.Store store : TopicNames.Store.values()) {
      create(
          names.changelog(store), Map.of("cleanup.policy", "compact", "max.message.bytes", large));
    }
    refuse("frozen", (key, value) -> true, PolicyViolationException::new);

    assertThat(topics("frozen").prepare(1, null).limits().result()).isEqualTo(MB);
    assertThat(warnings.lines()).isEmpty();
    assertThatThrownBy(() -> topics("frozen").prepare(1, 4 * MB))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("frozen.results", "not on this plan");
  }

  @Test
  void aChangelogStaysPlainIfOneRetentionMayNotBeChanged() {
    create("half-engine-fetched-changelog", Map.of("cleanup.policy", "compact"));
    refuse("half", (key, value) -> key.equals("retention.bytes"), PolicyViolationException::new);

    topics("half").prepare(1, null);

    // The segment's age is changed after the policy, so both answers are in by then.
    Awaitility.await().until(() -> own("half-engine-fetched-changelog").containsKey("segment.ms"));
    assertThat(own("half-engine-fetched-changelog"))
        .containsOnly(entry("cleanup.policy", "compact"), entry("segment.ms", "300000"));
  }

  @Test
  void aRequiredSettingThatTheClusterHidesIsSet() {
    create("hidden.frontier", Map.of("retention.ms", "60000"));
    try (Admin hiding = showingOnly(Set.of("cleanup.policy", "retention.bytes"))) {
      new Topics(hiding, new TopicNames("hidden")).prepare(1, null);
    }

    Awaitility.await().until(() -> own("hidden.frontier").get("retention.ms"), "-1"::equals);
  }

  @Test
  void ifItCannotBeSetOnlyOneWithASafeDefaultPasses() {
    create("blind-engine-jobs-changelog", Map.of("cleanup.policy", "compact"));
    topics("blind").prepare(1, null);
    refuse("blind", (key, value) -> key.contains("retention.ms"), PolicyViolationException::new);
    try (Admin hiding = showingOnly(Set.of("cleanup.policy", "retention.ms", "retention.bytes"))) {
      new Topics(hiding, new TopicNames("blind")).prepare(1, null);
    }
    assertThat(warning()).contains("could not check delete.retention.ms, max.message.bytes,");

    create("short.frontier", Map.of("retention.ms", "60000"));
    refuse("short", (key, value) -> value.equals("-1"), PolicyViolationException::new);
    try (Admin hiding = showingOnly(Set.of("cleanup.policy", "retention.bytes"))) {
      assertThatThrownBy(() -> new Topics(hiding, new TopicNames("short")).prepare(1, null))
          .isInstanceOf(SetupException.class)
          .hasMessageContaining("would not set retention.ms=-1 on topic short.frontier");
    }
  }

  @Test
  void aClusterThatValidatesWhatItThenRefusesGetsTheBareMinimum() {
    refuse("lenient", (key, value) -> !SERVERLESS.contains(key), InvalidRequestException::new);
    try (Admin lenient = validatingAnything()) {
      new Topics(lenient, new TopicNames("lenient")).prepare(1, null);
    }

    assertThat(own("lenient.crawl")).containsOnlyKeys(SERVERLESS);
    assertThat(own("lenient-engine-jobs-changelog"))
        .containsOnlyKeys("cleanup.policy", "max.message.bytes");
  }

  /** Apache's broker always shows every setting, so this client drops some from its answers. */
  private static Admin showingOnly(Set<String> keys) {
    return new ForwardingAdmin(broker.cluster().with(Map.of())) {
      @Override
      public DescribeConfigsResult describeConfigs(
          Collection<ConfigResource> resources, DescribeConfigsOptions options) {
        Map<ConfigResource, KafkaFuture<Config>> answers =
            new HashMap<>(super.describeConfigs(resources, options).values());
        answers.replaceAll(
            (resource, answer) ->
                answer.thenApply(all -> new Config(keys.stream().map(all::get).toList())));
        return new DescribeConfigsResult(answers) {};
      }
    };
  }

  /** A policy cannot tell a validation from a creation, so this client validates no settings. */
  private static Admin validatingAnything() {
    return new ForwardingAdmin(broker.cluster().with(Map.of())) {
      @Override
      public CreateTopicsResult createTopics(
          Collection<NewTopic> topics, CreateTopicsOptions options) {
        if (!options.shouldValidateOnly()) {
          return super.createTopics(topics, options);
        }
        var shown = new CreateTopicsResult.TopicMetadataAndConfig(new ApiException("not shown"));
        String name = topics.iterator().next().name();
        return new CreateTopicsResult(Map.of(name, KafkaFuture.completedFuture(shown))) {};
      }
    };
  }

  private static void capRecords(String name, int bytes) {
    refuse(
        name,
        (key, value) -> key.equals("max.message.bytes") && Integer.parseInt(value) > bytes,
        PolicyViolationException::new);
  }

  private String warning() {
    assertThat(warnings.lines()).hasSize(1);
    return warnings.lines().get(0);
  }

  private static Topics topics(String name) {
    return new Topics(admin, new TopicNames(name));
  }

  private static void create(String topic, Map<String, String> settings) {
    await(admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(settings))).all());
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .until(() -> await(admin.listTopics().names()).contains(topic));
  }

  /** The settings of the topic itself, without the cluster's defaults. */
  private static Map<String, String> own(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return await(admin.describeConfigs(List.of(resource)).all()).get(resource).entries().stream()
        .filter(setting -> setting.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }
}
