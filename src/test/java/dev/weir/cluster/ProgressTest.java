package dev.weir.cluster;

import static dev.weir.cluster.Deployment.event;
import static dev.weir.cluster.Deployment.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Schemas;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.Jobs;
import dev.weir.kafka.client.Status;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.job.BatchCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Weir's progress outlasts whatever happens to the groups' offsets and to the input topic. */
class ProgressTest {
  @TempDir Path folder;
  @AutoClose final Site site = new Site(4);
  @AutoClose final Deployment weir = new Deployment();
  private Instance instance;

  @BeforeEach
  void start() throws IOException {
    instance = new Instance(weir, folder);
  }

  @AfterEach
  void stop() {
    if (instance != null) {
      instance.close();
      instance = null;
    }
  }

  @Test
  void lostOrResetOffsetsRepeatNothingAndSkipNothing() throws IOException {
    Site.Gate gate = site.hold("/tree/open.1.1/.*");
    weir.sendPages(site, "old", 50);
    weir.send(event("open", site.url(0, "/tree/open/3/2"), Site.BRANCHES));
    weir.await(answers -> answers.count() == 52);
    weir.awaitLag(1);
    stop();

    Deployment.get(
        weir.admin.deleteConsumerGroups(List.of(weir.name, weir.names.engineGroup())).all());
    weir.sendPages(site, "lost", 20);
    assertThat(Status.read(weir.cluster(), weir.names).lag()).isEqualTo(21);
    start();
    weir.awaitLag(1);
    stop();

    weir.sendPages(site, "skipped", 20);
    Map<TopicPartition, OffsetAndMetadata> latest = new HashMap<>();
    weir.ends(Set.of(weir.names.urls(), weir.name + ".frontier", weir.name + ".crawl"))
        .forEach((partition, end) -> latest.put(partition, new OffsetAndMetadata(end)));
    Deployment.get(weir.admin.alterConsumerGroupOffsets(weir.names.engineGroup(), latest).all());
    gate.open();
    start();

    weir.finish().assertEach("open", Site.tree("open", 3));
    weir.assertPages("old", 50);
    weir.assertPages("lost", 20);
    weir.assertPages("skipped", 20);
    assertThat(site.requests("/page/old0")).isOne();
  }

  @ParameterizedTest
  @CsvSource({"false, 1", "true, 2"})
  void aNewInputTopicMixesNoJobsAndKeepsTheLagTrue(boolean whileRunning, int partitions)
      throws IOException {
    Site.Gate gate = site.hold("/tree/\\w+.1.1/.*");
    sendCrawls("old", 3);
    weir.sendPages(site, "done", 10);
    weir.await(answers -> answers.count() == 16);
    weir.awaitLag(3);
    if (!whileRunning) {
      stop();
    }
    recreateInput(partitions);
    // The new jobs get the old ones' offsets, and the new topic grows past where the old one ended.
    sendCrawls("new", 2);
    if (!whileRunning) {
      start();
    }
    weir.await(answers -> answers.count() == 20);
    eventually()
        .untilAsserted(
            () ->
                assertThat(List.of(weir.committed().size(), (int) weir.lag()))
                    .containsExactly(Instance.PARTITIONS, 5));
    weir.sendPages(site, "more", 40);
    weir.awaitLag(5);
    gate.open();

    Answers answers = weir.finish();
    for (String id : List.of("old0", "old1", "old2", "new0", "new1")) {
      answers.assertEach(id, Site.tree(id, 3));
    }
    weir.assertPages("done", 10);
    weir.assertPages("more", 40);
    assertThat(answers.ids()).hasSize(55);
  }

  @Test
  void severalThreadsGoOnWhenTheInputTopicIsGone() throws IOException {
    stop();
    instance = new Instance(weir, folder, Meters.NONE, 4);
    weir.sendPages(site, "old", 10);
    weir.finish();
    assertThat(Status.read(weir.cluster(), weir.names).instances()).isOne();

    Deployment.get(weir.admin.deleteTopics(List.of(weir.names.urls())).all());
    eventually()
        .until(() -> Deployment.get(weir.admin.listTopics().names()).contains(weir.names.urls()));
    weir.reconnect();
    weir.sendPages(site, "new", 10);

    weir.await(answers -> answers.count() == 20);
    weir.assertPages("new", 10);
  }

