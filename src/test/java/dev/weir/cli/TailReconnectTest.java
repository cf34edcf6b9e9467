package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.app.Console;
import dev.weir.app.client.Tail;
import dev.weir.app.settings.ClusterSettings;
import dev.weir.app.settings.OutputSettings;
import dev.weir.event.Json;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.cluster.Offsets;
import dev.weir.output.TestDatabase;
import dev.weir.output.report.Tally;
import dev.weir.output.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A following tail whose database fails. It runs on SQLite, and in CI on PostgreSQL too. */
class TailReconnectTest {
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static EmbeddedBroker broker;

  private final String name = "t" + UUID.randomUUID();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  @TempDir Path dir;
  private TestDatabase db;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    broker = new EmbeddedBroker(folder, 0, Map.of());
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void create() throws SQLException {
    db = new TestDatabase(dir);
    try (Admin admin = broker.cluster().admin()) {
      for (String end : List.of(".results", ".failures", ".done")) {
        Cluster.await(admin.createTopics(List.of(new NewTopic(name + end, 1, (short) 1))).all());
        List<TopicPartition> partition = List.of(new TopicPartition(name + end, 0));
        await().ignoreExceptions().until(() -> !new Offsets(admin).ends(partition).isEmpty());
      }
    }
  }

  @AfterEach
  void stopTail() {
    stop.complete(null);
  }

  private Tail open(String output) {
    Tail.Settings settings =
        new Tail.Settings(
            new ClusterSettings(broker.cluster().bootstrap(), null, name),
            new Tail.Selection(false, null, null, false, false),
            new OutputSettings(output, null, null, dir.resolve("failed")),
            null,
            null,
            List.of());
    Terminal notices = new Terminal(new PrintStream(err, true, UTF_8), false, 80);
    return new Tail(settings, new Console(System.in, System.out, notices));
  }

  /** Starts a tail, and waits until it has written the value 1. */
  private CompletableFuture<Tally> follow(String output) {
    Tail tail = open(output);
    CompletableFuture<Tally> ended =
        CompletableFuture.supplyAsync(
            () -> {
              try (tail) {
                return tail.follow(stop);
              }
            },
            work -> new Thread(work).start());
    produce("results", 1);
    awaitValues("1");
    return ended;
  }

  private void produce(String topic, int value) {
    try (KafkaProducer<byte[], byte[]> producer = broker.cluster().producer()) {
      byte[] json = Json.bytes(Json.object().put("value", value));
      var unused = producer.send(new ProducerRecord<>(name + "." + topic, json));
    }
  }

  private void awaitValues(String... values) {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(db.rows("SELECT value FROM results ORDER BY 1"))
                    .containsExactly(values));
  }

  private void awaitNotice(String text) {
    await().atMost(PATIENCE).until(() -> err.toString(UTF_8).contains(text));
  }

  private static Tally outcome(CompletableFuture<Tally> tail) throws Exception {
    return tail.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  @Test
  void aLockIsWaitedOutAndNothingIsWrittenOrCountedTwice() throws Exception {
    CompletableFuture<Tally> tail = follow(db.output());
    try (Connection other = db.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.executeUpdate("UPDATE weir_tables SET notes = notes");
      produce("failures", 0);
      produce("results", 2);
      awaitNotice("has locked");
      produce("results", 3);
      other.rollback();
    }
    awaitValues("1", "2", "3");
    awaitNotice("Writing to table results");
    await().until(() -> dir.resolve("failed").toFile().length() > 0);
    stop.complete(null);
    assertThat(outcome(tail).results()).isEqualTo(3);
    assertThat(outcome(tail).failures()).isOne();
    assertThat(dir.resolve("failed")).hasContent("{\"value\":0}");
  }

  @Test
  void whatWaitingCannotMendEndsTheTail() throws Exception {
    CompletableFuture<Tally> tail = follow(db.output());
    db.execute("DROP TABLE weir_tables");
    produce("results", 2);
    assertThatThrownBy(() -> outcome(tail)).hasMessageContainingAll("cannot write", "weir_tables");
  }

  @Test
  void aCommitWhoseAnswerIsLostIsNotRepeated() throws Exception {
    assumeTrue(TestDatabase.isPostgres());
    int port = URI.create(db.output().substring("jdbc:".length())).getPort();
    try (CommitCutter cutter = new CommitCutter(port)) {
      CompletableFuture<Tally> tail =
          follow(db.output().replace(":" + port, ":" + cutter.port()) + "&sslmode=disable");
      cutter.cutNextCommit();
      produce("results", 2);
      awaitNotice("Writing to table results");
      produce("results", 3);
      awaitValues("1", "2", "3");
      stop.complete(null);
      assertThat(outcome(tail).results()).isEqualTo(3);
    }
  }

  @Test
  void aTailThatComesBackDoesNotTakeTheTableFromALaterOne() throws Exception {
    assumeTrue(TestDatabase.isPostgres());
    CompletableFuture<Tally> older = follow(db.output() + "&ApplicationName=" + name);
    db.rows(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '%s'"
            .formatted(name));
    try (Tail later = open(db.output())) {
      produce("results", 2);
      assertThatThrownBy(() -> outcome(older)).hasMessageContaining("has taken the table over");
      later.drain();
    }
    awaitValues("1", "2");
  }
}
