package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static dev.weir.cluster.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.kafka.cluster.SetupException;
import dev.weir.kafka.topics.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A service never goes on with an empty topic in place of one that held its work. */
class LostTopicsTest {
  @TempDir Path folder;
  @AutoClose final Site site = new Site(2);
  @AutoClose final Deployment weir = new Deployment();

  @Test
  void eachTopicThatIsDeletedOrMadeAgainIsNamed() throws IOException {
    work();
    for (String topic : weir.names.internal()) {
      delete(List.of(topic));
      assertRefused(topic);
      assertThat(topics()).doesNotContain(topic);
      create(topic);
    }
    assertRefused(weir.names.internal().toArray(String[]::new));

    List<String> all = new ArrayList<>(weir.names.internal());
    all.addAll(List.of(weir.names.urls(), weir.names.status()));
    delete(all);
    weir.reconnect();
    try (Instance afresh = new Instance(weir, folder)) {
      weir.sendPages(site, "new", 5);
      weir.finish();
      weir.assertPages("new", 5);
    }
  }

  /** Without the status topic, the deployment looks like one that an earlier release has left. */
  @Test
  void otherSignsStandInForTheRecordOfTheIds() throws IOException {
    work();
    delete(List.of(weir.names.status()));
    new Instance(weir, folder).close();
    delete(List.of(weir.names.status()));

    for (String end :
        List.of(".frontier", "-engine-crawled-changelog", "-engine-admitted-changelog")) {
      delete(List.of(weir.name + end));
      create(weir.name + end);
      assertRefused(weir.name + end);
    }
    delete(weir.names.internal());
    assertRefused(weir.names.internal().toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    ".frontier, true",
    "-engine-queues-changelog, false",
    "-engine-admitted-changelog, true"
  })
  void aRunningInstanceStops(String end, boolean madeAgain) throws IOException {
    Instance instance = new Instance(weir, folder);
    try {
      weir.sendPages(site, "old", 10);
      weir.finish();
      Deployment.get(weir.admin.deleteTopics(List.of(weir.name + end)).all());
      if (madeAgain) {
        create(weir.name + end);
      }

      assertThat(instance.engine().failure())
          .succeedsWithin(Deployment.PATIENCE)
          .asString()
          .contains(weir.name + end + " was deleted", "new --name");
    } finally {
      instance.stop();
    }
    assertRefused(weir.name + end);
    weir.read();
    weir.assertPages("old", 10);
  }

  @Test
  void severalInstancesFinishAFirstStartThatWasKilled() throws Exception {
    new Topics(weir.admin, weir.names).prepare(Instance.PARTITIONS, null);
    delete(weir.names.internal().subList(1, 5));
    weir.sendPages(site, "early", 10);

    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Instance>> instances =
        threads.invokeAll(
            Stream.of("a", "b", "c")
                .<Callable<Instance>>map(name -> () -> new Instance(weir, folder.resolve(name)))
                .toList());
    threads.shutdown();

    weir.finish();
    weir.assertPages("early", 10);
    instances.forEach(instance -> Deployment.get(instance).close());
  }

  private void work() throws IOException {
    try (Instance instance = new Instance(weir, folder)) {
      weir.sendPages(site, "old", 10);
      weir.send(event("tree", site.url(0, "/tree/t/2/2"), Site.TREE));
      weir.finish();
    }
  }

  private void assertRefused(String... topics) {
    assertThatThrownBy(() -> new Instance(weir, folder))
        .isInstanceOf(SetupException.class)
        .satisfies(
            e -> assertThat(e.getMessage().split("deleted or made again", 2)[0]).contains(topics))
        .hasMessageContaining("start a new --name");
  }

  private void delete(List<String> doomed) {
    Deployment.get(weir.admin.deleteTopics(doomed).all());
    eventually().until(() -> topics().stream().noneMatch(doomed::contains));
  }

  /** With the settings that Weir requires, so that only the loss can be the reason to refuse. */
  private void create(String topic) {
    Map<String, String> settings =
        topic.endsWith("changelog")
            ? Map.of("cleanup.policy", "compact")
            : Map.of("retention.ms", "-1");
    NewTopic empty = new NewTopic(topic, Instance.PARTITIONS, (short) 1).configs(settings);
    try {
      Deployment.get(weir.admin.createTopics(List.of(empty)).all());
    } catch (TopicExistsException e) {
      // The broker made it for a client that was still using it.
    }
    eventually().until(() -> topics().contains(topic));
  }

  private Set<String> topics() {
    return Deployment.get(weir.admin.listTopics().names());
  }
}
