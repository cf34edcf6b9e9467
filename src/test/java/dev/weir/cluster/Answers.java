package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a deployment's three output topics with {@code read_committed}. For one thread. */
final class Answers implements AutoCloseable {
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<String, Answer.Kind> kinds = new HashMap<>();
  private final Map<String, List<Answer>> byId = new HashMap<>();
  private int count;

  Answers(KafkaConsumer<byte[], byte[]> consumer, String name) {
    this.consumer = consumer;
    for (Answer.Kind kind : Answer.Kind.values()) {
      kinds.put(name + "." + kind.name().toLowerCase(Locale.ROOT), kind);
    }
  }

  Set<String> topics() {
    return kinds.keySet();
  }

  /** Reads up to these offsets, and returns the new records among those before them. */
  List<Answer> readTo(Map<TopicPartition, Long> ends) {
    List<Answer> news = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : Deployment.read(consumer, ends)) {
      Answer answer =
          new Answer(
              kinds.get(record.topic()),
              new String(record.key(), UTF_8),
              Json.read(record.value()),
              List.of(record.headers().toArray()));
      byId.computeIfAbsent(answer.id(), id -> new ArrayList<>()).add(answer);
      news.add(answer);
    }
    count += news.size();
    return news;
  }

  int count() {
    return count;
  }

  Set<String> ids() {
    return byId.keySet();
  }

  List<Answer> of(String id) {
    return byId.getOrDefault(id, List.of());
  }

  List<Answer> of(String id, Answer.Kind kind) {
    return of(id).stream().filter(answer -> answer.kind() == kind).toList();
  }

  /** The event's only record, which must be a result. */
  JsonNode value(String id) {
    return only(id, Answer.Kind.RESULTS).value();
  }

  /** The event's only record, which must be a failure. */
  Answer failure(String id) {
    return only(id, Answer.Kind.FAILURES);
  }

  List<JsonNode> values(String id) {
    return of(id, Answer.Kind.RESULTS).stream().map(Answer::value).toList();
  }

  /** The event's only closing record, whose counts must match the records that came. */
  JsonNode done(String id) {
    List<Answer> done = of(id, Answer.Kind.DONE);
    assertThat(done).as("done records of %s", id).hasSize(1);
    JsonNode body = done.get(0).body();
    assertThat(List.of(of(id, Answer.Kind.RESULTS).size(), of(id, Answer.Kind.FAILURES).size()))
        .as("results and failures of %s", body)
        .containsExactly(body.get("results").asInt(), body.get("failures").asInt());
    return body;
  }

  /** Asserts that an event with {@code each} gave each of these values once, and nothing else. */
  void assertEach(String id, Iterable<JsonNode> expected) {
    assertThat(of(id, Answer.Kind.FAILURES)).as("failures of %s", id).isEmpty();
    Map<JsonNode, Integer> surplus = new HashMap<>();
    values(id).forEach(value -> surplus.merge(value, 1, Integer::sum));
    expected.forEach(value -> surplus.merge(value, -1, Integer::sum));
    surplus.values().removeIf(n -> n == 0);
    assertThat(surplus).as("values of %s that are doubled (1) or lost (-1)", id).isEmpty();
    done(id);
  }

  private Answer only(String id, Answer.Kind kind) {
    assertThat(of(id)).as("records of %s", id).hasSize(1).allMatch(a -> a.kind() == kind);
    return of(id).get(0);
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
