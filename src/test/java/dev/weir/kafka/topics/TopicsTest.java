package dev.weir.kafka.topics;

import static dev.weir.kafka.cluster.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topology.TopicNames;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicsTest {
  @TempDir static Path folder;
  private static EmbeddedBroker broker;
  private static Admin admin;

  @BeforeAll
  static void start() throws IOException {
    // Defaults that would lose records, if Weir's topics took them.
    Map<String, String> unsafe =
        Map.of("log.cleanup.policy", "compact", "log.retention.bytes", "1000000");
    broker = new EmbeddedBroker(folder, 0, unsafe);
    admin = broker.cluster().admin();
  }

  @AfterAll
  static void stop() {
    admin.close(Duration.ZERO);
    broker.close();
  }

  @Test
  void newTopicsAreSafeWhateverTheClustersDefaults() {
    Topics.Layout layout = topics("new").prepare(2, null);

    assertThat(setting("new.results", "cleanup.policy")).isEqualTo("delete");
    assertThat(setting("new.frontier", "retention.ms")).isEqualTo("-1");
    assertThat(setting("new.crawl", "retention.bytes")).isEqualTo("-1");
    assertThat(topics("new").prepare(5, null)).isEqualTo(layout);
    assertThat(partitions("new.urls")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "a, .results, cleanup.policy, compact, 'a.results has cleanup.policy=compact, which can lose'",
    "b, .frontier, retention.ms, 60000, 'b.frontier has retention.ms=60000, which can lose'",
    "c, -engine-jobs-changelog, delete.retention.ms, 1000, set delete.retention.ms to 21600000",
    "d, .done, max.message.bytes, 1000, need max.message.bytes of 8192 or more"
  })
  void anUnsafeSettingIsRefused(String name, String topic, String key, String value, String says) {
    var config = new HashMap<>(Map.of("retention.bytes", "-1"));
    config.put("cleanup.policy", topic.endsWith("changelog") ? "compact" : "delete");
    config.put(key, value);
    create(name + topic, 1, config);

    assertThatThrownBy(() -> topics(name).prepare(1, null))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining(says);
  }

  @ParameterizedTest
  @CsvSource({"e, retention.ms, retention.bytes", "f, retention.bytes, retention.ms"})
  void aChangelogThatCanExpireIsRefused(String name, String finite, String unlimited) {
    create(
        name + "-engine-admitted-changelog",
        1,
        Map.of("cleanup.policy", "delete,compact", finite, "999999999", unlimited, "-1"));

    assertThatThrownBy(() -> topics(name).prepare(1, null))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining(finite + "=999999999, which can lose records; set it to -1");
  }

  @Test
  void everyChangelogCanBeTrimmedEvenIfItWasMadePlain() {
    create("trim-engine-jobs-changelog", 1, Map.of("cleanup.policy", "compact"));
    create("trim.status", 1, Map.of("cleanup.policy", "compact"));
    create(
        "trim-engine-fetched-changelog",
        1,
        Map.of("cleanup.policy", "compact", "segment.ms", "77777"));

    topics("trim").prepare(1, null);

    for (TopicNames.Store store : TopicNames.Store.values()) {
      String changelog = new TopicNames("trim").changelog(store);
      awaitSetting(changelog, "cleanup.policy", "compact,delete");
      assertThat(setting(changelog, "retention.ms")).isEqualTo("-1");
      assertThat(setting(changelog, "retention.bytes")).isEqualTo("-1");
      awaitSetting(changelog, "segment.ms", store == TopicNames.Store.FETCHED ? "77777" : "300000");
    }
    awaitSetting("trim.status", "segment.ms", "300000");
    var head = new TopicPartition("trim-engine-jobs-changelog", 0);
    await(admin.deleteRecords(Map.of(head, RecordsToDelete.beforeOffset(0))).all());
  }

  @ParameterizedTest
  @CsvSource({
    // The partitions that the input comes back with, if any, and those that it ends up with.
    "g, false, 0, 2",
    "h, false, 1, 2",
    "i, true, 0, 2",
    "j, true, 1, 2",
    "k, true, 3, 3"
  })
  void anInputThatIsMadeAgainIsMatchedWithItsCounter(
      String name, boolean running, int again, int expected) {
    create(name + "-engine-admitted-changelog", 2, Map.of("cleanup.policy", "compact"));
    if (again > 0) {
      create(name + ".urls", again, Map.of("cleanup.policy", "delete"));
    }

    if (running) {
      topics(name).followInput();
    } else {
      topics(name).prepare(1, null);
    }

    awaitPartitions(name + ".urls", expected);
    awaitPartitions(name + "-engine-admitted-changelog", expected);
  }

  @Test
  void aSegmentHoldsTheLargestRecord() {
    topics("segment").prepare(1, null);

    int internal = topics("segment").prepare(1, 32 << 20).limits().internal();

    awaitSetting("segment.crawl", "segment.bytes", "" + internal);
    topics("huge").prepare(1, 32 << 20);
    assertThat(setting("huge-engine-jobs-changelog", "segment.bytes")).isEqualTo("" + internal);
  }

  @Test
  void aResizedInternalTopicIsRefused() {
    topics("resized").prepare(1, null);
    grow("resized.frontier", 2);

    assertThatThrownBy(() -> topics("resized").prepare(1, null))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("resized.frontier has 2 partitions", "start a new --name");
  }

  @Test
  void onlyTheCounterFollowsAGrownInput() {
    topics("grown").prepare(1, null);
    grow("grown.urls", 3);

    topics("grown").prepare(1, null);

    awaitPartitions("grown-engine-admitted-changelog", 3);
    assertThat(partitions("grown.frontier")).isEqualTo(1);
  }

  @Test
  void aLargerResultLimitRaisesEveryTopicOnItsWay() {
    topics("large").prepare(1, null);

    int internal = topics("large").prepare(1, 4 << 20).limits().internal();

    awaitSetting("large-engine-jobs-changelog", "max.message.bytes", "" + internal);
    assertThat(setting("large.results", "max.message.bytes")).isEqualTo("" + (4 << 20));
    assertThat(setting("large.crawl", "max.message.bytes")).isEqualTo("" + internal);
  }

  private static Topics topics(String name) {
    return new Topics(admin, new TopicNames(name));
  }

  private static void create(String topic, int partitions, Map<String, String> settings) {
    NewTopic request = new NewTopic(topic, partitions, (short) 1).configs(settings);
    await(admin.createTopics(List.of(request)).all());
    awaitPartitions(topic, partitions);
  }

  private static void grow(String topic, int count) {
    await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(count))).all());
    awaitPartitions(topic, count);
  }

  private static void awaitPartitions(String topic, int count) {
    eventually().until(() -> partitions(topic) == count);
  }

  private static void awaitSetting(String topic, String key, String value) {
    eventually().until(() -> setting(topic, key), value::equals);
  }

  private static ConditionFactory eventually() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .ignoreException(UnknownTopicOrPartitionException.class);
  }

  private static int partitions(String topic) {
    return new Offsets(admin).partitions(List.of(topic)).size();
  }

  private static String setting(String topic, String key) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return await(admin.describeConfigs(List.of(resource)).all()).get(resource).get(key).value();
  }
}
