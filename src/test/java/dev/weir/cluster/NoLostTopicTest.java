package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;

import dev.weir.kafka.topics.LostTopics;
import dev.weir.kafka.topics.Topics;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicNames.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators do to a sound deployment is never taken for the loss of a topic. */
class NoLostTopicTest {
  @TempDir Path folder;
  @AutoClose final Site site = new Site(2);
  @AutoClose final Deployment weir = new Deployment();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theGroupIsMovedAfterAFirstStartThatReadNothing(boolean storedPositions) throws IOException {
    Topics.Layout layout = new Topics(weir.admin, weir.names).prepare(Instance.PARTITIONS, null);
    new LostTopics(weir.cluster(), weir.admin, weir.names).remember(layout.ids());
    byte[] start = Position.FORMAT.write(new Position(null, 0, 0, 0, List.of()));
    for (int p = 0; storedPositions && p < Instance.PARTITIONS; p++) {
      byte[] key = ByteBuffer.allocate(4).putInt(p).array();
      weir.send(new ProducerRecord<>(weir.names.changelog(Store.ADMITTED), p, key, start));
    }
    weir.sendPages(site, "early", 20);
    moveGroupToEnd();

    answer("early", 20);
  }

  @Test
  void theInputIsFilledBeforeTheFirstStartAndGrowsBeforeTheNext() throws IOException {
    NewTopic input = new NewTopic(weir.names.urls(), Instance.PARTITIONS, (short) 1);
    Deployment.get(weir.admin.createTopics(List.of(input)).all());
    weir.sendPages(site, "early", 20);
    answer("early", 20);

    int more = Instance.PARTITIONS + 2;
    Deployment.get(
        weir.admin
            .createPartitions(Map.of(weir.names.urls(), NewPartitions.increaseTo(more)))
            .all());
    eventually().until(() -> weir.ends(Set.of(weir.names.urls())).size() == more);
    weir.reconnect();
    weir.sendPages(site, "late", 40);
    moveGroupToEnd();

    answer("late", 40);
  }

  private void answer(String prefix, int count) throws IOException {
    try (Instance instance = new Instance(weir, folder)) {
      weir.finish();
      weir.assertPages(prefix, count);
    }
  }

  private void moveGroupToEnd() {
    Map<TopicPartition, OffsetAndMetadata> latest = new HashMap<>();
    weir.ends(Set.of(weir.names.urls()))
        .forEach((partition, end) -> latest.put(partition, new OffsetAndMetadata(end)));
    Deployment.get(weir.admin.alterConsumerGroupOffsets(weir.names.engineGroup(), latest).all());
  }
}
