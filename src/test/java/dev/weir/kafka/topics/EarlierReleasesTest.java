package dev.weir.kafka.topics;

import static dev.weir.kafka.cluster.Cluster.await;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.topology.TopicNames;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Topics that a release has left which did not record their ids. */
class EarlierReleasesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"run-v1.zip", "service-v2.zip"})
  void theirTopicsPassUnlessOneIsMissing(String fixture) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/stored", fixture));
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      Path logs = entries.filter(path -> path.endsWith("broker")).findFirst().orElseThrow();
      PathUtils.copyDirectory(logs, folder);
    }
    try (EmbeddedBroker broker = new EmbeddedBroker(folder, 0, Map.of());
        Admin admin = broker.cluster().admin()) {
      LostTopics topics = new LostTopics(broker.cluster(), admin, new TopicNames("weir"));
      assertThatNoException().isThrownBy(topics::checkAtStart);

      String doomed = "weir-engine-queues-changelog";
      await(admin.deleteTopics(List.of(doomed)).all());
      Awaitility.await().until(() -> !await(admin.listTopics().names()).contains(doomed));

      assertThatThrownBy(topics::checkAtStart).hasMessageContaining(doomed + " was deleted");
    }
  }
}
