package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** One {@code --name} on a broker, as its users see it: through plain Kafka clients. */
final class Deployment implements AutoCloseable {
  /** Far more than any wait needs, as the machine may be busy. */
  static final Duration PATIENCE = Duration.ofMinutes(3);

  final String name = "test-" + UUID.randomUUID().toString().substring(0, 8);
  final TopicNames names = new TopicNames(name);
  final String bootstrap;
  final Admin admin;
  final Answers answers;
  private KafkaProducer<byte[], byte[]> producer;

  Deployment() {
    this(Broker.bootstrap());
  }

  Deployment(String bootstrap) {
    this.bootstrap = bootstrap;
    admin = Admin.create(Map.of("bootstrap.servers", bootstrap));
    producer = producer(Map.of());
    answers = new Answers(consumer(), name);
  }

  static ConditionFactory eventually() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(40))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }

  /** Reads JSON that is written with single quotes. */
  static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'));
  }

  static ObjectNode event(String id, String url, String query) {
    return Json.object().put("id", id).put("url", url).set("extract", json(query));
  }

  Cluster cluster() {
    return new Cluster(bootstrap, Map.of());
  }

  KafkaProducer<byte[], byte[]> producer(Map<String, Object> extra) {
    Map<String, Object> config = new HashMap<>(extra);
    config.put("bootstrap.servers", bootstrap);
    config.put("max.request.size", 4 << 20);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Goes on with a producer that knows nothing of the topics as they were. */
  void reconnect() {
    producer.close(Duration.ZERO);
    producer = producer(Map.of());
  }

  ProducerRecord<byte[], byte[]> record(
      Integer partition, byte[] key, String value, Header... headers) {
    return new ProducerRecord<>(
        names.urls(), partition, key, value.getBytes(UTF_8), List.of(headers));
  }

  /** Sends an event under its id, or a cancel under the id that it stops. */
  void send(JsonNode event, Header... headers) {
    String id = event.path(event.has("cancel") ? "cancel" : "id").asText();
    send(record(null, id.getBytes(UTF_8), event.toString(), headers));
  }

  RecordMetadata send(ProducerRecord<byte[], byte[]> record) {
    return get(producer.send(record));
  }

  void send(List<ProducerRecord<byte[], byte[]>> records) {
    records.stream().map(producer::send).toList().forEach(Deployment::get);
  }

  /** Sends events for {@code /page/PREFIX0} and on, each with its title as its id. */
  void sendPages(Site site, String prefix, int count) {
    send(
        IntStream.range(0, count)
            .mapToObj(
                i -> record(null, (prefix + i).getBytes(UTF_8), site.url(i, "/page/" + prefix + i)))
            .toList());
  }

  /** Asserts that each event of {@link #sendPages} has exactly one answer, the right one. */
  void assertPages(String prefix, int count) {
    for (int i = 0; i < count; i++) {
      assertThat(answers.value(prefix + i).asText()).isEqualTo(prefix + i);
    }
  }

  /** The offsets of the group that operators watch. */
  Map<TopicPartition, Long> committed() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    get(admin.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata())
        .forEach((partition, offset) -> offsets.put(partition, offset.offset()));
    return offsets;
  }

  long lag() {
    Map<TopicPartition, Long> committed = committed();
    return ends(Set.of(names.urls())).entrySet().stream()
        .mapToLong(end -> end.getValue() - committed.getOrDefault(end.getKey(), 0L))
        .sum();
  }

  void awaitLag(long lag) {
    // A lag that is too low is wrong at once.
    long seen = eventually().alias("lag").until(this::lag, now -> now <= lag);
    assertThat(seen).as("lag").isEqualTo(lag);
  }

  /** Reads the answers that have been written by now, and returns the new ones. */
  List<Answer> read() {
    return answers.readTo(ends(answers.topics()));
  }

  void await(Predicate<Answers> condition) {
    eventually()
        .until(
            () -> {
              read();
              return condition.test(answers);
            });
  }

  /** Waits for a lag of zero and no longer, so every test also proves that zero means finished. */
  Answers finish() {
    awaitLag(0);
    read();
    return answers;
  }

  int members() {
    String group = names.engineGroup();
    return get(admin.describeConsumerGroups(List.of(group)).all()).get(group).members().size();
  }

  /** How many keys a store holds, by its changelog, apart from those that outlive their work. */
  int keys(TopicNames.Store store) {
    Set<String> keys = new HashSet<>();
    try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
      for (var record : read(consumer, ends(Set.of(names.changelog(store))))) {
        String key = record.partition() + Arrays.toString(record.key());
        if (record.value() == null || outlivesItsWork(store, record.key())) {
          keys.remove(key);
        } else {
          keys.add(key);
        }
      }
    }
    return keys.size();
  }

  /** Whether the key is that of a cancel, of a job's record, or of a list of closed failures. */
  static boolean outlivesItsWork(TopicNames.Store store, byte[] key) {
    return store == TopicNames.Store.QUEUES
        ? key[0] == 'c'
        : key[0] == 'x' || (key[0] == 'b' && (key[1] == 'r' || key[1] == 'x'));
  }

  /** How many committed records a topic still holds. */
  int records(String topic) {
    try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
      return read(consumer, ends(Set.of(topic))).size();
    }
  }

  /** Reads on to exactly these offsets, waiting for any transaction before them to end. */
  static List<ConsumerRecord<byte[], byte[]>> read(
      KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
    if (!consumer.assignment().equals(ends.keySet())) {
      consumer.assign(ends.keySet());
    }
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      List<TopicPartition> open =
          ends.keySet().stream().filter(p -> consumer.position(p) < ends.get(p)).toList();
      if (open.isEmpty()) {
        return records;
      }
      assertThat(deadline - System.nanoTime()).as("time left to read %s", open).isPositive();
      consumer.pause(ends.keySet());
      consumer.resume(open);
      var polled = consumer.poll(Duration.ofMillis(10));
      for (TopicPartition partition : polled.partitions()) {
        long end = ends.get(partition);
        polled.records(partition).stream().filter(r -> r.offset() < end).forEach(records::add);
        if (consumer.position(partition) > end) {
          consumer.seek(partition, end);
        }
      }
    }
  }

  static <T> T get(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  Map<TopicPartition, Long> ends(Set<String> topics) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    get(admin.describeTopics(topics).allTopicNames())
        .forEach(
            (topic, found) ->
                found
                    .partitions()
                    .forEach(
                        p ->
                            asked.put(
                                new TopicPartition(topic, p.partition()), OffsetSpec.latest())));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    get(admin.listOffsets(asked).all()).forEach((p, info) -> offsets.put(p, info.offset()));
    return offsets;
  }

  private KafkaConsumer<byte[], byte[]> consumer() {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            bootstrap,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  @Override
  public void close() {
    answers.close();
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
