package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.app.client.Tail;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.OutputSettings;
import dev.weir.event.Json;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.TestDatabase;
import dev.weir.output.format.Columns;
import dev.weir.output.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tail's stored position, against topics that grow, expire and are made anew. */
class TailDatabaseTest {
  private static EmbeddedBroker broker;
  private static Admin admin;

  private final String name = "t" + UUID.randomUUID();
  private final TopicPartition results = new TopicPartition(name + ".results", 0);
  private TestDatabase db;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    broker = new EmbeddedBroker(folder, 0, Map.of());
    admin = broker.cluster().admin();
  }

  @AfterAll
  static void stop() {
    admin.close();
    broker.close();
  }

  @BeforeEach
  void create(@TempDir Path folder) throws SQLException {
    db = new TestDatabase(folder);
    Stream.of(".results", ".failures", ".done").forEach(end -> createTopic(name + end));
  }

  private static void createTopic(String topic) {
    Cluster.await(admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all());
    await()
        .pollInterval(Duration.ofMillis(10))
        .ignoreExceptions()
        .until(() -> !new Offsets(admin).ends(List.of(new TopicPartition(topic, 0))).isEmpty());
  }

  private void produce(int... values) {
    try (KafkaProducer<byte[], byte[]> producer = broker.cluster().producer()) {
      for (int value : values) {
        byte[] json = Json.bytes(Json.object().put("value", value));
        var unused = producer.send(new ProducerRecord<>(results.topic(), json));
      }
    }
  }

  private int tail(String... more) {
    List<String> arguments = new ArrayList<>(List.of("tail", "--no-follow", "--name", name));
    arguments.addAll(List.of("--bootstrap", broker.cluster().bootstrap()));
    arguments.addAll(List.of("--output", db.table("results", null).database().name()));
    arguments.addAll(List.of(more));
    return Main.commandLine("tail").execute(arguments.toArray(String[]::new));
  }

  private List<String> values() throws SQLException {
    return db.rows("SELECT value FROM results ORDER BY 1");
  }

  @Test
  void fromEndCountsOnlyAtTheFirstStartAndAnotherIdIsRefused() throws SQLException {
    produce(1);
    assertThat(tail("--from-end")).isZero();
    produce(2, 3);
    assertThat(tail("--id", "other")).isEqualTo(2);
    assertThat(tail("--from-end")).isZero();
    assertThat(tail()).isZero();
    assertThat(values()).containsExactly("2", "3");
  }

  @Test
  void lostRecordsStopATailUntilTheUserAcceptsThat() throws SQLException {
    produce(1);
    assertThat(tail()).isZero();
    produce(2, 3);
    new Offsets(admin).deleteBefore(Map.of(results, 2L));
    assertThat(tail()).isEqualTo(2);
    assertThat(values()).containsExactly("1");
    assertThat(tail("--skip-lost")).isZero();

    Cluster.await(admin.deleteTopics(List.of(results.topic())).all());
    createTopic(results.topic());
    produce(4, 5, 6, 7);
    assertThat(tail()).isEqualTo(2);
    assertThat(tail("--skip-lost")).isZero();
    assertThat(values()).containsExactly("1", "3", "4", "5", "6", "7");
  }

  private Outputs outputs() {
    Destination table = new Destination.Database(db.table("results", null), results.topic());
    return new Outputs(
        new Outputs.Options(table, new Columns(null, List.of()), null),
        System.out,
        Terminal.STDERR,
        null);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordsThatExpireUnderARunningTailAreNoticed(boolean skipLost) throws SQLException {
    Tail.Settings settings =
        new Tail.Settings(
            new ClusterSettings(broker.cluster().bootstrap(), null, name),
            new Tail.Selection(false, null, null, false, skipLost),
            new OutputSettings(db.table("results", null).database().name(), null, null, null),
            null,
            null,
            List.of());
    try (Tail tail = new Tail(settings, Main.console())) {
      produce(1, 2);
      new Offsets(admin).deleteBefore(Map.of(results, 1L));
      if (skipLost) {
        tail.drain();
        assertThat(values()).containsExactly("2");
      } else {
        assertThatThrownBy(tail::drain).hasMessageContainingAll("expired", "--skip-lost");
      }
    }
  }

  @Test
  void aRefusedTailLeavesTheRunningOneAlone() {
    try (Outputs running = outputs()) {
      running.checkpoint(Json.object().put("topics", "another cluster's"));
      assertThat(tail()).isEqualTo(2);
      assertThat(running.checkpoint(Json.object())).isTrue();
    }
  }

  @Test
  void aPositionBeforeTheOldestRecordCannotBeResumed() {
    produce(1, 2);
    new Offsets(admin).deleteBefore(Map.of(results, 1L));
    try (Receiver receiver = new Receiver(broker.cluster(), new TopicNames(name))) {
      assertThat(receiver.seek(Json.object().put(results.toString(), 0))).isFalse();
      assertThat(receiver.seek(Json.object().put(results.toString(), 1))).isTrue();
    }
  }
}