  @Test
  void aNewInputTopicThatIsAlreadyLongerIsReadFromItsStart() throws IOException {
    weir.sendPages(site, "old", 10);
    weir.finish();
    stop();
    recreateInput(Instance.PARTITIONS);
    weir.sendPages(site, "new", 100);
    start();
    weir.finish();
    weir.assertPages("new", 100);
  }

  @Test
  void eventsThatExpiredUnreadAreReportedOnce() throws IOException {
    weir.send(weir.record(1, "read".getBytes(UTF_8), site.url(0, "/page/read")));
    weir.finish();
    stop();
    weir.send(
        IntStream.range(0, 1000)
            .mapToObj(i -> weir.record(1, ("p" + i).getBytes(UTF_8), site.url(i, "/page/p" + i)))
            .toList());
    var expired =
        Map.of(new TopicPartition(weir.names.urls(), 1), RecordsToDelete.beforeOffset(801));
    Deployment.get(weir.admin.deleteRecords(expired).all());
    start();
    weir.finish();
    stop();
    start();
    weir.sendPages(site, "after", 10);

    Answers answers = weir.finish();
    Schemas.check("failure", answers.failure("1-1").body().toString());
    assertThat(answers.failure("1-1").reason()).isEqualTo("expired");
    assertThat(answers.failure("1-1").message())
        .contains("800 records", "offsets 1 to 800", "partition 1 of " + weir.names.urls());
    assertThat(answers.count()).isEqualTo(1 + 1 + 200 + 10);
  }

  @Test
  void aStrayRecordInAnInternalTopicIsReportedAndPassed() {
    weir.send(
        new ProducerRecord<>(weir.name + ".frontier", 0, null, "http://a.test/".getBytes(UTF_8)));
    weir.send(new ProducerRecord<>(weir.name + ".crawl", 1, null, null));
    weir.send(event("tree", site.url(0, "/tree/t/3/2"), Site.TREE));
    weir.await(answers -> answers.count() == 3);
    assertThat(weir.answers.value("tree")).isEqualTo(Site.tree("t", 3));
    assertThat(weir.answers.failure(weir.name + ".frontier-0-0").message())
        .contains("not a record of Weir's");
    assertThat(weir.answers.failure(weir.name + ".crawl-1-0").reason()).isEqualTo("invalid_event");
  }

  @Test
  void aStrayRecordAmongTheJobsNewsDoesNotHideAJob() {
    weir.send(event("one", site.url(0, "/tree/t/3/2"), Site.TREE));
    weir.await(answers -> answers.count() == 1);
    byte[] key = BatchCommand.key("one");
    weir.send(new ProducerRecord<>(weir.name + ".crawl", key, "stray".getBytes(UTF_8)));
    weir.send(new ProducerRecord<>(weir.name + ".crawl", key, null));
    weir.await(answers -> answers.count() == 3);

    try (Client client = new Client(weir.cluster(), weir.names)) {
      assertThat(new Jobs(client).status("one")).isNotNull();
    }
  }

  private void sendCrawls(String prefix, int count) {
    for (int i = 0; i < count; i++) {
      String event =
          event(prefix + i, site.url(i, "/tree/" + prefix + i + "/3/2"), Site.BRANCHES).toString();
      weir.send(weir.record(0, null, event));
    }
  }

  private void recreateInput(int partitions) {
    Deployment.get(weir.admin.deleteTopics(List.of(weir.names.urls())).all());
    try {
      Deployment.get(
          weir.admin
              .createTopics(List.of(new NewTopic(weir.names.urls(), partitions, (short) 1)))
              .all());
    } catch (TopicExistsException e) {
      // A running instance was first.
    }
    weir.reconnect();
  }
}
