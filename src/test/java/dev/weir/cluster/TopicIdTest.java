package dev.weir.cluster;

import static dev.weir.cluster.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.Status;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.lag.CommittedCounts;
import dev.weir.kafka.topology.Position;
import dev.weir.kafka.topology.TopicNames.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apache's broker always has topic ids, so these tests store what another cluster would leave. */
class TopicIdTest {
  private static final String ZERO = Uuid.ZERO_UUID.toString();

  @TempDir Path folder;
  @AutoClose final Site site = new Site(2);
  @AutoClose final Deployment weir = new Deployment();

  @BeforeEach
  void answerAnEvent() throws IOException {
    try (Instance instance = new Instance(weir, folder)) {
      weir.send(weir.record(0, new byte[] {'a', '0'}, site.url(0, "/page/a0")));
      weir.finish();
    }
  }

  @Test
  void topicsThatGetTheirFirstIdsAreTheSameTopics() throws IOException {
    Position old = admitted();
    store(new Position(ZERO, old.base(), old.next(), old.jobs(), List.of()));
    Deployment.get(weir.admin.deleteConsumerGroups(List.of(weir.name)).all());
    assertThat(Status.read(weir.cluster(), weir.names).lag()).isZero();

    try (Instance instance = new Instance(weir, folder)) {
      weir.sendPages(site, "b", 10);
      weir.finish();
      eventually().until(() -> admitted().topicId(), old.topicId()::equals);
    }

    weir.assertPages("a", 1);
    weir.assertPages("b", 10);
    assertThat(weir.answers.count()).isEqualTo(11);
    assertATailGoesOn();
  }

  @Test
  void aNewIdDropsThePlacesWhereChangelogsMayBeCut() throws IOException {
    Position old = admitted();
    List<Position.Trim> trim = List.of(new Position.Trim(Store.ADMITTED, 1000));
    store(new Position(Uuid.randomUuid().toString(), 0, old.next(), old.jobs(), trim));

    try (Instance instance = new Instance(weir, folder)) {
      Position next =
          eventually().until(this::admitted, now -> old.topicId().equals(now.topicId()));
      assertThat(next.trim()).isEmpty();
    }
  }

  private void assertATailGoesOn() {
    try (Receiver tail = new Receiver(weir.cluster(), weir.names)) {
      tail.skipToEnd();
      ObjectNode bookmark = tail.bookmark().deepCopy();
      bookmark.withObject("/topics").put(weir.name + ".results", ZERO);

      assertThat(tail.lossSince(bookmark)).isNull();
      tail.resume(bookmark);
      assertThat(tail.position()).isEqualTo(bookmark.get("offsets"));
    }
  }

  private Position admitted() {
    try (CommittedCounts counters =
        CommittedCounts.now(weir.cluster(), weir.names, new Offsets(weir.admin))) {
      return counters.positions().get(new CommittedCounts.Place(Store.ADMITTED, 0));
    }
  }

  private void store(Position position) {
    byte[] key = ByteBuffer.allocate(4).putInt(0).array();
    weir.send(
        new ProducerRecord<>(
            weir.names.changelog(Store.ADMITTED), 0, key, Position.FORMAT.write(position)));
  }
}
