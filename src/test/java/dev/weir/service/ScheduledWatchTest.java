package dev.weir.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.weir.event.Json;
import dev.weir.job.OutgoingRecord.Channel;
import dev.weir.service.broker.EmbeddedBroker;
import dev.weir.service.client.Receiver;
import dev.weir.service.client.Sender;
import dev.weir.service.client.Status;
import dev.weir.service.client.WatchTopics;
import dev.weir.service.cluster.Cluster;
import dev.weir.service.monitor.Metrics;
import dev.weir.service.topics.Topics;
import dev.weir.topology.TopicNames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduledWatchTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final TopicNames NAMES = new TopicNames("weir");

  private final AtomicReference<String> page = new AtomicReference<>("<h1>One</h1>");
  private HttpServer site;

  @BeforeEach
  void serve() throws IOException {
    site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    site.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = page.get().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    site.start();
  }

  @AfterEach
  void stop() {
    site.stop(0);
  }

  private String url() {
    return "http://127.0.0.1:" + site.getAddress().getPort() + "/";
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
      send(cluster, "{'id': 'old', 'url': '%s', 'extract': '//h1'}".formatted(url()));
      WatchTopics watches = new WatchTopics(cluster, NAMES);

      ServedEngine first = start(cluster, folder.resolve("first"));
      try (first) {
        send(
            cluster,
            "{'id': 'news', 'url': '%s', 'extract': '//h1', 'watch': {'name': 'news', 'every': '1s'}}"
                .formatted(url()));
        await()
            .atMost(PATIENCE)
            .until(() -> watches.list().stream().anyMatch(watch -> watch.last() != null));
      }
      page.set("<h1>Two</h1>");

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
