package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.serve.Metrics;
import dev.weir.event.Json;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.Sender;
import dev.weir.kafka.client.Status;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topics.Topics;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.watch.ChangingSite;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduledWatchTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final TopicNames NAMES = new TopicNames("weir");

  private ChangingSite site;

  @BeforeEach
  void serve() throws IOException {
    site = new ChangingSite("<h1>One</h1>");
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void aDeploymentGainsTheChangesTopicAndItsScheduleOutlivesARestart(@TempDir Path folder)
      throws Exception {
    try (EmbeddedBroker broker = new EmbeddedBroker(folder.resolve("broker"), 0, Map.of());
        Admin admin = broker.cluster().admin()) {
      Cluster cluster = broker.cluster();
      new Topics(admin, NAMES).prepare(2, null);
      admin.deleteTopics(List.of("weir.changes")).all().get();
      await()
          .atMost(PATIENCE)
          .until(() -> !admin.listTopics().names().get().contains("weir.changes"));
      send(cluster, "{'id': 'old', 'url': '%s', 'extract': '//h1'}".formatted(site.url()));
      WatchTopics watches = new WatchTopics(cluster, NAMES);

      ServedEngine first = start(cluster, folder.resolve("first"));
      try (first) {
        send(
            cluster,
            "{'id': 'news', 'url': '%s', 'extract': '//h1', 'watch': {'name': 'news', 'every': '1s'}}"
                .formatted(site.url()));
        await()
            .atMost(PATIENCE)
            .until(() -> watches.list().stream().anyMatch(watch -> watch.last() != null));
      }
      site.page = "<h1>Two</h1>";

      // The new folder makes the instance restore the schedule and the memory from the changelog.
      ServedEngine second = start(cluster, folder.resolve("second"));
      try (second) {
        await().atMost(PATIENCE).until(() -> read(cluster, Channel.CHANGES).size() > 1);
        send(cluster, "{'cancel': 'news'}");
        await()
            .atMost(PATIENCE)
            .until(
                () -> watches.list().get(0).id() == null && Status.read(cluster, NAMES).lag() == 0);
        send(cluster, "{'forget': 'news'}");
        await().atMost(PATIENCE).until(() -> watches.list().isEmpty());
      }
      assertThat(read(cluster, Channel.CHANGES))
          .extracting(change -> change.get("change").asText() + " " + change.get("value").asText())
          .containsExactly("new One", "changed Two");
      assertThat(read(cluster, Channel.RESULTS))
          .filteredOn(result -> result.get("id").asText().equals("old"))
          .hasSize(1);
    }
  }

  private static ServedEngine start(Cluster cluster, Path folder) throws IOException {
    return new ServedEngine(cluster, NAMES, folder, new Metrics(Map.of()));
  }

  private static void send(Cluster cluster, String event) {
    try (Sender sender = new Sender(cluster, NAMES)) {
      sender.send((ObjectNode) Json.read(event.replace('\'', '"')));
      sender.flush();
    }
  }

  private static List<JsonNode> read(Cluster cluster, Channel channel) {
    List<JsonNode> records = new ArrayList<>();
    try (Receiver receiver = new Receiver(cluster, NAMES, List.of(channel))) {
      receiver.drain((from, json) -> records.add(Json.read(json)));
    }
    return records;
  }
}
