package dev.weir.cli;

import static dev.weir.kafka.cluster.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.cluster.Cluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No test can cut the power, so these check what Weir does to be ready for it. */
class PowerCutTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;

  @Test
  void theBrokerOfAServiceSyncsEveryBatch() throws Exception {
    // What a first start on a full disk leaves.
    Files.createFile(
        Files.createDirectories(folder.resolve("data/broker")).resolve("meta.properties"));
    int port = Shell.freePort();
    try (Shell shell = new Shell(folder)) {
      Shell.Job serve = shell.start("exec weir serve --data data --port " + port);
      Awaitility.await().atMost(PATIENCE).until(() -> serve.err().contains("ready"));

      try (Admin admin = new Cluster("127.0.0.1:" + port, Map.of()).admin()) {
        List<ConfigResource> topics =
            Stream.of(
                    "weir.urls",
                    "weir.results",
                    "weir-engine-queues-changelog",
                    "__transaction_state")
                .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                .toList();
        assertThat(await(admin.describeConfigs(topics).all()).values())
            .hasSameSizeAs(topics)
            .allMatch(settings -> settings.get("flush.messages").value().equals("1"));
      }
    }
  }
}
